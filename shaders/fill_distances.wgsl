// The Chebyshev distance from each block to the nearest one whose range meets an interval.
// One pass marks those blocks, and one pass per AXIS spreads the distance. Each pass reads one byte
// of its neighbours and writes the other byte of its own texel, so no second texture is needed.
#import voxbench::fill::{is_filled, texel_of}

// Longer jumps save little, and the passes take time in proportion.
const FARTHEST: u32 = 32u;

@group(0) @binding(auto) var ranges: texture_3d<f32>;
// Open intervals of texels.
@group(0) @binding(auto) var<storage> data: array<vec2f>;
@group(0) @binding(auto) var output: texture_storage_3d<r32uint, read_write>;

#ifdef AXIS
const READ_SHIFT: u32 = 8u * ((u32(#{AXIS}) + 1u) % 2u);

fn distance_so_far(block: vec3i) -> u32 {
    let last = vec3i(textureDimensions(output)) - 1;
    return (textureLoad(output, clamp(block, vec3i(0), last)).r >> READ_SHIFT) & 0xffu;
}

fn both_bytes(block: vec3i) -> u32 {
    let along = vec3i(vec3u(0u, 1u, 2u) == vec3u(u32(#{AXIS})));
    let own = distance_so_far(block);
    var nearest = own;
    for (var away = 1u; away < nearest; away++) {
        let offset = along * i32(away);
        nearest = min(nearest, max(away, min(distance_so_far(block - offset), distance_so_far(block + offset))));
    }
    return (own << READ_SHIFT) | (nearest << (8u - READ_SHIFT));
}
#endif

// Whether a range meets one of the intervals from `first` to `end`.
fn meets_interval(range: vec2f, first: u32, end: u32) -> bool {
    var meets = false;
    for (var index = first; index < end; index++) {
        meets = meets || (range.y > data[index].x && range.x < data[index].y);
    }
    return meets;
}

// What a first pass calls for each block.
fn mark(block: vec3i, matters: bool) {
    textureStore(output, block, vec4u(select(FARTHEST, 0u, matters) << 8u));
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let block = texel_of(invocation);
    if is_filled(block) {
#ifdef AXIS
        textureStore(output, block, vec4u(both_bytes(block)));
#else
        mark(block, meets_interval(textureLoad(ranges, block, 0).xy, 0u, arrayLength(&data)));
#endif
    }
}
