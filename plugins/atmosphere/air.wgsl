// The hooks of `voxbench::layers` for weather grids, shared by the picture and the light volume.
// The unit of length is the kilometre.
#ifdef WEATHER
#import atmosphere::clouds::{Air, scale_height, standard_kelvins}
#import atmosphere::fields::field_at
#import params::{MEASURING_LAYER, UPRIGHT, across, box_log_pressure, box_widths, extinction_at, on_globe, size_of, warmth_of}
#import voxbench::layers
#import voxbench::layers::Reading
#import voxbench::transfer::looked_up
#import voxbench::volume::{is_nan, volume}

fn air_at(layer: u32, position: vec3f) -> Air {
    let pascals = exp(box_log_pressure().x + position.z * box_log_pressure().y);
    // A field, or else -1 and the kelvins that the scene states, if any.
    let warmth = warmth_of(layer);
    var kelvins = warmth.y;
    if warmth.x >= 0.0 {
        kelvins = field_at(u32(warmth.x), position).value;
    }
    if is_nan(kelvins) || kelvins <= 0.0 {
        kelvins = standard_kelvins(pascals);
    }
    return Air(pascals, kelvins, on_globe(position).y);
}

override fn layers::reading(index: u32, position: vec3f) -> Reading {
    let found = field_at(index, position);
    return Reading(found.value, found.inside);
}

override fn layers::voxel_size(index: u32) -> vec3f {
    let spanned = abs(across(index, vec3f(1.0)) - across(index, vec3f(0.0))).xy * size_of(index).xy;
    return vec3f(min(1.0 / spanned, vec2f(0.25)), 1.0 / volume.dims.z);
}

override fn layers::optics(index: u32, position: vec3f, value: f32) -> vec4f {
    let material = looked_up(index, value);
    if material.a > 0.0 {
        return vec4f(material.rgb, extinction_at(index, value, material.a, air_at(index, position)));
    }
    return vec4f(0.0);
}

override fn layers::length_along(position: vec3f, direction: vec3f) -> f32 {
    let height = -box_log_pressure().y * scale_height(air_at(MEASURING_LAYER, position).kelvins);
    if UPRIGHT {
        return height * volume.scene_to_unit[2].z;
    }
    return length((volume.scene_to_unit * vec4f(direction, 0.0)) * vec3f(box_widths(position), height));
}
#endif

// A module's overrides apply only to a shader that calls something of it.
fn use_weather_hooks() {}
