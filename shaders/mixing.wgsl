// A march through layers. Extinctions add up, so order does not matter, and the nearest surface ends the ray.
// Call `mixed` from `march::accumulate`, and override `sampling::texel` with a constant: the loop's own fetch is not used.
#import voxbench::frame::frame
#import voxbench::layers::{Reading, is_medium, is_surface, layer_gradient, layer_of, length_along, optics, reading}
#import voxbench::light::{illuminated, lit_with_shadows}
#import voxbench::lighting::lit
#import voxbench::march::{Pixel, Sample}
#import voxbench::ray::{Ray, jitter, unit_position}
#import voxbench::transfer::{alpha_of, gradient_factor, thinned}
#import voxbench::volume::is_missing
#import voxbench::work::work
#import params::params
#ifdef INSPECTED
#import voxbench::inspect::notes
#endif

const BISECTIONS: u32 = 5u;
const NO_HIT: f32 = 3e38;

// Each surface layer at the end of the last step, which is where the next begins unless the ray has jumped.
var<private> last_readings: array<Reading, 6>;
var<private> last_place: f32 = -1.0;

// The colour of a layer whose gradient, in shares of its range, is known.
fn lit_by_gradient(ray: Ray, position: vec3f, color: vec3f, gradient: vec3f) -> vec3f {
#ifdef LIGHTS
    return lit_with_shadows(color, gradient, ray.direction, position);
#else
    return lit(color, gradient, ray.direction);
#endif
}

// The colour of a visible sample of a medium.
virtual fn shade_medium(index: u32, ray: Ray, position: vec3f, value: f32, color: vec3f) -> vec3f {
#ifdef LIGHTING
    return lit_by_gradient(ray, position, color, layer_gradient(index, position, value) / layer_of(index).spread);
#else ifdef LIGHTS
    return illuminated(color, position);
#else
    return color;
#endif
}

// The colour of a surface.
virtual fn shade_surface(index: u32, ray: Ray, position: vec3f) -> vec3f {
    let layer = layer_of(index);
    return lit_by_gradient(ray, position, layer.color, layer_gradient(index, position, layer.iso) / layer.spread);
}

// Colour times extinction, and extinction.
fn medium(index: u32, ray: Ray, position: vec3f) -> vec4f {
    if !is_medium(index) {
        return vec4f(0.0);
    }
    let read = reading(index, position);
    var material = optics(index, position, read.value);
    if !(read.found && material.a > 0.0) {
        return vec4f(0.0);
    }
#ifdef GRADIENT_OPACITY
    let factor = gradient_factor(index, length(layer_gradient(index, position, read.value)) * frame.scene_per_world);
    material.a = thinned(material.a, factor, layer_of(index).units);
#endif
    work.shaded += 1u;
    return material.a * vec4f(shade_medium(index, ray, position, read.value, material.rgb), 1.0);
}

// The nearer of `nearest` and a layer's crossing within a step, each as (place, layer).
fn crossing(nearest: vec2f, index: u32, ray: Ray, sample: Sample) -> vec2f {
    if !is_surface(index) {
        return nearest;
    }
    var before = last_readings[index];
    if last_place != sample.previous_place {
        before = reading(index, unit_position(ray, sample.previous_place));
    }
    let after = reading(index, unit_position(ray, sample.place));
    last_readings[index] = after;
    let iso = layer_of(index).iso;
    var near = vec2f(sample.previous_place, before.value - iso);
    var far = vec2f(sample.place, after.value - iso);
    // A step may enter or leave the grid, outside which the nearest value holds.
    if !(before.found || after.found) || is_missing(near.y + far.y) || (near.y >= 0.0) == (far.y >= 0.0) {
        return nearest;
    }
    for (var turn = 0u; turn < BISECTIONS; turn++) {
        let place = 0.5 * (near.x + far.x);
        let middle = vec2f(place, reading(index, unit_position(ray, place)).value - iso);
        let is_past = (middle.y >= 0.0) != (near.y >= 0.0);
        far = select(far, middle, !is_missing(middle.y) && is_past);
        near = select(near, middle, !is_missing(middle.y) && !is_past);
    }
    let place = mix(near.x, far.x, near.y / (near.y - far.y));
    let is_inside = (before.found && after.found) || reading(index, unit_position(ray, place)).found;
    return select(nearest, vec2f(place, f32(index)), is_inside && place < nearest.x);
}

fn surface_if(index: u32, hit: vec2f, ray: Ray) -> vec3f {
    if is_surface(index) && hit.y == f32(index) {
        return shade_surface(index, ray, unit_position(ray, hit.x));
    }
    return vec3f(0.0);
}

// These three name only the layers that there are, since drivers inline each call before they find it dead.
fn media(ray: Ray, position: vec3f) -> vec4f {
    var sum = medium(0u, ray, position);
#if LAYERS > 1
    sum += medium(1u, ray, position);
#endif
#if LAYERS > 2
    sum += medium(2u, ray, position);
#endif
#if LAYERS > 3
    sum += medium(3u, ray, position);
#endif
#if LAYERS > 4
    sum += medium(4u, ray, position);
#endif
#if LAYERS > 5
    sum += medium(5u, ray, position);
#endif
    return sum;
}

fn nearest_crossing(ray: Ray, sample: Sample) -> vec2f {
    var hit = crossing(vec2f(NO_HIT, -1.0), 0u, ray, sample);
#if LAYERS > 1
    hit = crossing(hit, 1u, ray, sample);
#endif
#if LAYERS > 2
    hit = crossing(hit, 2u, ray, sample);
#endif
#if LAYERS > 3
    hit = crossing(hit, 3u, ray, sample);
#endif
#if LAYERS > 4
    hit = crossing(hit, 4u, ray, sample);
#endif
#if LAYERS > 5
    hit = crossing(hit, 5u, ray, sample);
#endif
    return hit;
}

fn surface_color(hit: vec2f, ray: Ray) -> vec3f {
    var color = surface_if(0u, hit, ray);
#if LAYERS > 1
    color += surface_if(1u, hit, ray);
#endif
#if LAYERS > 2
    color += surface_if(2u, hit, ray);
#endif
#if LAYERS > 3
    color += surface_if(3u, hit, ray);
#endif
#if LAYERS > 4
    color += surface_if(4u, hit, ray);
#endif
#if LAYERS > 5
    color += surface_if(5u, hit, ray);
#endif
    return color;
}

// The pixel after one step through all layers.
fn mixed(before: Pixel, ray: Ray, sample: Sample) -> Pixel {
    var pixel = before;
#if SURFACE_LAYERS > 0
    let hit = nearest_crossing(ray, sample);
    last_place = sample.place;
    let share = min(hit.x, sample.place) - sample.previous_place;
    let place = sample.previous_place + jitter * share;
#else
    let share = sample.share;
    let place = sample.place;
#endif
    let position = unit_position(ray, place);
    let sum = media(ray, position);
#ifdef INSPECTED
    notes.opacity = alpha_of(sum.a * length_along(position, ray.direction));
#endif
    pixel.in_matter = sum.a > 0.0;
    if pixel.in_matter {
        let extinction = sum.a * length_along(position, ray.direction);
        pixel.color += (1.0 - pixel.color.a) * alpha_of(extinction * share * frame.step) * vec4f(sum.rgb / sum.a, 1.0);
        pixel.place = place;
        pixel.done = pixel.color.a >= params.stop_alpha;
    }
#if SURFACE_LAYERS > 0
    if hit.x != NO_HIT {
        pixel.color += (1.0 - pixel.color.a) * vec4f(surface_color(hit, ray), 1.0);
        pixel.place = hit.x;
        pixel.done = true;
    }
#endif
    return pixel;
}
