// The shared march with one hook changed. The others are advance, classify, accumulate and finish.
#import voxbench::draw::draw
#import voxbench::frame::frame
#import voxbench::march
#import voxbench::march::Sample
#import voxbench::ray::Ray
#import voxbench::tiles::Invocation
#import params::params

override fn march::shade(ray: Ray, sample: Sample, color: vec3f) -> vec3f {
    let distance = ray.near + sample.place * frame.step;
    let behind_target = distance - dot(frame.camera_target - ray.origin, ray.direction);
    let depth = params.depth * frame.scene_per_world;
    return march::shade(ray, sample, mix(color, params.haze, smoothstep(-depth, depth, behind_target)));
}

@compute @workgroup_size(64)
fn main(at: Invocation) {
    draw(at);
}
