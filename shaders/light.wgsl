// Shading by the light volume, which holds the share of each light that arrives at each place.
// Only a shader that defines LIGHTS, as their number, calls any of this.
#import voxbench::light_nodes::{at_nodes, lights, towards}
#import voxbench::lighting::reflected
#import voxbench::volume::volume
#import params::params

// A surface is looked up this many texels out, or its own blurred shadow would cover it.
const CLEARANCE: f32 = 2.0;

@group(0) @binding(auto) var light_volume: texture_3d<f32>;

// The light that arrives at a position in unit space.
fn light_at(position: vec3f) -> vec3f {
    let colors = mat4x3f(lights.each[0].color, lights.each[1].color, lights.each[2].color, lights.each[3].color);
    return colors * at_nodes(light_volume, position);
}

// The colour of matter that has no surface, such as a cloud.
fn illuminated(color: vec3f, position: vec3f) -> vec3f {
    return color * (params.ambient + params.diffuse * light_at(position));
}

fn from_light(index: u32, color: vec3f, gradient: vec3f, view: vec3f, position: vec3f, arrives: vec4f) -> vec3f {
#ifdef LIGHTS
    if index < u32(#{LIGHTS}) {
        let light = lights.each[index];
        return light.color * arrives[index] * reflected(color, gradient, view, normalize(towards(light, position)));
    }
#endif
    return vec3f(0.0);
}

// Like `lighting::lit`, under the lights.
fn lit_with_shadows(color: vec3f, gradient: vec3f, view: vec3f, position: vec3f) -> vec3f {
    let outwards = (volume.scene_to_unit * vec4f(faceForward(gradient, view, gradient), 0.0)) * lights.cells;
    let arrives = at_nodes(light_volume, position + CLEARANCE * outwards / (length(outwards) + 1e-5) / lights.cells);
    return color * params.ambient
        + from_light(0u, color, gradient, view, position, arrives) + from_light(1u, color, gradient, view, position, arrives)
        + from_light(2u, color, gradient, view, position, arrives) + from_light(3u, color, gradient, view, position, arrives);
}
