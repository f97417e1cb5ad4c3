// The transfer function, evaluated exactly: as arithmetic for a few ramps, by bisection for many.
#import voxbench::volume::is_missing

struct Ramp {
    start: f32,
    slope: f32,
    to: vec4f,
}

struct Table {
    first: vec4f,
    ramps: array<Ramp, 8>,
}

struct Transfer {
    // How many of the first layer's opacity units one ray step is long.
    units_per_step: f32,
    // One per layer. With GRADIENT_OPACITY, one more per layer follows, with the factor as its red.
    tables: array<Table, #{TABLES}>,
}

@group(0) @binding(auto) var<uniform> transfer: Transfer;
// Where there are more than 8, per table: `first` as a ramp, then the ramps, padded to RAMPS.
@group(0) @binding(auto) var<storage> ramps: array<Ramp>;

fn follow(before: vec4f, ramp: Ramp, value: f32) -> vec4f {
    return before + (ramp.to - before) * saturate((value - ramp.start) * ramp.slope);
}

// RAMPS is a constant, so these two vanish where they do not apply. No loop is used, since software
// drivers limit the turns of all of a shader's loops together.
fn chained(before: vec4f, table: u32, index: u32, value: f32) -> vec4f {
    if index >= u32(#{RAMPS}) {
        return before;
    }
    return follow(before, transfer.tables[table].ramps[index], value);
}

fn bisected(found: u32, stride: u32, value: f32) -> u32 {
    if stride >= u32(#{RAMPS}) {
        return found;
    }
    return select(found, found + stride, ramps[found + stride].start <= value);
}

fn last_ramp_up_to(first: u32, value: f32) -> u32 {
    var found = bisected(bisected(bisected(bisected(first, 2048u, value), 1024u, value), 512u, value), 256u, value);
    found = bisected(bisected(bisected(bisected(found, 128u, value), 64u, value), 32u, value), 16u, value);
    return bisected(bisected(bisected(bisected(found, 8u, value), 4u, value), 2u, value), 1u, value);
}

// The nearest of `so_far` and a ramp's ends that lies beyond `start`. All three are multiplied by `heading`.
fn nearer_end(so_far: f32, ramp: Ramp, start: f32, heading: f32) -> f32 {
    let ends = vec2f(ramp.start, ramp.start + 1.0 / ramp.slope) * heading;
    let beyond = select(vec2f(so_far), ends, ends > vec2f(start));
    return min(so_far, min(beyond.x, beyond.y));
}

fn nearer_chained(so_far: f32, index: u32, start: f32, heading: f32) -> f32 {
    if index >= u32(#{RAMPS}) {
        return so_far;
    }
    return nearer_end(so_far, transfer.tables[0].ramps[index], start, heading);
}

// The first value after `value` at which the first layer's function bends, or else `goal`.
fn next_knot(value: f32, goal: f32, rise: f32) -> f32 {
    let heading = select(-1.0, 1.0, rise > 0.0);
    let start = value * heading;
#if RAMPS <= 8
    var next = nearer_chained(nearer_chained(goal * heading, 0u, start, heading), 1u, start, heading);
    next = nearer_chained(nearer_chained(nearer_chained(next, 2u, start, heading), 3u, start, heading), 4u, start, heading);
    next = nearer_chained(nearer_chained(nearer_chained(next, 5u, start, heading), 6u, start, heading), 7u, start, heading);
#else
    let found = last_ramp_up_to(0u, value);
    var next = nearer_end(goal * heading, ramps[max(found, 1u) - 1u], start, heading);
    next = nearer_end(nearer_end(next, ramps[found], start, heading), ramps[min(found + 1u, u32(#{RAMPS}) - 1u)], start, heading);
#endif
    return next * heading;
}

// A layer's colour, not premultiplied, and its opacity per unit length.
fn looked_up(table: u32, value: f32) -> vec4f {
#if RAMPS <= 8
    var rgba = chained(chained(transfer.tables[table].first, table, 0u, value), table, 1u, value);
    rgba = chained(chained(chained(rgba, table, 2u, value), table, 3u, value), table, 4u, value);
    rgba = chained(chained(chained(rgba, table, 5u, value), table, 6u, value), table, 7u, value);
#else
    let first = table * u32(#{RAMPS});
    let found = last_ramp_up_to(first, value);
    let rgba = follow(ramps[max(found, first + 1u) - 1u].to, ramps[found], value);
#endif
    return select(rgba, vec4f(0.0), is_missing(value));
}

// Those of the first layer.
fn color_and_opacity(value: f32) -> vec4f {
    return looked_up(0u, value);
}

// What a layer's opacity is multiplied by, at a gradient in physical units per world unit.
fn gradient_factor(index: u32, magnitude: f32) -> f32 {
    return looked_up(u32(#{TABLES}) / 2u + index, magnitude).r;
}

// Small arguments use a series in these two, since 1 - x would round them away.
fn extinction_of(opacity: f32) -> f32 {
    return select(-log(1.0 - opacity), opacity * (1.0 + 0.5 * opacity), opacity < 0.005);
}

fn alpha_of(depth: f32) -> f32 {
    return select(1.0 - exp(-depth), depth * (1.0 - 0.5 * depth), depth < 0.005);
}

// An extinction per `units` opacity units, with its opacity multiplied by a factor.
fn thinned(extinction: f32, factor: f32, units: f32) -> f32 {
    return extinction_of(min(factor * alpha_of(extinction / units), 0.9999)) * units;
}

// The alpha gathered over a share of a ray step: 1 - (1 - opacity)^length.
fn alpha_over(opacity: f32, share: f32) -> f32 {
    return alpha_of(extinction_of(opacity) * (share * transfer.units_per_step));
}
