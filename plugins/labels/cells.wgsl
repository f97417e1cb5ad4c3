// A cell is the box between 8 voxel centres. A point in it has the label whose corners weigh most by
// trilinear interpolation, so boundaries are smooth and every label is one that a corner has.
//
// A cell is two words: up to three labels in 16 bits each, then a byte each for the corners that the
// second and the third have. Corner n lies at (n & 1, n >> 1 & 1, n >> 2).

// In place of the two bytes, where more than three labels meet.
const CROWDED: u32 = 0xffffu;

struct Vote {
    label: u32,
    // The corners that have it.
    corners: u32,
}

// The weight of some corners along x, for each of the four edges that run that way.
fn along_edges(corners: u32, low: f32, high: f32) -> vec4f {
    let lows = select(vec4f(0.0), vec4f(low), (vec4u(corners) & vec4u(1u, 4u, 16u, 64u)) != vec4u(0u));
    return select(lows, lows + high, (vec4u(corners) & vec4u(2u, 8u, 32u, 128u)) != vec4u(0u));
}

fn between_edges(edges: vec4f, within: vec3f) -> f32 {
    let faces = edges.xz + (edges.yw - edges.xz) * within.y;
    return faces.x + (faces.y - faces.x) * within.z;
}

fn weight_of(corners: u32, within: vec3f) -> f32 {
    return between_edges(along_edges(corners, 1.0 - within.x, within.x), within);
}

fn vote(cell: vec2u, within: vec3f) -> Vote {
    let corners = vec2u((cell.y >> 16u) & 0xffu, cell.y >> 24u);
    let second = weight_of(corners.x, within);
    var third = 0.0;
    if corners.y != 0u {
        third = weight_of(corners.y, within);
    }
    let rival = select(vec2u(cell.x >> 16u, corners.x), vec2u(cell.y & 0xffffu, corners.y), third > second);
    let first = vec2u(cell.x & 0xffffu, ~(corners.x | corners.y));
    let winner = select(first, rival, max(second, third) > 1.0 - second - third);
    return Vote(winner.x, winner.y);
}

// The weighted mean of some corners: a point near `within` that lies well inside their label.
fn drawn_towards(corners: u32, within: vec3f) -> vec3f {
    let edges = along_edges(corners, 1.0 - within.x, within.x);
    let on_high_faces = vec3f(
        between_edges(along_edges(corners, 0.0, within.x), within),
        between_edges(edges * vec4f(0.0, 1.0, 0.0, 1.0), within),
        between_edges(edges * vec4f(0.0, 0.0, 1.0, 1.0), within),
    );
    return on_high_faces / between_edges(edges, within);
}
