// Sphere tracing: each solid alone, over the stretch of the ray in its box.
#import params::params
#import sdf::fields::{detail, fields, is_solid, solid}
#import voxbench::frame::frame
#import voxbench::ray::{Ray, nonzero}
#import voxbench::work::work
#ifdef INSPECTED
#import voxbench::inspect::{note_sample, notes}
#endif

// The shortest step, in cells: half of the tenth of a cell within which a ray counts as at the surface.
const STEP_FLOOR: f32 = 0.05;
const BISECTIONS: i32 = 12;
const MISSED: f32 = -1.0;

struct Hit {
    // From where the ray enters the scene; negative if it hits nothing.
    along: f32,
    field: u32,
}

// Distances are counted from here, since a far camera would leave them few digits.
fn entry_of(ray: Ray) -> vec3f {
    return ray.origin + ray.near * ray.direction;
}

// The first change of sign from `start` to `end`. A ray that starts inside hits at once, unless the camera is there.
fn crossing(field: u32, ray: Ray, start: f32, end: f32) -> f32 {
    var along = start;
    var side = 1.0;
    // The last sample on the near side and the first on the far side, each as its place and distance.
    var before = vec2f(start, 0.0);
    var after = vec2f(end, 0.0);
    var bisections = 0;
    for (var step = 0; step <= params.max_steps + BISECTIONS; step++) {
        let point = entry_of(ray) + along * ray.direction;
        var distance = side * solid(field, point, 1.0).distance;
#ifdef INSPECTED
        notes.near = ray.near;
        note_sample(along / frame.step, abs(distance) / frame.step, side * distance / frame.scene_per_world, 0.0);
#endif
        if step == 0 && distance < 0.0 {
            if ray.near + start > 0.0 {
                return start;
            }
            side = -1.0;
            distance = -distance;
        }
        if distance < 0.0 {
            after = vec2f(along, distance);
        } else {
            before = vec2f(along, distance);
        }
        var shortest = STEP_FLOOR * detail(field, point, ray.near + along);
        if after.y < 0.0 {
            if after.x - before.x <= 2.0 * shortest || bisections == BISECTIONS {
                return mix(before.x, after.x, before.y / (before.y - after.y));
            }
            bisections++;
            along = 0.5 * (before.x + after.x);
        } else if along >= end {
            return MISSED;
        } else {
            // A ray that grazes a surface would run out of steps, so the second half is long enough to arrive.
            if 2 * step >= params.max_steps {
                shortest = max(shortest, (end - along) / f32(max(params.max_steps - 1 - step, 1)));
            }
            along = min(along + max(params.relaxation * distance, shortest), end);
        }
    }
    return MISSED;
}

fn nearest_hit(ray: Ray) -> Hit {
    var hit = Hit(MISSED, 0u);
    var end = ray.far - ray.near;
    let per_length = 1.0 / nonzero(ray.direction);
    for (var field = 0u; field < fields.count; field++) {
        let middle = (fields.each[field].center - entry_of(ray)) * per_length;
        let half_way = fields.each[field].half_size * abs(per_length);
        let enters = middle - half_way;
        let leaves = middle + half_way;
        let first = max(max(enters.x, enters.y), max(enters.z, 0.0));
        let last = min(min(leaves.x, leaves.y), min(leaves.z, end));
        work.skips += 1u;
        if first < last && is_solid(field) {
            let along = crossing(field, ray, first, last);
            if along >= 0.0 {
                hit = Hit(along, field);
                end = along;
            }
        }
    }
    return hit;
}
