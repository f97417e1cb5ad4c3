// A field's distance from the atlas, in world units.
#ifdef BAKED
#import sdf::bricks::{CELLS, Lattice, first_texel, page_of}
#import sdf::trilinear::trilinear

struct State {
    // Per field: what was baked for the view, then the backstop.
    lattices: array<Lattice, #{LATTICES}>,
    pages: array<u32>,
}

@group(0) @binding(auto) var<storage> state: State;
@group(0) @binding(auto) var atlas: texture_3d<f32>;

fn lattice_at(field: u32, point: vec3f) -> u32 {
    let fine = state.lattices[2u * field];
    let is_covered = all(point > fine.origin) && all(point < fine.origin + fine.cells * fine.cell);
    return 2u * field + u32(!is_covered);
}

fn baked_cell(field: u32, point: vec3f) -> f32 {
    let cell = state.lattices[lattice_at(field, point)].cell;
    return min(cell.x, min(cell.y, cell.z));
}

// Interpolation is off by half a cell's diagonal at most. The backstop's solid grows by `swell` times
// that, so that its wide cells lose no thin wall.
fn baked_distance(field: u32, point: vec3f, swell: f32) -> f32 {
    let index = lattice_at(field, point);
    let lattice = state.lattices[index];
    let free = (point - lattice.origin) / lattice.cell;
    let place = clamp(free, vec3f(0.0), lattice.cells);
    let cell = vec3u(min(place, lattice.cells - 1.0));
    let low = first_texel(state.pages[page_of(lattice, cell / CELLS)]) + cell % CELLS;
    let outside = length((free - place) * lattice.cell);
    let doubt = f32(index & 1u) * 0.5 * length(lattice.cell);
    return trilinear(atlas, low, low + 1u, place - vec3f(cell)) + outside - swell * doubt;
}
#endif
