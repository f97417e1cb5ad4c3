// A field's value at a position in the box. `program.rs` writes the functions of `params` that this builds on:
// `across` gives the place among the columns and the logarithm of pressure, `level` the level at such a place,
// and `stored` the value at a texture coordinate. `follows_ground` says whether columns differ in their levels.
#import atmosphere::grids::between_centres
#import params::{across, follows_ground, level, size_of, stored, wraps}
#import voxbench::volume::is_nan

// Rounding must not drop a point on a face.
const REACH: f32 = 0.50001;

struct Value {
    // Outside the grid, that of the nearest point in it.
    value: f32,
    inside: bool,
}

fn along_levels(index: u32, place: vec3f) -> Value {
    let share = level(index, place);
    let value = stored(index, vec3f(place.xy, between_centres(saturate(share), size_of(index).z)));
    return Value(value, !is_nan(share) && abs(share - 0.5) < REACH);
}

// A column with no weight cannot spoil the result.
fn blended(a: Value, b: Value, share: f32) -> Value {
    return Value(select(mix(a.value, b.value, share), a.value, share == 0.0), a.inside && (b.inside || share == 0.0));
}

// Each of the four columns around the place at its pressure.
fn by_columns(index: u32, place: vec3f) -> Value {
    let size = size_of(index).xy;
    let t = fract(place.xy * size - 0.5);
    let low = (floor(place.xy * size - 0.5) + 0.5) / size;
    let high = low + 1.0 / size;
    let near = blended(along_levels(index, vec3f(low, place.z)), along_levels(index, vec3f(high.x, low.y, place.z)), t.x);
    let far = blended(along_levels(index, vec3f(low.x, high.y, place.z)), along_levels(index, vec3f(high, place.z)), t.x);
    return blended(near, far, t.y);
}

fn interpolated(index: u32, place: vec3f) -> Value {
#ifdef BY_COLUMNS
    if follows_ground(index) {
        return by_columns(index, place);
    }
#endif
    return along_levels(index, place);
}

fn field_at(index: u32, position: vec3f) -> Value {
    let place = across(index, position);
    let found = interpolated(index, place);
    let on_map = (wraps(index) || abs(place.x - 0.5) < REACH) && abs(place.y - 0.5) < REACH;
    return Value(found.value, found.inside && on_map && !is_nan(found.value));
}
