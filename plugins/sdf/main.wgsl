// The nearest solid on each ray, lit from the eye and darkened where surfaces face one another.
#import params::params
#import sdf::fields::{detail, distance_of, fields, gap, is_solid, solid}
#import sdf::trace::{Hit, entry_of, nearest_hit}
#import voxbench::frame::frame
#import voxbench::lighting::lit
#import voxbench::ray::{Ray, cast_ray}
#import voxbench::tiles::{Invocation, is_drawn, pixel_of, report_work, store}
#import voxbench::work::work

// From four samples on the corners of a tetrahedron.
fn gradient_of(field: u32, point: vec3f, offset: f32) -> vec3f {
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let across = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
        let direction = vec3f(across, across.x * across.y);
        sum += direction * distance_of(field, point + offset * direction, 0.0);
    }
    return sum / (4.0 * offset);
}

// The clip plane that a point is farthest beyond: its outward normal, and in w how far.
fn clipping(point: vec3f) -> vec4f {
    var farthest = vec4f(0.0, 0.0, 0.0, -3e38);
#ifdef CLIPPED
    for (var index = 0u; index < frame.clip_plane_count; index++) {
        let plane = -frame.clip_planes[index];
        let beyond = dot(plane, vec4f(point, 1.0));
        farthest = select(farthest, vec4f(plane.xyz, beyond), beyond > farthest.w);
    }
#endif
    return farthest;
}

// Compares the room at four heights above a surface with what there would be above a plane.
// A field that understates its distances, by `slope`, would otherwise shade itself.
fn openness(own: u32, point: vec3f, normal: vec3f, slope: f32) -> f32 {
    let reach = params.occlusion_reach * f32(#{SCENE_EDGE});
    let heights = reach * vec4f(0.15, 0.35, 0.65, 1.0);
    var room = heights;
    for (var field = 0u; field < fields.count; field++) {
        let taps = select(0u, 4u, is_solid(field) && gap(field, point) < 2.0 * reach);
        for (var tap = 0u; tap < taps; tap++) {
            let above = point + heights[tap] * normal;
            let distance = solid(field, above, 0.0).distance / select(1.0, slope, field == own);
            room[tap] = min(room[tap], max(distance, max(gap(field, above), clipping(above).w)));
        }
    }
    return 1.0 - params.occlusion * dot(1.0 - saturate(room / heights), vec4f(0.25));
}

fn shade(ray: Ray, hit: Hit) -> vec3f {
    let point = entry_of(ray) + hit.along * ray.direction;
    work.shaded += 1u;
#ifdef CLIPPED
    if hit.along == 0.0 && clipping(point).w > -0.01 {
        return lit(fields.each[hit.field].color, clipping(point).xyz, ray.direction);
    }
#endif
    // One field gives the normal, so that the rim of a cut stays sharp.
    let owner = solid(hit.field, point, 1.0).owner;
    let gradient = gradient_of(owner, point, 0.5 * detail(owner, point, ray.near + hit.along));
    let slope = max(length(gradient), 1e-20);
    let normal = gradient / select(-slope, slope, owner == hit.field);
    var color = lit(fields.each[owner].color, normal, ray.direction);
    if params.occlusion > 0.0 {
        color *= openness(hit.field, point, normal, min(slope, 1.0));
    }
    return color;
}

// A software driver that has used up its turns ends every loop after the first.
fn has_turns_left() -> bool {
    // Counts bits in a way that no compiler sees through.
    var bits = 0u;
    for (var rest = u32(params.max_steps); rest > 0u; rest >>= 1u) {
        bits++;
    }
    return bits > firstLeadingBit(u32(params.max_steps));
}

@compute @workgroup_size(64)
fn main(at: Invocation) {
    let pixel = pixel_of(at);
    if is_drawn(pixel) {
        let ray = cast_ray(pixel);
        var color = vec4f(0.0);
        var distance = 0.0;
        if ray.far > ray.near {
            let hit = nearest_hit(ray);
            if hit.along >= 0.0 {
                color = vec4f(shade(ray, hit), 1.0);
                distance = ray.near + hit.along;
            }
        }
#ifdef SOFTWARE
        work.cut_short = !has_turns_left();
#endif
        store(pixel, color, distance);
    }
    report_work(at);
}
