// The shared stored gradients, with differences that turn one-sided where the volume ends in each slot.
#import bricked::bytes::unpacked
#import voxbench::fill::{is_filled, texel_of}
#import voxbench::fill_gradients::store_gradient
#import voxbench::sampling::voxels

// Per slot: the first and the last of its texels that are real voxels.
@group(0) @binding(auto) var extents: texture_3d<u32>;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let texel = texel_of(invocation);
    if is_filled(texel) {
        let edge = i32(textureDimensions(voxels).x / textureDimensions(extents).x);
        let slot = texel / edge;
        let extent = textureLoad(extents, slot, 0);
        store_gradient(texel, slot * edge + vec3i(unpacked(extent.x)), slot * edge + vec3i(unpacked(extent.y)));
    }
}
