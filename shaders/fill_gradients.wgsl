// Central differences at each voxel. Interpolating them gives what differences of interpolated
// values would, in one fetch in place of six.
#import voxbench::fill::{is_filled, texel_of}
#import voxbench::sampling::{GRADIENT_GAIN, voxels}

#ifdef PACKED_GRADIENTS
@group(0) @binding(auto) var output: texture_storage_3d<rgba8unorm, write>;
#else
// Takes a difference of texels to a share of the value range.
@group(0) @binding(auto) var<storage> data: f32;
@group(0) @binding(auto) var output: texture_storage_3d<rgba16float, write>;
#endif

fn at(voxel: vec3i) -> f32 {
    return textureLoad(voxels, voxel, 0).r;
}

// The voxels run from `first` to `last`. A texel outside them repeats the nearest.
fn store_gradient(texel: vec3i, first: vec3i, last: vec3i) {
    let p = clamp(texel, first, last);
    let low = max(p - 1, first);
    let high = min(p + 1, last);
    let rise = vec3f(
        at(vec3i(high.x, p.yz)) - at(vec3i(low.x, p.yz)),
        at(vec3i(p.x, high.y, p.z)) - at(vec3i(p.x, low.y, p.z)),
        at(vec3i(p.xy, high.z)) - at(vec3i(p.xy, low.z)),
    );
    let per_voxel = rise / vec3f(max(high - low, vec3i(1)));
#ifdef PACKED_GRADIENTS
    // 8-bit voxels differ by whole levels, which a byte holds exactly up to 127. A steeper
    // gradient is shortened and keeps its direction.
    let levels = per_voxel * 510.0;
    let steepest = max(max(abs(levels.x), abs(levels.y)), max(abs(levels.z), 127.0));
    textureStore(output, texel, vec4f((levels * (127.0 / steepest) + 128.0) / 255.0, at(p)));
#else
    textureStore(output, texel, vec4f(per_voxel * data * GRADIENT_GAIN, 0.0));
#endif
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let texel = texel_of(invocation);
    if is_filled(texel) {
        store_gradient(texel, vec3i(0), vec3i(textureDimensions(voxels)) - 1);
    }
}
