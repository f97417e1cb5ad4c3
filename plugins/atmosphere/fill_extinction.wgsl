// `voxbench::fill_extinction` on weather grids.
#import atmosphere::air::use_weather_hooks
#import voxbench::fill_extinction::store_extinction

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    use_weather_hooks();
    store_extinction(invocation);
}
