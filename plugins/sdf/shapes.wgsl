// The distance functions that generated code calls. Each is negative inside, lies about the origin with
// z as its axis, and has its arguments in `numbers`, from the row `at`.
#import sdf::trilinear::trilinear
#import voxbench::volume::is_nan

@group(0) @binding(auto) var<storage> numbers: array<vec4f>;

fn number(at: u32) -> f32 {
    return numbers[at].x;
}

fn placed(p: vec3f, at: u32) -> vec3f {
    return vec4f(p, 1.0) * mat3x4f(numbers[at], numbers[at + 1u], numbers[at + 2u]);
}

// The union of two solids, rounded where their distances differ by less than the blend.
fn blended(a: f32, b: f32, at: u32) -> f32 {
    let closeness = max(number(at) - abs(a - b), 0.0);
    return min(a, b) - 0.25 * closeness * closeness / max(number(at), 1e-30);
}

// Far away, the distance to the highest that the surface can be is the better estimate.
fn raised(distance: f32, share: f32, at: u32) -> f32 {
    return max((distance - share * numbers[at].x) / numbers[at].y, distance - numbers[at].x);
}

// Where an expression has no value, it is just outside.
fn defined(distance: f32) -> f32 {
    return select(distance, 1e-30, is_nan(distance));
}

// The distance to a solid that is bounded along perpendicular axes, from how far the point is beyond each bound.
fn beyond(excess: vec3f) -> f32 {
    return length(max(excess, vec3f(0.0))) + min(max(excess.x, max(excess.y, excess.z)), 0.0);
}

fn prism(outline: f32, z: f32, half_height: f32) -> f32 {
    return beyond(vec3f(outline, abs(z) - half_height, -1e30));
}

fn sphere(p: vec3f, at: u32) -> f32 {
    return length(p) - number(at);
}

fn cuboid(p: vec3f, at: u32) -> f32 {
    return beyond(abs(p) - numbers[at].xyz);
}

fn cylinder(p: vec3f, at: u32) -> f32 {
    return prism(length(p.xy) - numbers[at].x, p.z, numbers[at].y);
}

fn torus(p: vec3f, at: u32) -> f32 {
    return length(vec2f(length(p.xy) - numbers[at].x, p.z)) - numbers[at].y;
}

fn plane(p: vec3f, at: u32) -> f32 {
    return dot(p, numbers[at].xyz);
}

// Inside is where a line towards +x crosses an odd number of edges. One that is revolved has no
// surface where it runs along the axis.
fn polygon(p: vec2f, at: u32, is_revolved: bool) -> f32 {
    var nearest = 3e38;
    var side = 1.0;
    for (var index = 1u; index <= u32(number(at)); index++) {
        let ends = numbers[at + index];
        let edge = ends.zw - ends.xy;
        let to_point = p - ends.xy;
        let apart = to_point - edge * saturate(dot(to_point, edge) / dot(edge, edge));
        let is_axis = is_revolved && ends.x == 0.0 && ends.z == 0.0;
        nearest = select(min(nearest, dot(apart, apart)), nearest, is_axis);
        let is_crossed = (ends.y > p.y) != (ends.w > p.y) && to_point.x < edge.x * (to_point.y / edge.y);
        side = select(side, -side, is_crossed);
    }
    return side * sqrt(nearest);
}

fn extrusion(p: vec3f, at: u32) -> f32 {
    return prism(polygon(p.xy, at, false), p.z, numbers[at].y);
}

fn revolution(p: vec3f, at: u32) -> f32 {
    return polygon(vec2f(length(p.xy), p.z), at, true);
}

// Numbers from -1 to 1 that look unrelated to the keys.
fn random(keys: vec4u) -> vec4f {
    var bits = (keys ^ (keys >> vec4u(15u))) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> vec4u(12u))) * 0x297a2d39u;
    return vec4f((bits ^ (bits >> vec4u(15u))) >> vec4u(8u)) / 8388608.0 - 1.0;
}

// Random values on a lattice, smoothly interpolated, and summed over octaves.
fn noise(p: vec3f, at: u32) -> f32 {
    var strides = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    var place = p * numbers[at].x;
    var height = numbers[at].w;
    var sum = 0.0;
    for (var octave = 0u; octave < u32(numbers[at].y); octave++) {
        let corner = bitcast<vec3u>(vec3i(floor(place))) * strides;
        let key = corner.x + corner.y + corner.z + (u32(numbers[at].z) * 8u + octave) * 0x27d4eb2fu;
        let keys = key + vec4u(0u, 0u, 1u, 1u) * strides.y + vec4u(0u, 1u, 0u, 1u) * strides.z;
        let share = smoothstep(vec3f(0.0), vec3f(1.0), fract(place));
        let along_x = mix(random(keys), random(keys + strides.x), share.x);
        let along_y = mix(along_x.xy, along_x.zw, share.y);
        sum += height * mix(along_y.x, along_y.y, share.z);
        place = 2.0 * place + 0.37;
        height *= 0.5;
    }
    return sum;
}

// A volume's values as distances, cut to its box. A value that is missing lies a voxel outside.
fn sampled(voxels: texture_3d<f32>, volume: u32, p: vec3f, at: u32) -> f32 {
    let unit = placed(p, at);
    let dims = vec3f(textureDimensions(voxels));
    let place = clamp(unit * dims - 0.5, vec3f(0.0), dims - 1.0);
    let texel = trilinear(voxels, vec3u(place), vec3u(ceil(place)), fract(place));
    let value = texel * numbers[volume].x + numbers[volume].y;
    let distance = select((value - numbers[at + 4u].x) * numbers[at + 4u].y, numbers[at + 3u].w, is_nan(texel));
    return max(distance, beyond((abs(unit - 0.5) - 0.5) * numbers[at + 3u].xyz));
}
