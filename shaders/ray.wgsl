// A pixel's ray, cut to the volume and the clip planes, with its lattice of samples.
#import voxbench::frame::frame
#import voxbench::volume::volume
#import params::params

struct Ray {
    // In scene space; the direction has length 1.
    origin: vec3f,
    direction: vec3f,
    // The distances at which it enters and leaves what is drawn.
    near: f32,
    far: f32,
    // Where it enters, and one step along it, in unit space.
    start: vec3f,
    stride: vec3f,
    // How many steps long it is. The last may be a part of one.
    steps: f32,
    // Where in each step the sample lies, from 0 to 1.
    offset: f32,
    // How many steps a sample stands for: 1, unless a stretch of the ray says otherwise.
    span: f32,
}

// Where in each step its matter is sampled. It is the ray's offset, unless the shader defines SAMPLES_AT_ENDS.
var<private> jitter: f32 = 0.5;

// Added to the jitter of each pass that is averaged.
var<private> jitter_phase: f32;

@group(0) @binding(auto) var<storage> blue_noise: array<f32>;

// Keeps its sign, and has a reciprocal.
fn nonzero(v: vec3f) -> vec3f {
    return select(v, vec3f(1e-20), abs(v) < vec3f(1e-20));
}

fn scramble(seed: u32) -> u32 {
    var bits = (seed ^ (seed >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

fn cast_ray(pixel: vec2u) -> Ray {
    let center = vec3f(vec2f(pixel) + 0.5, 1.0);
    let origin = frame.ray_origin * center;
    let direction = normalize(frame.ray_direction * center);
    let unit_origin = volume.scene_to_unit * vec4f(origin, 1.0);
    let unit_direction = volume.scene_to_unit * vec4f(direction, 0.0);

    let per_unit = 1.0 / nonzero(unit_direction);
    let to_low = -unit_origin * per_unit;
    let to_high = (1.0 - unit_origin) * per_unit;
    let entries = min(to_low, to_high);
    let exits = max(to_low, to_high);
    var near = max(max(entries.x, entries.y), max(entries.z, 0.0));
    var far = min(min(exits.x, exits.y), exits.z);
#ifdef CLIPPED
    for (var index = 0u; index < frame.clip_plane_count; index++) {
        let plane = frame.clip_planes[index];
        let approach = nonzero(vec3f(dot(plane.xyz, direction))).x;
        let crossing = -(dot(plane.xyz, origin) + plane.w) / approach;
        near = select(near, max(near, crossing), approach > 0.0);
        far = select(min(far, crossing), far, approach > 0.0);
    }
#endif

#ifdef JITTER
    let shift = scramble(u32(params.seed) + 1u);
    let in_tile = (pixel + vec2u(shift, shift >> 6u)) % 64u;
    jitter = fract(blue_noise[in_tile.y * 64u + in_tile.x] + f32(shift >> 12u) / 1048576.0 + jitter_phase);
#endif
#ifdef SAMPLES_AT_ENDS
    let offset = 1.0;
#else
    let offset = jitter;
#endif
    let start = unit_origin + near * unit_direction;
    return Ray(origin, direction, near, far, start, unit_direction * frame.step, max(far - near, 0.0) / frame.step, offset, 1.0);
}

// How much of the span that starts at step `index` lies on the ray.
fn step_share(ray: Ray, index: f32) -> f32 {
    return clamp(ray.steps - index, 0.0, ray.span);
}

// Where sample `index` lies, in steps from the entry. Sample -1 is the entry itself.
fn sample_place(ray: Ray, index: f32) -> f32 {
    let place = index + ray.offset * step_share(ray, index);
#ifdef LOOKS_BACK
    return max(place, 0.0);
#else
    return place;
#endif
}

fn unit_position(ray: Ray, place: f32) -> vec3f {
    return ray.start + place * ray.stride;
}
