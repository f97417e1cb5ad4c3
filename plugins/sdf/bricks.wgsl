// How a lattice of samples lies in the atlas: in bricks, whose neighbours repeat one layer.

const EDGE: u32 = #{BRICK}u;
const CELLS: u32 = EDGE - 1u;

// In world units, from the middle of its field. One that does not exist has no cells.
struct Lattice {
    origin: vec3f,
    first_page: u32,
    cell: vec3f,
    pages_per_row: u32,
    cells: vec3f,
    pages_per_layer: u32,
}

fn page_of(lattice: Lattice, brick: vec3u) -> u32 {
    return lattice.first_page + brick.x + brick.y * lattice.pages_per_row + brick.z * lattice.pages_per_layer;
}

fn first_texel(page: u32) -> vec3u {
    return (vec3u(page, page >> 10u, page >> 20u) & vec3u(1023u)) * EDGE;
}
