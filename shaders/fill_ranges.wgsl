// The lowest and highest texel of each block of 4^3 voxels and its border of one.
// A block with nothing but NaN gets a range that is the wrong way round, and so holds no value.
#import voxbench::fill::{is_filled, texel_of}
#import voxbench::volume::is_nan

@group(0) @binding(auto) var voxels: texture_3d<f32>;
@group(0) @binding(auto) var output: texture_storage_3d<rg32float, write>;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let block = texel_of(invocation);
    if !is_filled(block) {
        return;
    }
    let last = vec3i(textureDimensions(voxels)) - 1;
    var range = vec2f(3e38, -3e38);
    for (var z = -1; z < 5; z++) {
        for (var y = -1; y < 5; y++) {
            for (var x = -1; x < 5; x++) {
                let value = textureLoad(voxels, clamp(block * 4 + vec3i(x, y, z), vec3i(0), last), 0).r;
                range = select(vec2f(min(range.x, value), max(range.y, value)), range, is_nan(value));
            }
        }
    }
    textureStore(output, block, vec4f(range, 0.0, 0.0));
}
