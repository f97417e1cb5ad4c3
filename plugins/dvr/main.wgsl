// Direct volume rendering. For one volume under a headlight it is the shared march with every hook at its default.
// A copy that overrides `accumulate` for one volume must drop this.
#define QUICK_TURNS
#import voxbench::draw::draw
#import voxbench::light::{illuminated, lit_with_shadows}
#import voxbench::march
#import voxbench::march::{Pixel, Sample}
#import voxbench::mixing::mixed
#import voxbench::ray::Ray
#import voxbench::sampling
#import voxbench::tiles::Invocation

#ifdef MIXED
override fn sampling::texel(position: vec3f) -> f32 {
    return 0.0;
}

override fn march::accumulate(before: Pixel, ray: Ray, sample: Sample) -> Pixel {
    return mixed(before, ray, sample);
}
#else ifdef LIGHTS
override fn march::shade(ray: Ray, sample: Sample, color: vec3f) -> vec3f {
#ifdef LIGHTING
    return lit_with_shadows(color, sampling::gradient(sample.position, sample.fetched), ray.direction, sample.position);
#else
    return illuminated(color, sample.position);
#endif
}
#endif

@compute @workgroup_size(64)
fn main(at: Invocation) {
    draw(at);
}
