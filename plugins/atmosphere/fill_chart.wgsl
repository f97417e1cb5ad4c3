// A projected grid's chart, from edge to edge. Its slices are longitude, latitude, and the kilometres that the
// grid would be wide and long at the local scale.
#import voxbench::fill::{is_filled, texel_of}

const KILOMETRES_PER_DEGREE: f32 = 111.195;

@group(0) @binding(auto) var longitudes: texture_3d<f32>;
@group(0) @binding(auto) var latitudes: texture_3d<f32>;
// Their slopes, then their intercepts.
@group(0) @binding(auto) var<storage> data: vec4f;
@group(0) @binding(auto) var output: texture_storage_3d<r32float, write>;

fn as_stored(column: vec2i) -> vec2f {
    return vec2f(textureLoad(longitudes, vec3i(column, 0), 0).r, textureLoad(latitudes, vec3i(column, 0), 0).r) * data.xy + data.zw;
}

// Without a jump at the date line.
fn degrees_at(column: vec2i) -> vec2f {
    let own = as_stored(column);
    let middle = as_stored(vec2i(textureDimensions(longitudes).xy / 2u));
    return vec2f(own.x - 360.0 * round((own.x - middle.x) / 360.0), own.y);
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let texel = texel_of(invocation);
    if !is_filled(texel) {
        return;
    }
    let size = vec2f(textureDimensions(longitudes).xy);
    let place = vec2f(texel.xy) / (vec2f(textureDimensions(output).xy) - 1.0) * size - 0.5;
    let cell = vec2i(clamp(floor(place), vec2f(0.0), size - 2.0));
    let t = place - vec2f(cell);
    let low = mat2x2f(degrees_at(cell), degrees_at(cell + vec2i(1, 0)));
    let high = mat2x2f(degrees_at(cell + vec2i(0, 1)), degrees_at(cell + vec2i(1, 1)));
    let rows = mat2x2f(mix(low[0], low[1], t.x), mix(high[0], high[1], t.x));
    let here = mix(rows[0], rows[1], t.y);
    let scale = KILOMETRES_PER_DEGREE * vec2f(cos(radians(here.y)), 1.0);
    let steps = vec2f(length(scale * mix(low[1] - low[0], high[1] - high[0], t.y)), length(scale * (rows[1] - rows[0])));
    textureStore(output, texel, vec4f(vec4f(here, steps * size)[texel.z]));
}
