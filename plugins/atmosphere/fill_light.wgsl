// `voxbench::fill_light` on weather grids.
#import atmosphere::air::use_weather_hooks
#import voxbench::fill_light::store_light

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    use_weather_hooks();
    store_light(invocation);
}
