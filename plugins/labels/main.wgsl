// Labels, mixed per sample with their ANATOMY if they have one. Without LABELS it is the default march.
#import voxbench::draw::draw
#import voxbench::frame::frame
#import voxbench::march
#import voxbench::march::{Pixel, Sample}
#import voxbench::ray::Ray
#import voxbench::sampling
#import voxbench::tiles::Invocation
#import voxbench::transfer::{alpha_of, extinction_of}
#import voxbench::volume::volume
#import voxbench::work::work
#import labels::cells::Vote
#import labels::lookup::{cell_at, label_in, lit_label, look_of, weight_at}
#import labels::placement::placement
#import params::params
#ifdef ANATOMY
#import voxbench::mixing::medium
#endif
#ifdef INSPECTED
#import voxbench::inspect::notes
#endif

#ifdef LABELS
// The label that the ray is in. It is lit once, where the ray enters it, as a surface would be.
struct Entered {
    label: u32,
    color: vec3f,
    opacity: f32,
    // Per scene unit.
    extinction: f32,
}

var<private> entered: Entered = Entered(0xffffffffu, vec3f(0.0), 0.0, 0.0);

// A sample carries its cell. Its value is the label number, for the ray inspector alone.
override fn sampling::fetch(position: vec3f) -> vec4f {
    let cell = cell_at(position);
    return vec4f(bitcast<vec2f>(cell), 0.0, (f32(label_in(cell, position).label) - volume.value_offset) / volume.value_scale);
}

override fn sampling::voxel_span() -> f32 {
    return placement.voxel_span;
}

fn enter(found: Vote, ray: Ray, position: vec3f) {
    let look = look_of(found.label);
    entered = Entered(found.label, look.rgb, look.a, extinction_of(look.a) * placement.units);
#ifdef LIGHTING
    if look.a > 0.0 {
        entered.color = lit_label(look.rgb, position, found.corners, ray.direction);
        work.shaded += 1u;
    }
#endif
}

override fn march::accumulate(before: Pixel, ray: Ray, sample: Sample) -> Pixel {
    let found = label_in(bitcast<vec2u>(sample.fetched.xy), sample.position);
    if found.label != entered.label {
        enter(found, ray, sample.position);
    }
    var color = entered.color;
    var extinction = entered.extinction;
#ifdef WEIGHTED
    if extinction > 0.0 {
        extinction = extinction_of(entered.opacity * weight_at(sample.position)) * placement.units;
    }
#endif
    var pixel = before;
    // Whatever the weight, or a jump could hide that the ray has left the label.
    pixel.in_matter = entered.opacity > 0.0;
#ifdef ANATOMY
    let tissue = medium(0u, ray, sample.position);
    if tissue.a > 0.0 {
        color = (color * extinction + tissue.rgb) / (extinction + tissue.a);
        extinction += tissue.a;
        pixel.in_matter = true;
    }
#endif
#ifdef INSPECTED
    notes.opacity = alpha_of(extinction);
#endif
    if extinction > 0.0 {
        pixel.color += (1.0 - pixel.color.a) * alpha_of(extinction * sample.share * frame.step) * vec4f(color, 1.0);
        pixel.place = sample.place;
        pixel.done = pixel.color.a >= params.stop_alpha;
    }
    return pixel;
}
#endif

@compute @workgroup_size(64)
fn main(at: Invocation) {
    draw(at);
}
