// The first pass of the distance map: marks each block of the box in which a layer may show.
#import params::{across, follows_ground, level, range_of, size_of, wraps}
#import voxbench::fill::{is_filled, texel_of}
#import voxbench::fill_distances::{mark, meets_interval}
#import voxbench::volume::{is_nan, volume}

// Per layer, the first of its intervals and their end.
@group(0) @binding(auto) var<storage> spans: array<vec2u>;

// The lowest and highest level of some columns between two pressures. Those between columns lie within.
fn levels_of(index: u32, first: vec2i, last: vec2i, log_pressures: vec2f) -> vec2f {
    var levels = vec2f(3e38, -3e38);
    let end = select(first, last, follows_ground(index));
    for (var y = first.y; y <= end.y; y++) {
        for (var x = first.x; x <= end.x; x++) {
            let column = (vec2f(vec2i(x, y)) + 0.5) / size_of(index).xy;
            let ends = vec2f(level(index, vec3f(column, log_pressures.x)), level(index, vec3f(column, log_pressures.y)));
            let wider = vec2f(min(levels.x, min(ends.x, ends.y)), max(levels.y, max(ends.x, ends.y)));
            levels = select(wider, levels, is_nan(ends.x + ends.y));
        }
    }
    return levels;
}

fn matters(index: u32, block: vec3i) -> bool {
    // A mark must hold a little beyond its block.
    let a = across(index, (vec3f(block) * 4.0 - 0.4) / volume.dims);
    let b = across(index, (vec3f(block) * 4.0 + 4.4) / volume.dims);
    let size = vec3i(size_of(index));
    var first = vec2i(floor(min(a, b).xy * size_of(index).xy - 0.5));
    var last = vec2i(ceil(max(a, b).xy * size_of(index).xy - 0.5));
    if wraps(index) {
        let turns = i32(floor(f32(first.x) / f32(size.x))) * size.x;
        first.x -= turns;
        last.x -= turns;
    } else {
        first.x = max(first.x, 0);
        last.x = min(last.x, size.x - 1);
    }
    first.y = max(first.y, 0);
    last.y = min(last.y, size.y - 1);
    // The margin is for the error of tables.
    let slices = clamp(levels_of(index, first, last, vec2f(a.z, b.z)), vec2f(-2.0), vec2f(2.0)) * f32(size.z - 1) + vec2f(-0.1, 0.1);
    let lowest = max(i32(floor(slices.x)), 0);
    let highest = min(i32(ceil(slices.y)), size.z - 1);
    if any(first > last) || lowest > highest {
        return false;
    }

    // A block's range takes in a border of one voxel, so the outer voxels need no block of their own.
    let low = min(vec3i(first, lowest) + 1, vec3i(last, highest));
    let high = max(vec3i(last, highest) - 1, low);
    var range = vec2f(3e38, -3e38);
    for (var z = low.z / 4; z <= high.z / 4; z++) {
        for (var y = low.y / 4; y <= high.y / 4; y++) {
            // Across the seam it does not, so there every column counts.
            let crosses = last.x >= size.x;
            for (var x = select(low.x, first.x, crosses); x <= select(high.x, last.x, crosses); x++) {
                let own = range_of(index, vec3i(x % size.x / 4, y, z));
                range = vec2f(min(range.x, own.x), max(range.y, own.y));
                x = select(x | 3, x, crosses);
            }
        }
    }
    return meets_interval(range, spans[index].x, spans[index].y);
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let block = texel_of(invocation);
    if is_filled(block) {
        var any_matters = false;
        for (var index = 0u; index < u32(#{LAYERS}) && !any_matters; index++) {
            any_matters = matters(index, block);
        }
        mark(block, any_matters);
    }
}
