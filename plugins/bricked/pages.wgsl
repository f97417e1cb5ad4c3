// The page table, and the marks that rays leave. pages.rs is the other half.

struct State {
    // One over the pool's texels per axis.
    per_texel: vec3f,
    cells: vec3u,
}

@group(0) @binding(auto) var<uniform> state: State;
@group(0) @binding(auto) var pages: texture_3d<u32>;
@group(0) @binding(auto) var<storage, read_write> feedback: array<atomic<u32>>;

fn is_resident(page: u32) -> bool {
    return page >= 0x80000000u;
}

fn level_of(page: u32) -> u32 {
    return (page >> 24u) & 0x7fu;
}

// The page of a cell. The visit is noted, unless the cell is empty at full resolution.
fn visit(cell: vec3u) -> u32 {
    let page = textureLoad(pages, cell, 0).r;
    let number = (cell.z * state.cells.y + cell.y) * state.cells.x + cell.x;
    let counts = page > 0xffu;
    // Most rays find the bit set, and reading it does not queue up as setting it does.
    let bit = 1u << (number % 32u);
    let is_new = (atomicLoad(&feedback[number / 32u]) & bit) == 0u;
    if counts && is_new {
        atomicOr(&feedback[number / 32u], bit);
    }
    return page;
}
