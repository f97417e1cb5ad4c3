// Finding a place in a weather grid. A level is a share of the way from the first slice to the last; beyond 0
// to 1 there is no data. Tables, which `fill_levels.wgsl` makes, hold levels.
#import voxbench::sampling::filtered_in

// How a texture holds pressures.
struct Pressures {
    // Slope and intercept, to pascals or to their logarithm.
    line: vec2f,
    is_logarithm: bool,
    wraps: bool,
}

// The surface pressures that the table of hybrid levels spans, as logarithms of pascals: 400 to 1100 hPa.
const LOWEST_SURFACE: f32 = 10.596635;
const SURFACE_SPAN: f32 = 1.0116009;

// Where the grid wraps, its first column follows its last.
fn texel_at(texels: texture_3d<f32>, place: vec3f, wraps: bool) -> f32 {
    if !wraps {
        return filtered_in(texels, place);
    }
    let x = fract(place.x);
    let own = filtered_in(texels, vec3f(x, place.yz));
    let past_centre = 0.5 - min(x, 1.0 - x) * f32(textureDimensions(texels).x);
    if past_centre > 0.0 {
        return mix(own, filtered_in(texels, vec3f(1.0 - x, place.yz)), past_centre);
    }
    return own;
}

// The texture coordinate that lies a share of the way from the first of some texels to the last.
fn between_centres(share: f32, count: f32) -> f32 {
    return (share * (count - 1.0) + 0.5) / count;
}

fn in_table(table: texture_3d<f32>, shares: vec2f) -> f32 {
    let size = vec2f(textureDimensions(table).xy);
    return filtered_in(table, vec3f(between_centres(shares.x, size.x), between_centres(shares.y, size.y), 0.5));
}

// `span` has the table's first value, and the reciprocal of the change to its last.
fn listed(table: texture_3d<f32>, span: vec2f, value: f32) -> f32 {
    return in_table(table, vec2f((value - span.x) * span.y, 0.0));
}

// The texture coordinate along an axis of `count` uneven steps, from the one that even steps would give.
fn uneven(table: texture_3d<f32>, even: f32, count: f32) -> f32 {
    return select(saturate(between_centres(in_table(table, vec2f(even, 0.0)), count)), even, abs(even - 0.5) > 0.5);
}

// On a regular grid, which reaches half a slice past its outer ones.
fn even_level(texels: texture_3d<f32>, z: f32) -> f32 {
    let count = f32(textureDimensions(texels).z);
    return saturate((z * count - 0.5) / (count - 1.0));
}

fn log_pressure(texels: texture_3d<f32>, held: Pressures, column: vec2f, z: f32) -> f32 {
    let value = texel_at(texels, vec3f(column, z), held.wraps) * held.line.x + held.line.y;
    return select(log(value), value, held.is_logarithm);
}

// The table runs over the root of the height above the ground, so that it is finest where the levels are.
fn hybrid(table: texture_3d<f32>, span: vec2f, log_surface: f32, log_here: f32) -> f32 {
    let height = log_surface - log_here;
    let level = in_table(table, vec2f(sqrt(max(height, 0.0) * span.y), (log_surface - LOWEST_SURFACE) / SURFACE_SPAN));
    // Leaves the levels below the ground, and is missing where the surface pressure is.
    return level + sign(level - 0.5) * 0.5 * (abs(height) - height);
}

// The level at which a field of pressures has `place.z`. Each turn reads the two slices about the guess and
// aims along their slope, never outside the slices that are left, so it ends as surely as a bisection.
fn searched(texels: texture_3d<f32>, held: Pressures, place: vec3f, guess: f32) -> f32 {
    let count = f32(textureDimensions(texels).z);
    var left = vec2f(0.0, count - 2.0);
    var aim = guess * (count - 1.0);
    while left.x <= left.y {
        let slice = min(max(floor(aim), left.x), left.y);
        let first = log_pressure(texels, held, place.xy, (slice + 0.5) / count);
        let share = (place.z - first) / (log_pressure(texels, held, place.xy, (slice + 1.5) / count) - first);
        aim = slice + share;
        left = select(select(vec2f(1.0, 0.0), vec2f(slice + 1.0, left.y), share > 1.0), vec2f(left.x, slice - 1.0), share < 0.0);
    }
    return aim / (count - 1.0);
}

// The table has the levels of the middle column. `memo` spares the next field on this grid the search.
fn auxiliary(texels: texture_3d<f32>, held: Pressures, table: texture_3d<f32>, span: vec2f, place: vec3f, memo: ptr<private, vec4f>) -> f32 {
    if any((*memo).xyz != place) {
        *memo = vec4f(place, searched(texels, held, place, listed(table, span, place.z)));
    }
    return (*memo).w;
}

// Two of the four slices that `fill_chart.wgsl` makes.
fn charted(chart: texture_3d<f32>, column: vec2f, first: f32) -> vec2f {
    let size = vec2f(textureDimensions(chart).xy);
    let place = (column * (size - 1.0) + 0.5) / size;
    return vec2f(filtered_in(chart, vec3f(place, (first + 0.5) / 4.0)), filtered_in(chart, vec3f(place, (first + 1.5) / 4.0)));
}
