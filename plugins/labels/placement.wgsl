// Where the label map lies in the viewport's box.

struct Placement {
    // From unit space to the label map's voxels, whose centres are whole numbers.
    to_labels: mat4x3f,
    // Its last voxel.
    last: vec3f,
    // How many of its opacity units a scene unit is long.
    units: f32,
    // The grid whose blocks are skipped, and a voxel's edge in that grid's.
    skip_dims: vec3f,
    voxel_span: f32,
    // Take a texel of `weights` to a weight.
    weight_scale: f32,
    weight_offset: f32,
}

@group(0) @binding(auto) var<uniform> placement: Placement;

fn in_labels(position: vec3f) -> vec3f {
#ifdef ANATOMY
    return placement.to_labels * vec4f(position, 1.0);
#else
    return position * (placement.last + 1.0) - 0.5;
#endif
}

// From the label map's voxels to its own unit space.
fn label_unit(voxel: vec3f) -> vec3f {
    return (voxel + 0.5) / (placement.last + 1.0);
}
