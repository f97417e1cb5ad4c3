// The floor of the box, with its graticule and the shadows that fall on it.
#import voxbench::frame::frame
#import voxbench::light::illuminated
#import voxbench::ray::{Ray, nonzero, unit_position}
#import voxbench::volume::volume
#import params::params
#ifdef WEATHER
#import atmosphere::axes::legend
#import params::on_globe

// Where the ray through a point of the picture meets the floor's plane, in steps of the graticule.
fn graticule_at(point: vec2f) -> vec2f {
    let origin = volume.scene_to_unit * vec4f(frame.ray_origin * vec3f(point, 1.0), 1.0);
    let direction = nonzero(volume.scene_to_unit * vec4f(frame.ray_direction * vec3f(point, 1.0), 0.0));
    return on_globe(origin - origin.z / direction.z * direction) / legend.spacing;
}

// How much of a pixel the lines cover.
fn graticule(point: vec2f) -> f32 {
    let here = graticule_at(point);
    let right = graticule_at(point + vec2f(1.0, 0.0)) - here;
    let below = graticule_at(point + vec2f(0.0, 1.0)) - here;
    let pixels = abs(here - round(here)) / sqrt(right * right + below * below + 1e-20);
    return select(0.0, saturate(1.0 - min(pixels.x, pixels.y)), legend.spacing > 0.0);
}
#endif

// Premultiplied. It is seen only from above, and only where nothing has cut the ray short of it.
fn ground_behind(ray: Ray, point: vec2f) -> vec4f {
    let end = unit_position(ray, ray.steps);
    if ray.stride.z >= 0.0 || end.z > 1e-4 {
        return vec4f(0.0);
    }
    var color = params.ground_color;
#ifdef WEATHER
    color = mix(color, vec3f(1.0), 0.35 * graticule(point));
#endif
#ifdef LIGHTS
    color = illuminated(color, end);
#endif
    return vec4f(color, 1.0);
}
