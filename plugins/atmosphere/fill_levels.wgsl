// A table of levels for `grids.wgsl`. Past the outer slices it runs on straight.
#import atmosphere::grids::{LOWEST_SURFACE, Pressures, SURFACE_SPAN, searched}
#import voxbench::fill::{is_filled, texel_of}

struct List {
    first: f32,
    change: f32,
    // LISTED: each slice's value. HYBRID: its a and b. AUXILIARY: the slope and intercept of `pressures`.
    pairs: array<vec2f>,
}

@group(0) @binding(auto) var<storage> data: List;
@group(0) @binding(auto) var pressures: texture_3d<f32>;
@group(0) @binding(auto) var output: texture_storage_3d<r32float, write>;

fn value_of(slice: u32, log_surface: f32) -> f32 {
#ifdef HYBRID
    return log(dot(data.pairs[slice], vec2f(1.0, exp(log_surface))));
#else
    return data.pairs[slice].x;
#endif
}

fn bisected(value: f32, log_surface: f32) -> f32 {
    let last = arrayLength(&data.pairs) - 1u;
    let rises = value_of(last, log_surface) > value_of(0u, log_surface);
    var ends = vec2u(0u, last);
    while ends.y > ends.x + 1u {
        let middle = (ends.x + ends.y) / 2u;
        ends = select(vec2u(ends.x, middle), vec2u(middle, ends.y), (value > value_of(middle, log_surface)) == rises);
    }
    let low = value_of(ends.x, log_surface);
    return (f32(ends.x) + (value - low) / (value_of(ends.y, log_surface) - low)) / f32(last);
}

fn level_at(shares: vec2f) -> f32 {
#ifdef HYBRID
    let log_surface = LOWEST_SURFACE + shares.y * SURFACE_SPAN;
    return bisected(log_surface - data.change * shares.x * shares.x, log_surface);
#else ifdef AUXILIARY
    let held = Pressures(data.pairs[0], #{LOGARITHM} == 1, false);
    return searched(pressures, held, vec3f(0.5, 0.5, data.first + shares.x * data.change), 0.5);
#else
    return bisected(data.first + shares.x * data.change, 0.0);
#endif
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let texel = texel_of(invocation);
    if is_filled(texel) {
        textureStore(output, texel, vec4f(level_at(vec2f(texel.xy) / max(vec2f(textureDimensions(output).xy) - 1.0, vec2f(1.0)))));
    }
}
