// A sample that raises its ray's maximum clears some of what lies in front of it.
#import voxbench::draw::draw
#import voxbench::march
#import voxbench::march::{Pixel, Sample, classify, shade}
#import voxbench::ray::Ray
#import voxbench::tiles::Invocation
#import voxbench::transfer::alpha_over
#import voxbench::volume::volume
#import voxbench::work::work
#import params::params

// The highest visible value so far, as a share of the data's range, and its material.
var<private> highest: f32;
var<private> at_highest: vec4f;

override fn march::accumulate(before: Pixel, ray: Ray, sample: Sample) -> Pixel {
    var pixel = before;
    let material = classify(sample);
    pixel.in_matter = material.a > 0.0;
    if pixel.in_matter {
        let level = saturate((sample.value - volume.low) / max(volume.high - volume.low, 1e-30));
        let rise = max(level - highest, 0.0);
        let kept = pixel.color * (1.0 - rise * min(1.0 + params.gamma, 1.0));
        let color = vec4f(shade(ray, sample, material.rgb), 1.0);
        pixel.color = kept + (1.0 - kept.a) * alpha_over(material.a, sample.share) * color;
        if level >= highest {
            highest = level;
            at_highest = vec4f(material.rgb, 1.0) * material.a;
            pixel.place = sample.place;
        }
        work.shaded += 1u;
    }
    return pixel;
}

override fn march::finish(before: Pixel, ray: Ray) -> Pixel {
    var pixel = before;
    pixel.color = mix(pixel.color, at_highest, max(params.gamma, 0.0));
    return pixel;
}

@compute @workgroup_size(64)
fn main(at: Invocation) {
    draw(at);
}
