// The fields that are shown, and the solids that are left of them after cutting. All is in scene space.
#import voxbench::frame::frame
#import voxbench::work::work
#ifdef BAKED
#import sdf::baked::{baked_cell, baked_distance}
#else
#import params::evaluate
#endif

struct Field {
    center: vec3f,
    // Its stretch of `members`: itself, then the fields that cut it. One that subtracts has none.
    first_member: u32,
    half_size: vec3f,
    end_of_members: u32,
    color: vec3f,
    kind: u32,
    first_number: u32,
}

struct Fields {
    count: u32,
    each: array<Field>,
}

struct Solid {
    distance: f32,
    // The field whose surface that is.
    owner: u32,
}

@group(0) @binding(auto) var<storage> fields: Fields;
@group(0) @binding(auto) var<storage> members: array<u32>;

fn is_solid(field: u32) -> bool {
    return fields.each[field].end_of_members > fields.each[field].first_member;
}

// How far a point is from a field's box.
fn gap(field: u32, point: vec3f) -> f32 {
    return length(max(abs(point - fields.each[field].center) - fields.each[field].half_size, vec3f(0.0)));
}

fn within(field: u32, point: vec3f) -> vec3f {
    return (point - fields.each[field].center) / frame.scene_per_world;
}

// The finest detail that is looked for at a point, which lies `along` a ray: a cell, or else a pixel.
fn detail(field: u32, point: vec3f, along: f32) -> f32 {
#ifdef BAKED
    let size = baked_cell(field, within(field, point)) * frame.scene_per_world;
#else
    let size = length(frame.ray_origin[1]) + along * length(frame.ray_direction[1]);
#endif
    // Less would be lost in the rounding of positions.
    return max(size, 1e-5 * f32(#{SCENE_EDGE}));
}

fn distance_of(field: u32, point: vec3f, swell: f32) -> f32 {
    work.samples += 1u;
#ifdef BAKED
    let distance = baked_distance(field, within(field, point), swell);
#else
    let distance = evaluate(fields.each[field].kind, fields.each[field].first_number, within(field, point));
#endif
    return distance * frame.scene_per_world;
}

// A field less those that cut it. With a `swell` of 1, coarse data errs towards the solid.
fn solid(field: u32, point: vec3f, swell: f32) -> Solid {
    var found = Solid(-3e38, field);
    for (var member = fields.each[field].first_member; member < fields.each[field].end_of_members; member++) {
        let other = members[member];
        let side = select(-1.0, 1.0, other == field);
        if gap(other, point) <= max(-found.distance, 0.0) {
            let distance = side * distance_of(other, point, side * swell);
            if distance > found.distance {
                found = Solid(distance, other);
            }
        }
    }
    return found;
}
