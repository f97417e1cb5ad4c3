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
const ALONG = vec3i(vec3u(0u, 1u, 2u) == vec3u(u32(#{AXIS})));

fn distance_so_far(block: vec3i) -> u32 {
    let last = vec3i(textureDimensions(output)) - 1;
    return (textureLoad(output, clamp(block, vec3i(0), last)).r >> READ_SHIFT) & 0xffu;
}

// Writes four blocks in a row, which share the look-ups of their neighbours.
fn spread(first: vec3i) {
    let own = vec4u(
        distance_so_far(first),
        distance_so_far(first + ALONG),
        distance_so_far(first + 2 * ALONG),
        distance_so_far(first + 3 * ALONG),
    );
    let places = vec4u(0u, 1u, 2u, 3u);
    var nearest = min(
        min(max(own.xxxx, places), max(own.yyyy, places.yxyz)),
        min(max(own.zzzz, places.zyxy), max(own.wwww, places.wzyx)),
    );
    for (var away = 1u; any(vec4u(away) < nearest); away++) {
        let before = vec4u(distance_so_far(first - ALONG * i32(away)));
        let after = vec4u(distance_so_far(first + ALONG * i32(away + 3u)));
        nearest = min(nearest, min(max(before, away + places), max(after, away + places.wzyx)));
    }
    let both_bytes = (own << vec4u(READ_SHIFT)) | (nearest << vec4u(8u - READ_SHIFT));
    for (var index = 0; index < 4 && is_filled(first + index * ALONG); index++) {
        textureStore(output, first + index * ALONG, vec4u(both_bytes[index]));
    }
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
#ifdef AXIS
    // So three quarters of the invocations have nothing to do.
    let first = block + 3 * ALONG * vec3i(invocation);
    if is_filled(first) {
        spread(first);
    }
#else
    if is_filled(block) {
        mark(block, meets_interval(textureLoad(ranges, block, 0).xy, 0u, arrayLength(&data)));
    }
#endif
}
