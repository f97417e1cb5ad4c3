// One sample per ray, where it meets the plane. The transfer function gives the colour only.
#ifdef SLAB
#import slice::slab::from_slab
#endif
#import voxbench::frame::frame
#import voxbench::ray::{Ray, cast_ray, nonzero}
#import voxbench::sampling::{nearest_texel, texel}
#import voxbench::tiles::{Invocation, is_drawn, pixel_of, report_work, store}
#import voxbench::transfer::color_and_opacity
#import voxbench::volume::{is_missing, physical, volume}
#import voxbench::work::work
#import params::params

fn plane_normal() -> vec3f {
#if NORMAL == 0
    return normalize(frame.ray_direction * vec3f(0.5 * vec2f(frame.size), 1.0));
#else
    return vec3f(vec3i(1, 2, 3) == vec3i(#{NORMAL}));
#endif
}

fn value_at(position: vec3f) -> f32 {
#ifdef SLAB
    let refined = from_slab(position);
    if refined.is_held {
        return physical(refined.texel);
    }
#endif
#ifdef INTERPOLATE
    return physical(texel(position));
#else
    return physical(nearest_texel(position));
#endif
}

@compute @workgroup_size(64)
fn main(at: Invocation) {
    let pixel = pixel_of(at);
    if is_drawn(pixel) {
        let ray = cast_ray(pixel);
        let normal = plane_normal();
        let height = dot(frame.camera_target - ray.origin, normal) + params.offset * frame.scene_per_world;
        let distance = height / nonzero(vec3f(dot(ray.direction, normal))).x;
        var color = vec4f(0.0);
        if distance >= ray.near && distance <= ray.far {
            let value = value_at(volume.scene_to_unit * vec4f(ray.origin + distance * ray.direction, 1.0));
            color = select(vec4f(color_and_opacity(value).rgb, 1.0), color, is_missing(value));
            work.samples += 1u;
        }
        store(pixel, color, distance * color.a);
    }
    report_work(at);
}
