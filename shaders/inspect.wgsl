// What a ray met, for the ray inspector and the debug views. Only a shader that defines INSPECTED
// calls any of this. `src/gpu/inspect.rs` is the other half.
#import voxbench::frame::frame
#import voxbench::volume::is_nan
#import voxbench::work::work

const SAMPLE: u32 = 1u;
const JUMP: u32 = 2u;
const END: u32 = 3u;

struct Entry {
    kind: u32,
    // In world units along the ray.
    distance: f32,
    length: f32,
    value: f32,
    opacity: f32,
    alpha: f32,
}

struct Notes {
    // Where the ray enters, in scene units.
    near: f32,
    entries: u32,
    // In steps.
    sampled: f32,
    skipped: f32,
    // Of the sample that is being added, per unit length.
    opacity: f32,
    // Of the sample that added the most alpha, or else the last that counted.
    gain: f32,
    span: f32,
    brick: vec3f,
    met_missing: bool,
}

// It has room for more than the end only while a single ray is drawn.
@group(0) @binding(auto) var<storage, read_write> ray_log: array<Entry>;

var<private> notes: Notes;

fn log_entry(kind: u32, place: f32, steps: f32, value: f32, alpha: f32) {
    // The last place is kept for the end.
    if notes.entries + u32(kind != END) < arrayLength(&ray_log) && arrayLength(&ray_log) > 1u {
        let extent = vec2f(notes.near + place * frame.step, steps * frame.step) / frame.scene_per_world;
        ray_log[notes.entries] = Entry(kind, extent.x, extent.y, value, notes.opacity, alpha);
        notes.entries += 1u;
    }
}

// `alpha` is the pixel's, after the sample.
fn note_sample(place: f32, share: f32, value: f32, alpha: f32) {
    notes.sampled += share;
    notes.met_missing = notes.met_missing || is_nan(value);
    log_entry(SAMPLE, place, share, value, alpha);
}

// Of a sample that counted: the alpha that it added, and where it was fetched from.
fn note_source(gain: f32, span: f32, brick: vec3f) {
    if gain >= notes.gain {
        notes.gain = gain;
        notes.span = span;
        notes.brick = brick;
    }
}

fn note_jump(first: f32, past: f32) {
    if past > first {
        notes.skipped += past - first;
        log_entry(JUMP, first, past - first, 0.0, 0.0);
    }
}

// Ends the log, and gives what is stored in place of the pixel's colour.
fn statistics(color: vec4f) -> vec4f {
    log_entry(END, 0.0, 0.0, 0.0, color.a);
    let not_finite = is_nan(color.r) || is_nan(color.g) || is_nan(color.b) || is_nan(color.a);
    // Rounding may differ between rays in one brick.
    let brick = vec3u(vec3i(round(notes.brick * 509.3)));
    let number = ((brick.x * 73856093u) ^ (brick.y * 19349663u) ^ (brick.z * 83492791u)) & 0xfffffu;
    let flags = u32(notes.met_missing) | (u32(not_finite) << 1u) | (number << 2u);
    let travelled = notes.sampled + notes.skipped;
    return vec4f(f32(work.samples), select(-1.0, notes.skipped / travelled, travelled > 0.0), notes.span, f32(flags));
}
