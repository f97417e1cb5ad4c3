// The other two sets of a light volume. The first holds the optical depth over a leap of several steps towards each
// light. The second (ALL_THE_WAY) adds up leaps, so a texel takes about twice the square root of its steps.
// A type that overrides `layers::length_along` calls `store_light` from a shader of its own.
#import voxbench::fill::{is_filled, texel_of}
#import voxbench::layers::length_along
#import voxbench::light_nodes::{at_nodes, lights, towards}
#import voxbench::volume::volume

// Nothing is seen of a light beyond this optical depth.
const DARK: f32 = 12.0;

struct Steps {
    // In texels.
    length: f32,
    per_leap: f32,
}

// As storage, lavapipe runs these loops over a hundred times slower.
@group(0) @binding(auto) var<uniform> data: Steps;
@group(0) @binding(auto) var extinctions: texture_3d<f32>;
@group(0) @binding(auto) var leaps: texture_3d<f32>;
#ifdef NARROW_NODES
@group(0) @binding(auto) var output: texture_storage_3d<r32float, write>;
#else
@group(0) @binding(auto) var output: texture_storage_3d<rgba16float, write>;
#endif

// The extinctions from step `first` to `end`, the last step by its share.
fn sum_of_steps(start: vec3f, stride: vec3f, first: f32, end: f32) -> f32 {
    var sum = 0.0;
    for (var index = first; index < end; index += 1.0) {
        let share = min(end - index, 1.0);
        sum += share * at_nodes(extinctions, start + (index + 0.5 * share) * stride).r;
    }
    return sum;
}

// Most ways are clear, and for them `length_along` need not be asked.
fn depth_of(sum: f32, position: vec3f, direction: vec3f) -> f32 {
    if sum > 0.0 {
        return sum * length_along(position, direction);
    }
    return 0.0;
}

fn along_light(index: u32, start: vec3f) -> f32 {
    if index >= u32(#{LIGHTS}) {
        return 0.0;
    }
    let light = lights.each[index];
    // A texel may lie on the light itself.
    let to_light = towards(light, start) + vec3f(0.0, 0.0, 1e-10);
    let direction = normalize(to_light);
    let in_unit = volume.scene_to_unit * vec4f(direction, 0.0);
    let step = data.length / length(in_unit * lights.cells);
    let stride = in_unit * step;
#ifdef ALL_THE_WAY
    var to_faces = select(start, 1.0 - start, stride > vec3f(0.0));
#ifdef WRAPS_IN_X
    // The way to a distant light leaves through one x face and comes back through the other, once round at most.
    to_faces.x = select(1.0, to_faces.x, light.place.w > 0.0);
#endif
    let exits = (to_faces + 1e-6) / max(abs(stride), vec3f(1e-12));
    let steps = min(min(min(exits.x, exits.y), exits.z), select(3e38, length(to_light) / step, light.place.w > 0.0));
    var depth = 0.0;
    var done = 0.0;
    for (; done + data.per_leap <= steps && depth < DARK; done += data.per_leap) {
        depth += at_nodes(leaps, start + done * stride)[index];
    }
    let rest = sum_of_steps(start, stride, done, select(done, steps, depth < DARK));
    return exp(-depth - depth_of(rest * step, start + done * stride, direction));
#else
    // It runs on past the box, so that its neighbours interpolate without a kink.
    let middle = start + 0.5 * data.per_leap * stride;
    return min(depth_of(sum_of_steps(start, stride, 0.0, data.per_leap) * step, saturate(middle), direction), DARK);
#endif
}

fn store_light(invocation: vec3u) {
    let texel = texel_of(invocation);
    if is_filled(texel) {
        let p = vec3f(texel) / lights.cells;
        textureStore(output, texel, vec4f(along_light(0u, p), along_light(1u, p), along_light(2u, p), along_light(3u, p)));
    }
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    store_light(invocation);
}
