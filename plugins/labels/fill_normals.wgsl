// The normal of the nearest boundary, per voxel along the grid's axes, from the 5^3 voxels around.
// It does not depend on which labels are shown, so a toggle leaves it as it is.
#import voxbench::fill::{is_filled, texel_of}

@group(0) @binding(auto) var numbers: texture_3d<u32>;
@group(0) @binding(auto) var output: texture_storage_3d<rgba8snorm, write>;

// What the sum comes to beside a flat face, which is about the most that it can.
const STEEPEST: f32 = 40.0;

// What a neighbour's offset counts for. Each label's normals point into it, except on a COARSE grid: there
// a fetch mixes both sides of a boundary, so they point to the higher number and do not cancel.
fn pull(own: u32, neighbour: u32) -> f32 {
#ifdef COARSE
    return sign(f32(neighbour) - f32(own));
#else
    return -f32(neighbour != own);
#endif
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let texel = texel_of(invocation);
    if !is_filled(texel) {
        return;
    }
    let dims = vec3i(textureDimensions(numbers));
#ifdef COARSE
    let stride = 2;
    let voxel = vec3i((vec3f(texel) + 0.5) * vec3f(dims) / vec3f(textureDimensions(output)));
    let own = textureLoad(numbers, voxel, 0).r;
    let rows = 25;
#else
    let stride = 1;
    let voxel = texel;
    let own = textureLoad(numbers, voxel, 0).r;
    // Most voxels are background, which has no surface of its own.
    let rows = select(25, 0, own == 0u);
#endif
    var sum = vec3f(0.0);
    for (var row = 0; row < rows; row++) {
        for (var x = -2; x <= 2; x++) {
            let offset = vec3i(x, row % 5 - 2, row / 5 - 2);
            let neighbour = textureLoad(numbers, clamp(voxel + stride * offset, vec3i(0), dims - 1), 0).r;
            let nearness = max(1.0 - f32(dot(offset, offset)) / 10.0, 0.0);
            sum += vec3f(offset) * (nearness * pull(own, neighbour));
        }
    }
    textureStore(output, texel, vec4f(sum / max(STEEPEST, length(sum)), 0.0));
}
