// The first crossing of `iso`, from either side, refined between the two samples around it.
#define LOOKS_BACK
#import voxbench::draw::draw
#import voxbench::march
#import voxbench::march::{Pixel, Sample, sample_at, shade}
#import voxbench::ray::Ray
#import voxbench::tiles::Invocation
#import voxbench::volume::is_missing
#import voxbench::work::work
#import params::params

const BISECTIONS: u32 = 5u;

// The samples before and after the crossing, each as (place, value - iso).
var<private> before_hit: vec2f;
var<private> after_hit: vec2f;

fn crosses(a: f32, b: f32) -> bool {
    return (a >= 0.0) != (b >= 0.0);
}

override fn march::accumulate(before: Pixel, ray: Ray, sample: Sample) -> Pixel {
    var pixel = before;
    before_hit = vec2f(sample.previous_place, sample.previous_value - params.iso);
    after_hit = vec2f(sample.place, sample.value - params.iso);
    pixel.done = crosses(before_hit.y, after_hit.y) && !is_missing(before_hit.y + after_hit.y);
    return pixel;
}

// Refined after the loop, where the rays of a tile do it together.
override fn march::finish(before: Pixel, ray: Ray) -> Pixel {
    var pixel = before;
    if pixel.done {
        for (var turn = 0u; turn < BISECTIONS; turn++) {
            let place = 0.5 * (before_hit.x + after_hit.x);
            let middle = vec2f(place, sample_at(ray, place).value - params.iso);
            if is_missing(middle.y) {
                break;
            } else if crosses(before_hit.y, middle.y) {
                after_hit = middle;
            } else {
                before_hit = middle;
            }
        }
        pixel.place = mix(before_hit.x, after_hit.x, before_hit.y / (before_hit.y - after_hit.y));
        pixel.color = vec4f(shade(ray, sample_at(ray, pixel.place), params.color), 1.0);
        work.shaded += 1u;
    }
    return pixel;
}

@compute @workgroup_size(64)
fn main(at: Invocation) {
    draw(at);
}
