// One field on a regular grid. A layer is missing outside its own grid; a temperature holds its nearest value.
#import atmosphere::fields::field_at
#import voxbench::fill::{is_filled, texel_of}

@group(0) @binding(auto) var output: texture_storage_3d<r32float, write>;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let texel = texel_of(invocation);
    if is_filled(texel) {
        let found = field_at(u32(#{FIELD}), (vec3f(texel) + 0.5) / vec3f(textureDimensions(output)));
        let bits = select(0x7fc00000u, bitcast<u32>(found.value), found.inside || #{FIELD} >= #{LAYERS});
        textureStore(output, texel, vec4f(bitcast<f32>(bits)));
    }
}
