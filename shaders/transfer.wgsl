// The transfer function, evaluated exactly: as arithmetic for a few ramps, by bisection for many.
#import voxbench::volume::is_missing

struct Ramp {
    start: f32,
    slope: f32,
    to: vec4f,
}

struct Transfer {
    first: vec4f,
    // How many opacity units one ray step is long.
    units_per_step: f32,
    ramps: array<Ramp, 8>,
}

@group(0) @binding(auto) var<uniform> transfer: Transfer;
// Where there are more than 8: `first` as a ramp, then the ramps, padded to RAMPS.
@group(0) @binding(auto) var<storage> ramps: array<Ramp>;

fn follow(before: vec4f, ramp: Ramp, value: f32) -> vec4f {
    return before + (ramp.to - before) * saturate((value - ramp.start) * ramp.slope);
}

// RAMPS is a constant, so these two vanish where they do not apply. No loop is used, since software
// drivers limit the turns of all of a shader's loops together.
fn chained(before: vec4f, index: u32, value: f32) -> vec4f {
    if index >= u32(#{RAMPS}) {
        return before;
    }
    return follow(before, transfer.ramps[index], value);
}

fn bisected(found: u32, stride: u32, value: f32) -> u32 {
    if stride >= u32(#{RAMPS}) {
        return found;
    }
    return select(found, found + stride, ramps[found + stride].start <= value);
}

// Colour, not premultiplied, and opacity per unit length.
fn color_and_opacity(value: f32) -> vec4f {
#if RAMPS <= 8
    var rgba = chained(chained(chained(chained(transfer.first, 0u, value), 1u, value), 2u, value), 3u, value);
    rgba = chained(chained(chained(chained(rgba, 4u, value), 5u, value), 6u, value), 7u, value);
#else
    var found = bisected(bisected(bisected(bisected(0u, 2048u, value), 1024u, value), 512u, value), 256u, value);
    found = bisected(bisected(bisected(bisected(found, 128u, value), 64u, value), 32u, value), 16u, value);
    found = bisected(bisected(bisected(bisected(found, 8u, value), 4u, value), 2u, value), 1u, value);
    let rgba = follow(ramps[max(found, 1u) - 1u].to, ramps[found], value);
#endif
    return select(rgba, vec4f(0.0), is_missing(value));
}

// The alpha gathered over a share of a ray step: 1 - (1 - opacity)^length. Small arguments use a
// series, since 1 - x would round them away.
fn alpha_over(opacity: f32, share: f32) -> f32 {
    let extinction = select(-log(1.0 - opacity), opacity * (1.0 + 0.5 * opacity), opacity < 0.005);
    let depth = extinction * (share * transfer.units_per_step);
    return select(1.0 - exp(-depth), depth * (1.0 - 0.5 * depth), depth < 0.005);
}
