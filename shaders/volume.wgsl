// Where the volume lies, and what its texels mean.
// Unit space runs from 0 to 1 across the volume's box.

struct Volume {
    scene_to_unit: mat4x3f,
    // Takes a change per voxel along each grid axis to a gradient in scene space.
    gradient_to_scene: mat3x3f,
    // Of the grid that is sampled, which may be a reduced one.
    dims: vec3f,
    value_scale: f32,
    value_offset: f32,
    // The range of the physical values.
    low: f32,
    high: f32,
    // Takes a difference of texels to a share of that range.
    contrast: f32,
}

@group(0) @binding(auto) var<uniform> volume: Volume;

fn physical(texel: f32) -> f32 {
    return texel * volume.value_scale + volume.value_offset;
}

// By its bits, since compilers may assume that floats are never NaN.
fn is_nan(value: f32) -> bool {
    return (bitcast<u32>(value) & 0x7fffffffu) >= 0x7f800000u;
}

fn is_missing(value: f32) -> bool {
#ifdef FLOAT_VOXELS
    return is_nan(value);
#else
    return false;
#endif
}
