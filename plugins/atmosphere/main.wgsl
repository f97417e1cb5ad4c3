// The shared march through layers, on weather grids, between the ground behind it and the axes in front.
#import atmosphere::air::use_weather_hooks
#import atmosphere::axes::axes_cover
#import atmosphere::ground::ground_behind
#import voxbench::frame::frame
#import voxbench::march
#import voxbench::march::{Pixel, Sample}
#import voxbench::mixing::mixed
#import voxbench::ray::{Ray, cast_ray}
#import voxbench::sampling
#import voxbench::tiles::{Invocation, is_drawn, pixel_of, report_work, store}

const AXES_COLOR: vec4f = vec4f(0.72, 0.75, 0.8, 1.0);

override fn sampling::texel(position: vec3f) -> f32 {
    return 0.0;
}

override fn march::accumulate(before: Pixel, ray: Ray, sample: Sample) -> Pixel {
    return mixed(before, ray, sample);
}

fn over_ground(ray: Ray, point: vec2f) -> Pixel {
    var pixel = march::trace(ray);
#ifdef GROUND
    pixel.place = select(ray.steps, pixel.place, pixel.color.a > 0.0);
    pixel.color += (1.0 - pixel.color.a) * ground_behind(ray, point);
#endif
    return pixel;
}

@compute @workgroup_size(64)
fn main(at: Invocation) {
    use_weather_hooks();
    let position = pixel_of(at);
    if is_drawn(position) {
        let ray = cast_ray(position);
        let point = vec2f(position) + 0.5;
        var pixel = Pixel();
        if ray.far > ray.near {
            pixel = over_ground(ray, point);
        }
        let distance = select(0.0, ray.near + pixel.place * frame.step, pixel.color.a > 0.0);
#ifdef WEATHER
#ifdef AXES
        pixel.color = mix(pixel.color, AXES_COLOR, axes_cover(point));
#endif
#endif
        store(position, pixel.color, distance);
    }
    report_work(at);
}
