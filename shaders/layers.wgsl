// Several volumes at one place. `index` counts layers; pass a constant, so that only that layer's code remains.
// Positions are in the unit space of the viewport's box. `src/gpu/uniforms.rs` writes `layers`.
#import voxbench::sampling::{filtered_in, voxels}
#import voxbench::transfer::{extinction_of, looked_up}
#import voxbench::volume::{volume, is_missing}

struct Layer {
    // To the unit space of its own box.
    to_own: mat4x3f,
    // The size of its voxels.
    voxel: vec3f,
    // How many opacity units a scene unit is long.
    units: f32,
    // The colour and value of its isosurface, if it is one.
    color: vec3f,
    iso: f32,
    value_scale: f32,
    value_offset: f32,
    // The width of the range of its values.
    spread: f32,
}

struct Reading {
    // In physical units. Outside the layer's box, the nearest one.
    value: f32,
    // False outside the layer's box, and where values are missing.
    found: bool,
}

@group(0) @binding(auto) var<uniform> layers: array<Layer, #{LAYERS}>;
// The first layer's is `voxels`.
@group(0) @binding(auto) var voxels_b: texture_3d<f32>;
@group(0) @binding(auto) var voxels_c: texture_3d<f32>;
@group(0) @binding(auto) var voxels_d: texture_3d<f32>;
@group(0) @binding(auto) var voxels_e: texture_3d<f32>;
@group(0) @binding(auto) var voxels_f: texture_3d<f32>;

// SURFACE_LAYERS has a bit for each.
fn is_surface(index: u32) -> bool {
    return ((u32(#{SURFACE_LAYERS}) >> index) & 1u) == 1u;
}

fn is_medium(index: u32) -> bool {
    return index < u32(#{LAYERS}) && !is_surface(index);
}

fn layer_of(index: u32) -> Layer {
    return layers[min(index, u32(#{LAYERS}) - 1u)];
}

fn texel_in(index: u32, own: vec3f) -> f32 {
    switch index {
#if LAYERS > 1
        case 1u { return filtered_in(voxels_b, own); }
#endif
#if LAYERS > 2
        case 2u { return filtered_in(voxels_c, own); }
#endif
#if LAYERS > 3
        case 3u { return filtered_in(voxels_d, own); }
#endif
#if LAYERS > 4
        case 4u { return filtered_in(voxels_e, own); }
#endif
#if LAYERS > 5
        case 5u { return filtered_in(voxels_f, own); }
#endif
        default { return filtered_in(voxels, own); }
    }
}

// A layer's value at a position in its own unit space.
fn read_own(index: u32, own: vec3f) -> Reading {
    let value = texel_in(index, own) * layer_of(index).value_scale + layer_of(index).value_offset;
    return Reading(value, !is_missing(value));
}

// A layer's value. Override it for a grid that is not regular.
virtual fn reading(index: u32, position: vec3f) -> Reading {
    let own = layer_of(index).to_own * vec4f(position, 1.0);
    let read = read_own(index, own);
    // Rounding must not drop a point on a face.
    return Reading(read.value, read.found && all(abs(own - 0.5) < vec3f(0.50001)));
}

// The size of a layer's voxels, over which its gradient is taken.
virtual fn voxel_size(index: u32) -> vec3f {
    return layer_of(index).voxel;
}

// The colour of a value that was read at a position, and its extinction per unit of length.
virtual fn optics(index: u32, position: vec3f, value: f32) -> vec4f {
    let material = looked_up(index, value);
    return vec4f(material.rgb, extinction_of(material.a) * layer_of(index).units);
}

// How many of those units a scene unit is long, along a direction in scene space.
virtual fn length_along(position: vec3f, direction: vec3f) -> f32 {
    return 1.0;
}

// The difference across a position, one-sided where a side is not found.
fn rise_across(index: u32, position: vec3f, value: f32, offset: vec3f) -> f32 {
    let low = reading(index, position - offset);
    let high = reading(index, position + offset);
    let rise = select(value, high.value, high.found) - select(value, low.value, low.found);
    return rise * select(1.0, 0.5, low.found && high.found);
}

// In physical units per scene unit, where `value` was read.
fn layer_gradient(index: u32, position: vec3f, value: f32) -> vec3f {
    let voxel = voxel_size(index);
    let rise = vec3f(
        rise_across(index, position, value, vec3f(voxel.x, 0.0, 0.0)),
        rise_across(index, position, value, vec3f(0.0, voxel.y, 0.0)),
        rise_across(index, position, value, vec3f(0.0, 0.0, voxel.z)),
    );
    return volume.gradient_to_scene * (rise / (voxel * volume.dims));
}
