// The first pass of a distance map over several layers: marks each block of the viewport's box that a layer matters in.
#import voxbench::fill::{is_filled, texel_of}
#import voxbench::fill_distances::{mark, meets_interval}
#import voxbench::layers::layer_of
#import voxbench::volume::volume

struct Grid {
    // Of the voxels that its ranges were made from.
    dims: vec3f,
    // Its intervals in `data`.
    first: u32,
    end: u32,
}

@group(0) @binding(auto) var<storage> grids: array<Grid>;
@group(0) @binding(auto) var ranges: texture_3d<f32>;
@group(0) @binding(auto) var ranges_b: texture_3d<f32>;
@group(0) @binding(auto) var ranges_c: texture_3d<f32>;
@group(0) @binding(auto) var ranges_d: texture_3d<f32>;
@group(0) @binding(auto) var ranges_e: texture_3d<f32>;
@group(0) @binding(auto) var ranges_f: texture_3d<f32>;

// A mark must hold a little beyond its block, and a range does so by half a voxel.
fn matters(index: u32, own_ranges: texture_3d<f32>, block: vec3i) -> bool {
    let to_own = layer_of(index).to_own;
    let grid = grids[index];
    let center = to_own * vec4f((vec3f(block) * 4.0 + 2.0) / volume.dims, 1.0);
    let reach = mat3x3f(abs(to_own[0]), abs(to_own[1]), abs(to_own[2])) * (2.4 / volume.dims);
    if any(abs(center - 0.5) > reach + 0.5) {
        return false;
    }
    let in_voxels = max(reach * grid.dims - 0.45, vec3f(0.0));
    let last = vec3i(textureDimensions(own_ranges)) - 1;
    let low = clamp(vec3i(floor((center * grid.dims - in_voxels) / 4.0)), vec3i(0), last);
    let high = clamp(vec3i(floor((center * grid.dims + in_voxels) / 4.0)), vec3i(0), last);
    // Neighbouring blocks overlap, so together they hold every value between their ends.
    var range = vec2f(3e38, -3e38);
    for (var z = low.z; z <= high.z; z++) {
        for (var y = low.y; y <= high.y; y++) {
            for (var x = low.x; x <= high.x; x++) {
                let own = textureLoad(own_ranges, vec3i(x, y, z), 0).xy;
                range = vec2f(min(range.x, own.x), max(range.y, own.y));
            }
        }
    }
    return meets_interval(range, grid.first, grid.end);
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let block = texel_of(invocation);
    if !is_filled(block) {
        return;
    }
    var any_matters = matters(0u, ranges, block);
#if LAYERS > 1
    any_matters |= matters(1u, ranges_b, block);
#endif
#if LAYERS > 2
    any_matters |= matters(2u, ranges_c, block);
#endif
#if LAYERS > 3
    any_matters |= matters(3u, ranges_d, block);
#endif
#if LAYERS > 4
    any_matters |= matters(4u, ranges_e, block);
#endif
#if LAYERS > 5
    any_matters |= matters(5u, ranges_f, block);
#endif
    mark(block, any_matters);
}
