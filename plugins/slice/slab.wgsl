// Full-resolution voxels from the front slab. shear.rs is the other half.

struct State {
    // Of the full grid.
    dims: vec3u,
    // The axis of the columns.
    axis: u32,
    // Where a column's run starts, in 16.16 fixed point that may wrap. The slope along `axis` is 0.
    slope: vec3u,
    start: u32,
    // Take a voxel to the number of its column.
    strides: vec3u,
    front: u32,
    thickness: u32,
}

struct Refined {
    texel: f32,
    is_held: bool,
}

@group(0) @binding(auto) var<uniform> state: State;
@group(0) @binding(auto) var slab_a: texture_3d<f32>;
@group(0) @binding(auto) var slab_b: texture_3d<f32>;

fn slab_voxel(voxel: vec3u) -> Refined {
    let in_run = (voxel[state.axis] - ((dot(state.slope, voxel) + state.start) >> 16u)) & 0xffffu;
    if in_run >= state.thickness {
        return Refined(0.0, false);
    }
    let columns = state.dims[(state.axis + 1u) % 3u] * state.dims[(state.axis + 2u) % 3u];
    let number = in_run * columns + dot(state.strides, voxel);
    let edge = textureDimensions(slab_a).x;
    let at = vec3u(number % edge, number / edge % edge, number / edge / edge);
    return Refined(select(textureLoad(slab_a, at, 0).r, textureLoad(slab_b, at, 0).r, state.front == 1u), true);
}

// The texel at a position in unit space, if the slab holds every voxel that it is made from.
fn from_slab(position: vec3f) -> Refined {
    let center = clamp(position * vec3f(state.dims) - 0.5, vec3f(0.0), vec3f(state.dims - 1u));
#ifdef INTERPOLATE
    var sum = Refined(0.0, true);
    for (var corner = 0u; corner < 8u; corner++) {
        let is_high = (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u(0u);
        let weights = select(1.0 - fract(center), fract(center), is_high);
        let one = slab_voxel(vec3u(select(center, ceil(center), is_high)));
        sum = Refined(sum.texel + weights.x * weights.y * weights.z * one.texel, sum.is_held && one.is_held);
    }
    return sum;
#else
    return slab_voxel(vec3u(center + 0.5));
#endif
}
