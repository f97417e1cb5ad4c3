// The shared march, one cell of the page table at a time. A page is looked up once per cell, and no
// turn of the loop leaves its cell, so a fetch costs one multiply-add more than in a whole grid.
#define IN_STRETCHES
#define QUICK_TURNS
#import bricked::bytes::unpacked
#import bricked::pages::{is_resident, level_of, state, visit}
#import voxbench::draw::draw
#import voxbench::march
#import voxbench::march::Pixel
#import voxbench::ray::{Ray, sample_place, unit_position}
#import voxbench::sampling
#import voxbench::skipping::{BLOCK, first_sample_past}
#import voxbench::tiles::Invocation
#import voxbench::volume::volume
#import voxbench::work::work

const EDGE: u32 = u32(#{BRICK_EDGE});
const APRON: u32 = u32(#{BRICK_APRON});
const POOL_BLOCK: f32 = f32(#{BRICK_BLOCK});

// The cell that the ray is in.
struct Cell {
    // The first sample past it.
    end: f32,
    // A place in the volume, in voxels, times `scale` plus `shift` is that place in the pool, in texels.
    scale: f32,
    shift: vec3f,
    // One over `scale`.
    span: f32,
}

var<private> cell: Cell;

// Per block of the pool: the Chebyshev distance to the nearest block of its slot that shows.
@group(0) @binding(auto) var pool_distances: texture_3d<u32>;

// The first sample past the cubes of `edge` voxels that are less than `distance` from the one about `center`.
fn past(ray: Ray, index: f32, center: vec3f, edge: f32, distance: u32) -> f32 {
    let reach = (f32(distance) - 0.5) * edge;
    return max(first_sample_past(ray, center / BLOCK - 0.5, reach / BLOCK + 0.5), index + 1.0);
}

override fn march::advance(pixel: Pixel, ray: Ray, index: f32) -> f32 {
    let voxel = max(unit_position(ray, sample_place(ray, index)) * volume.dims, vec3f(0.0));
    if index >= cell.end {
        work.skips += 1u;
        let at = min(vec3u(voxel) / EDGE, state.cells - 1u);
        let page = visit(at);
        let distance = select(page & 0xffu, 1u, is_resident(page));
        cell.end = past(ray, index, (vec3f(at) + 0.5) * f32(EDGE), f32(EDGE), distance);
        if !is_resident(page) {
            return cell.end;
        }
        let level = level_of(page);
        cell.span = f32(1u << level);
        // By its bits, since a division need not be exact.
        cell.scale = bitcast<f32>((127u - level) << 23u);
        cell.shift = vec3f(unpacked(page) * (EDGE + 2u * APRON) + APRON) - vec3f((at >> vec3u(level)) * EDGE);
        if pixel.in_matter {
            return index;
        }
    }
    work.skips += 1u;
    let block = floor((voxel * cell.scale + cell.shift) / POOL_BLOCK);
    let distance = textureLoad(pool_distances, vec3u(block), 0).r;
    let center = ((block + 0.5) * POOL_BLOCK - cell.shift) * cell.span;
    return select(min(past(ray, index, center, POOL_BLOCK * cell.span, distance), cell.end), index, distance == 0u);
}

// A coarser brick takes as much longer steps. They start at multiples of their length, so that they
// line up from cell to cell; a ray that arrives between two takes one short step first.
override fn march::stretch_from(ray: Ray, index: f32) -> Ray {
    var stretch = ray;
    let aligned = ceil(index * cell.scale) * cell.span;
    stretch.steps = min(min(ray.steps, cell.end), select(ray.steps, aligned, aligned > index));
    stretch.span = cell.span;
    return stretch;
}

override fn sampling::located(position: vec3f) -> vec3f {
    return position * (volume.dims * state.per_texel * cell.scale) + cell.shift * state.per_texel;
}

override fn sampling::voxel_span() -> f32 {
    return cell.span;
}

@compute @workgroup_size(64)
fn main(at: Invocation) {
    draw(at);
}
