// Passing over blocks of voxels. Skipping only advances the sample index, so it cannot move a sample.
#import voxbench::ray::{Ray, nonzero, sample_place}
#import voxbench::volume::{volume, physical}
#import voxbench::work::work

// Voxels along the edge of a block.
const BLOCK: f32 = 4.0;
// A block's range takes in a border of one voxel, so it holds for half a voxel beyond the block.
// Half of that is used to get clear of the face, and half is left for rounding.
const OVERHANG: f32 = 0.25 / BLOCK;

// Per block: the lowest and highest texel.
@group(0) @binding(auto) var ranges: texture_3d<f32>;
// Per block, in the low byte: the Chebyshev distance to the nearest block that matters.
@group(0) @binding(auto) var distances: texture_3d<u32>;

fn block_at(ray: Ray, place: f32) -> vec3f {
    let blocks = volume.dims / BLOCK;
    return floor(clamp(ray.start * blocks + place * (ray.stride * blocks), vec3f(0.0), blocks - 0.01));
}

// The first sample past the cube of blocks that are less than `distance` from `block`.
fn first_sample_past(ray: Ray, block: vec3f, distance: f32) -> f32 {
    let blocks = volume.dims / BLOCK;
    let per_block = 1.0 / nonzero(ray.stride * blocks);
    let exits = (block + (0.5 - ray.start * blocks)) * per_block + (distance + (OVERHANG - 0.5)) * abs(per_block);
    return ceil(min(min(exits.x, exits.y), exits.z) - ray.offset);
}

// The lowest and highest physical value that a sample in a block can have.
fn block_range(block: vec3f) -> vec2f {
    work.skips += 1u;
    let texels = textureLoad(ranges, vec3i(block), 0).xy;
    let ends = vec2f(physical(texels.x), physical(texels.y));
    return select(ends.yx, ends, volume.value_scale > 0.0);
}

// One jump by the distance map: `index`, or a later sample if none before it can matter.
fn skip_empty(ray: Ray, index: f32) -> f32 {
#ifdef LOOKS_BACK
    // A sample may be passed over only if the one before it lies in the same empty cube.
    let block = block_at(ray, sample_place(ray, index - 1.0));
#else
    let block = block_at(ray, sample_place(ray, index));
#endif
    var distance = textureLoad(distances, vec3i(block), 0).r & 0xffu;
#ifdef TRICUBIC
    // The filter reaches past a block's border.
    distance = max(distance, 1u) - 1u;
#endif
    work.skips += 1u;
    return select(max(first_sample_past(ray, block, f32(distance)), index), index, distance == 0u);
}
