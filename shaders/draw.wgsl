// What a marching type's entry point calls.
#import voxbench::frame::frame
#import voxbench::march::trace
#import voxbench::ray::cast_ray
#import voxbench::tiles::{Invocation, is_drawn, pixel_of, report_work, store}

fn draw(at: Invocation) {
    let position = pixel_of(at);
    if is_drawn(position) {
        let ray = cast_ray(position);
        var color = vec4f(0.0);
        var distance = 0.0;
        if ray.far > ray.near {
            let pixel = trace(ray);
            color = pixel.color;
            distance = select(0.0, ray.near + pixel.place * frame.step, color.a > 0.0);
        }
        store(position, color, distance);
    }
    report_work(at);
}
