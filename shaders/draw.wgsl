// What a marching type's entry point calls.
#import voxbench::frame::frame
#import voxbench::march::trace
#import voxbench::ray::{cast_ray, jitter_phase}
#import voxbench::tiles::{Invocation, is_drawn, pixel_of, report_work, store}
#import voxbench::work::work
#import params::params

struct Seen {
    color: vec4f,
    distance: f32,
}

fn seen_through(position: vec2u) -> Seen {
    let ray = cast_ray(position);
    if !(ray.far > ray.near) {
        return Seen();
    }
    let pixel = trace(ray);
    return Seen(pixel.color, select(0.0, ray.near + pixel.place * frame.step, pixel.color.a > 0.0));
}

fn draw(at: Invocation) {
    let position = pixel_of(at);
    if is_drawn(position) {
#ifdef ACCUMULATES
        var seen = Seen();
        var turn = 0;
        for (; turn < params.passes; turn++) {
            jitter_phase = f32(turn) / f32(params.passes);
            let one = seen_through(position);
            seen = Seen(seen.color + one.color / f32(params.passes), max(seen.distance, one.distance));
        }
        work.cut_short |= turn < params.passes;
#else
        let seen = seen_through(position);
#endif
        store(position, seen.color, seen.distance);
    }
    report_work(at);
}
