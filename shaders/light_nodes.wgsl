// The lights, and the grid of the light volume, whose outer texels lie on the faces of the box.
#import voxbench::sampling::{clamped, linear}

struct Light {
    // In scene space: a position with w = 1, or the direction towards the light with w = 0.
    place: vec4f,
    color: vec3f,
}

struct Lights {
    unit_to_scene: mat4x3f,
    // Per axis, one fewer than the texels.
    cells: vec3f,
    // Unused ones are black.
    each: array<Light, 4>,
}

@group(0) @binding(auto) var<uniform> lights: Lights;

// Interpolates a texture with the light volume's texels at a position in unit space.
fn at_nodes(nodes: texture_3d<f32>, position: vec3f) -> vec4f {
#ifdef WRAPS_IN_X
    let within = vec3f(fract(position.x), position.yz);
#else
    let within = position;
#endif
    return textureSampleLevel(nodes, linear, clamped((within * lights.cells + 0.5) / (lights.cells + 1.0)), 0.0);
}

// In scene space. For a point light it reaches the light.
fn towards(light: Light, position: vec3f) -> vec3f {
    return light.place.xyz - light.place.w * (lights.unit_to_scene * vec4f(position, 1.0));
}
