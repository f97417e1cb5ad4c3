// The transfer function's colour and opacity at the highest value along the ray.
#import voxbench::draw::draw
#import voxbench::march
#import voxbench::march::{Pixel, Sample}
#import voxbench::ray::{Ray, sample_place}
#import voxbench::skipping::{block_at, block_range, first_sample_past}
#import voxbench::tiles::Invocation
#import voxbench::transfer::color_and_opacity
#import voxbench::volume::is_missing

const NOTHING: f32 = -3e38;

var<private> highest: f32 = NOTHING;

#ifdef BLOCK_RANGES
override fn march::advance(pixel: Pixel, ray: Ray, index: f32) -> f32 {
    let block = block_at(ray, sample_place(ray, index));
    return select(max(first_sample_past(ray, block, 1.0), index), index, block_range(block).y > highest);
}
#endif

override fn march::accumulate(before: Pixel, ray: Ray, sample: Sample) -> Pixel {
    var pixel = before;
    pixel.in_matter = sample.value > highest && !is_missing(sample.value);
    if pixel.in_matter {
        highest = sample.value;
        pixel.place = sample.place;
    }
    return pixel;
}

override fn march::finish(before: Pixel, ray: Ray) -> Pixel {
    var pixel = before;
    if highest > NOTHING {
        let material = color_and_opacity(highest);
        pixel.color = vec4f(material.rgb, 1.0) * material.a;
    }
    return pixel;
}

@compute @workgroup_size(64)
fn main(at: Invocation) {
    draw(at);
}
