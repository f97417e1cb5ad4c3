// The march loop. A render type changes it by overriding the virtual functions.
#import voxbench::frame::frame
#import voxbench::lighting::lit
#import voxbench::ray::{Ray, sample_place, step_share, unit_position}
#import voxbench::sampling::{fetch, gradient}
#import voxbench::skipping::skip_empty
#import voxbench::transfer::{alpha_over, color_and_opacity, gradient_factor, next_knot}
#import voxbench::turns::{AFTER_SCAN, TOGETHER, TURNS}
#import voxbench::volume::{physical, volume}
#import voxbench::work::work
#import params::params
#ifdef INSPECTED
#import voxbench::inspect::{note_jump, note_sample, note_source, notes}
#import voxbench::sampling::{located, voxel_span}
#endif

// The most steps that an adaptive one stands for.
const LONGEST_SPAN: f32 = 4.0;

struct Sample {
    // In unit space.
    position: vec3f,
    // In steps from the ray's entry.
    place: f32,
    // How many steps, or how much of one, it stands for.
    share: f32,
    // In physical units.
    value: f32,
    // What `gradient` needs from the fetch.
    fetched: vec3f,
    // The sample before this one. Valid only in a shader that defines LOOKS_BACK.
    previous_place: f32,
    previous_value: f32,
    previous_fetched: vec3f,
}

struct Pixel {
    // Premultiplied.
    color: vec4f,
    // The place of the last sample that counted; it becomes the depth.
    place: f32,
    // Ends the ray.
    done: bool,
    // Whether the last sample counted. While samples do, no skipping is tried.
    in_matter: bool,
}

// One jump: `index`, or a later sample if none before it can change the pixel. After a jump it is asked again.
virtual fn advance(pixel: Pixel, ray: Ray, index: f32) -> f32 {
#ifdef DISTANCE_MAP
    return skip_empty(ray, index);
#else
    return index;
#endif
}

// The ray with the `steps` and `span` that hold from `index` on, where `advance` has just stopped. At
// that end `advance` is asked again, in matter too. Only a shader that defines IN_STRETCHES calls it.
virtual fn stretch_from(ray: Ray, index: f32) -> Ray {
    return ray;
}

// A sample's colour, and its opacity per unit length.
virtual fn classify(sample: Sample) -> vec4f {
    var material = color_and_opacity(sample.value);
#ifdef GRADIENT_OPACITY
    let per_world = length(gradient(sample.position, sample.fetched)) * (volume.high - volume.low) * frame.scene_per_world;
    material.a *= gradient_factor(0u, per_world);
#endif
    return material;
}

// The colour of a visible sample.
virtual fn shade(ray: Ray, sample: Sample, color: vec3f) -> vec3f {
#ifdef LIGHTING
    return lit(color, gradient(sample.position, sample.fetched), ray.direction);
#else
    return color;
#endif
}

// Adds one sample to the pixel, front to back.
virtual fn accumulate(before: Pixel, ray: Ray, sample: Sample) -> Pixel {
    var pixel = before;
    let material = classify(sample);
#ifdef INSPECTED
    notes.opacity = material.a;
#endif
    pixel.in_matter = material.a * sample.share > 0.0;
    if pixel.in_matter || TURNS == TOGETHER {
        work.shaded += u32(pixel.in_matter);
        let weight = (1.0 - pixel.color.a) * alpha_over(material.a, sample.share);
        pixel.color += weight * vec4f(shade(ray, sample, material.rgb), 1.0);
        pixel.place = select(pixel.place, sample.place, pixel.in_matter);
        pixel.done = pixel.color.a >= params.stop_alpha;
    }
    return pixel;
}

// The pixel once its ray has ended.
virtual fn finish(pixel: Pixel, ray: Ray) -> Pixel {
    return pixel;
}

// The sample at any place on the ray.
fn sample_at(ray: Ray, place: f32) -> Sample {
    let position = unit_position(ray, place);
    let fetched = fetch(position);
    work.samples += 1u;
    return Sample(position, place, 1.0, physical(fetched.w), fetched.xyz, 0.0, 0.0, vec3f(0.0));
}

fn take(ray: Ray, index: f32, previous: Sample) -> Sample {
    var sample = sample_at(ray, sample_place(ray, index));
    sample.share = step_share(ray, index);
    sample.previous_place = previous.place;
    sample.previous_value = previous.value;
    sample.previous_fetched = previous.fetched;
    return sample;
}

fn offer_point(pixel: Pixel, ray: Ray, offered: Sample) -> Pixel {
    var sample = offered;
    sample.share = select(offered.share, 0.0, pixel.done);
    if TURNS != TOGETHER && sample.share == 0.0 {
        return pixel;
    }
#ifdef INSPECTED
    notes.near = ray.near;
    notes.opacity = color_and_opacity(sample.value).a;
    let after = accumulate(pixel, ray, sample);
    note_sample(sample.place, sample.share, sample.value, after.color.a);
    if after.in_matter || after.done {
        note_source(after.color.a - pixel.color.a, voxel_span(), located(vec3f(0.0)));
    }
    return after;
#else
    return accumulate(pixel, ray, sample);
#endif
}

// Pre-integration: values are taken to be linear over the step, and each part of it that lies between
// two points of the transfer function is added by itself, so that no band is too thin to be found.
fn offer_parts(before: Pixel, ray: Ray, sample: Sample) -> Pixel {
    var pixel = before;
    let rise = sample.value - sample.previous_value;
    var value = sample.previous_value;
    var start = 0.0;
    while start < 1.0 && !pixel.done {
        value = next_knot(value, sample.value, rise);
        let end = select(1.0, (value - sample.previous_value) / rise, abs(sample.value - value) > 0.0);
        let middle = 0.5 * (start + end);
        var part = sample;
        part.place = mix(sample.previous_place, sample.place, middle);
        part.position = unit_position(ray, part.place);
        part.share = (end - start) * sample.share;
        part.value = sample.previous_value + middle * rise;
        part.fetched = mix(sample.previous_fetched, sample.fetched, middle);
        pixel = offer_point(pixel, ray, part);
        start = end;
    }
    return pixel;
}

fn offer(pixel: Pixel, ray: Ray, sample: Sample) -> Pixel {
#ifdef PREINTEGRATE
    return offer_parts(pixel, ray, sample);
#else
    return offer_point(pixel, ray, sample);
#endif
}

// How far the four samples that led from one pixel through three others to a fifth are from adding
// along a straight line, which is an estimate of the error of their steps.
fn bend(first: Pixel, second: Pixel, third: Pixel, fourth: Pixel, fifth: Pixel) -> f32 {
    let sums = vec4f(1.0) * mat4x4f(second.color, third.color, fourth.color, fifth.color);
    let added = sums - vec4f(dot(first.color, vec4f(1.0)), sums.xyz);
    return 0.25 * max(abs(added.x - 2.0 * added.y + added.z), abs(added.y - 2.0 * added.z + added.w));
}

// `index`, or the first sample that shows among the next four, or else the one after those.
fn scanned(ray: Ray, index: f32) -> f32 {
    let clear = step(vec4f(
        classify(take(ray, index, Sample())).a,
        classify(take(ray, index + 1.0, Sample())).a,
        classify(take(ray, index + 2.0, Sample())).a,
        classify(take(ray, index + 3.0, Sample())).a,
    ), vec4f(0.0));
    return index + clear.x * (1.0 + clear.y * (1.0 + clear.z * (1.0 + clear.w)));
}

fn next_stop(pixel: Pixel, ray: Ray, index: f32) -> f32 {
#ifdef SOFTWARE
    if TURNS == AFTER_SCAN {
        return scanned(ray, advance(pixel, ray, index));
    }
#endif
    return advance(pixel, ray, index);
}

// One jump, or with `all` each one up to a sample that can matter.
fn jump(pixel: Pixel, ray: Ray, first: f32, all: bool) -> f32 {
    var index = first;
    if all {
        while index < ray.steps {
            let next = next_stop(pixel, ray, index);
            if next <= index {
                break;
            }
            index = next;
        }
    } else {
        index = next_stop(pixel, ray, first);
    }
#ifdef INSPECTED
    notes.near = ray.near;
    note_jump(first, min(index, ray.steps));
#endif
#ifdef ADAPTIVE
    // Turns must start where they would without skipping, since their bends choose the steps.
    index = 4.0 * floor(0.25 * index);
#endif
    return index;
}

// The whole loop. Several fetches are issued per turn so that their waits overlap.
virtual fn trace(ray: Ray) -> Pixel {
    var pixel = Pixel();
    // On a GPU, rays that set out together fetch the same voxels. After that it does best with one jump per turn, so
    // that rays in matter need not wait for rays that skip. A software driver runs a turn's fetches even for those.
#ifdef SOFTWARE
    let makes_all_jumps = true;
    var index = 0.0;
#else
    let makes_all_jumps = false;
    var index = jump(pixel, ray, 0.0, true);
#endif
    var last = Sample();
    var jumped = true;
    var stretch = ray;
    while index < ray.steps && !pixel.done {
#ifdef IN_STRETCHES
        if !pixel.in_matter || index >= stretch.steps {
#else
        if !pixel.in_matter {
#endif
            let next = jump(pixel, ray, index, makes_all_jumps);
            if next > index {
                index = next;
                jumped = true;
#ifndef SOFTWARE
                continue;
#endif
            }
#ifdef IN_STRETCHES
            stretch = stretch_from(ray, index);
#endif
        }
#ifdef LOOKS_BACK
        if jumped {
            last = sample_at(ray, sample_place(ray, index - 1.0));
            jumped = false;
        }
#endif
#ifdef ONE_SAMPLE_PER_TURN
        last = take(stretch, index, last);
        pixel = offer(pixel, ray, last);
        let past = index + stretch.span;
#else
        let first = take(stretch, index, last);
        let second = take(stretch, index + stretch.span, first);
        let third = take(stretch, index + 2.0 * stretch.span, second);
        let fourth = take(stretch, index + 3.0 * stretch.span, third);
        let past = index + 4.0 * stretch.span;
        if TURNS == TOGETHER && classify(first).a + classify(second).a + classify(third).a + classify(fourth).a == 0.0 {
            pixel.in_matter = false;
        } else {
            let after_first = offer(pixel, ray, first);
            let after_second = offer(after_first, ray, second);
            let after_third = offer(after_second, ray, third);
            let after = offer(after_third, ray, fourth);
#ifdef ADAPTIVE
            let error = bend(pixel, after_first, after_second, after_third, after) / params.tolerance;
            if error > 1.0 && stretch.span > 1.0 {
                stretch.span *= 0.5;
                continue;
            }
            // Twice the step has eight times the error.
            stretch.span = min(stretch.span * select(1.0, 2.0, error < 0.125), LONGEST_SPAN);
#endif
            pixel = after;
        }
#ifdef ADAPTIVE
        stretch.span = select(1.0, stretch.span, pixel.in_matter);
#endif
        last = fourth;
#endif
#ifdef IN_STRETCHES
        index = max(min(past, ceil(stretch.steps)), index + 1.0);
#else
        index = past;
#endif
    }
    work.cut_short |= index < ray.steps && !pixel.done;
    return finish(pixel, ray);
}
