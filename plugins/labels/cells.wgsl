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

// The weights of corners 0 to 3, and of 4 to 7.
fn corner_weights(within: vec3f) -> mat2x4f {
    let x = vec2f(1.0 - within.x, within.x);
    let face = vec4f(x * (1.0 - within.y), x * within.y);
    return mat2x4f(face * (1.0 - within.z), face * within.z);
}

fn only(corners: u32, weights: mat2x4f) -> mat2x4f {
    return mat2x4f(
        select(vec4f(0.0), weights[0], (vec4u(corners) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u)),
        select(vec4f(0.0), weights[1], (vec4u(corners) & vec4u(16u, 32u, 64u, 128u)) != vec4u(0u)),
    );
}

fn total(weights: mat2x4f) -> f32 {
    return dot(weights[0] + weights[1], vec4f(1.0));
}

fn vote(cell: vec2u, within: vec3f) -> Vote {
    let weights = corner_weights(within);
    let corners = vec2u(cell.y >> 16u, cell.y >> 24u);
    let second = total(only(corners.x, weights));
    let third = total(only(corners.y, weights));
    let rival = select(vec2u(cell.x >> 16u, corners.x), vec2u(cell.y & 0xffffu, corners.y), third > second);
    let first = vec2u(cell.x & 0xffffu, ~(corners.x | corners.y));
    let winner = select(first, rival, max(second, third) > 1.0 - second - third);
    return Vote(winner.x, winner.y);
}

// The weighted mean of some corners: a point near `within` that lies well inside their label.
fn drawn_towards(corners: u32, within: vec3f) -> vec3f {
    let weights = only(corners, corner_weights(within));
    let face = weights[0] + weights[1];
    return vec3f(face.y + face.w, face.z + face.w, dot(weights[1], vec4f(1.0))) / total(weights);
}
