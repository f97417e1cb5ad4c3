// Values and gradients at a position in unit space.
#import voxbench::volume::{volume, is_missing}

@group(0) @binding(auto) var voxels: texture_3d<f32>;
@group(0) @binding(auto) var gradients: texture_3d<f32>;
@group(0) @binding(auto) var linear: sampler;

// Stored gradients of wide voxels are scaled by this, which keeps small ones clear of f16's floor.
const GRADIENT_GAIN: f32 = 1024.0;

// Where a position lies in `voxels` and `gradients`. Override it to keep the volume in parts.
virtual fn located(position: vec3f) -> vec3f {
    return position;
}

// How many voxels of the grid lie along the edge of one that is sampled here.
virtual fn voxel_span() -> f32 {
    return 1.0;
}

// On a software driver `linear` mirrors along z, so a position beyond the faces must be brought back.
fn clamped(position: vec3f) -> vec3f {
#ifdef SOFTWARE
    return vec3f(position.xy, saturate(position.z));
#else
    return position;
#endif
}

fn nearest_texel(position: vec3f) -> f32 {
    return textureLoad(voxels, vec3i(clamp(position * volume.dims, vec3f(0.0), volume.dims - 1.0)), 0).r;
}

fn row_between(texels: texture_3d<f32>, low: vec3i, high_x: i32, share: f32) -> f32 {
    return mix(textureLoad(texels, low, 0).r, textureLoad(texels, vec3i(high_x, low.yz), 0).r, share);
}

// Trilinear interpolation in a texture of voxels.
fn filtered_in(texels: texture_3d<f32>, position: vec3f) -> f32 {
#ifdef FILTER_IN_SHADER
    let last = vec3f(textureDimensions(texels)) - 1.0;
    let center = clamp(position * (last + 1.0) - 0.5, vec3f(0.0), last);
    let low = vec3i(center);
    let high = vec3i(ceil(center));
    let t = fract(center);
    let front = mix(row_between(texels, low, high.x, t.x), row_between(texels, vec3i(low.x, high.y, low.z), high.x, t.x), t.y);
    let back = mix(row_between(texels, vec3i(low.xy, high.z), high.x, t.x), row_between(texels, vec3i(low.x, high.yz), high.x, t.x), t.y);
    return mix(front, back, t.z);
#else
    return textureSampleLevel(texels, linear, clamped(position), 0.0).r;
#endif
}

fn cubic_row(low: vec3f, high_x: f32, share: f32) -> f32 {
    return mix(filtered_in(voxels, low), filtered_in(voxels, vec3f(high_x, low.yz)), share);
}

// A cubic B-spline from eight trilinear fetches, each placed between two voxels by their weights (Sigg and Hadwiger).
fn cubic(position: vec3f) -> f32 {
    let dims = vec3f(textureDimensions(voxels));
    let cell = floor(position * dims - 0.5);
    let t = position * dims - 0.5 - cell;
    let s = 1.0 - t;
    let inner_low = 2.0 / 3.0 - 0.5 * t * t * (2.0 - t);
    let outer_high = t * t * t / 6.0;
    let share = 1.0 - inner_low - s * s * s / 6.0;
    let low = (cell - 0.5 + inner_low / (1.0 - share)) / dims;
    let high = (cell + 1.5 + outer_high / share) / dims;
    let front = mix(cubic_row(low, high.x, share.x), cubic_row(vec3f(low.x, high.y, low.z), high.x, share.x), share.y);
    let back = mix(cubic_row(vec3f(low.xy, high.z), high.x, share.x), cubic_row(vec3f(low.x, high.yz), high.x, share.x), share.y);
    return mix(front, back, share.z);
}

fn filtered(position: vec3f) -> f32 {
#ifdef TRICUBIC
    return cubic(position);
#else
    return filtered_in(voxels, position);
#endif
}

// The interpolated texel. Override it to keep the voxels in another structure.
virtual fn texel(position: vec3f) -> f32 {
    return filtered(located(position));
}

// The texel in w. In xyz, whatever else the same fetch says: by default, of the gradient.
virtual fn fetch(position: vec3f) -> vec4f {
#ifdef PACKED_GRADIENTS
    return textureSampleLevel(gradients, linear, clamped(located(position)), 0.0);
#else
    return vec4f(0.0, 0.0, 0.0, texel(position));
#endif
}

// Differences that turn one-sided at the faces of the volume.
fn central_differences(p: vec3f) -> vec3f {
    let voxel = voxel_span() / volume.dims;
    let low = max(p - voxel, 0.5 * voxel);
    let high = min(p + voxel, 1.0 - 0.5 * voxel);
    let rise = vec3f(
        texel(vec3f(high.x, p.yz)) - texel(vec3f(low.x, p.yz)),
        texel(vec3f(p.x, high.y, p.z)) - texel(vec3f(p.x, low.y, p.z)),
        texel(vec3f(p.xy, high.z)) - texel(vec3f(p.xy, low.z)),
    );
    return rise / max((high - low) * volume.dims, vec3f(0.25));
}

// The gradient in scene space, in shares of the value range. `fetched` is what `fetch` gave there.
fn gradient(position: vec3f, fetched: vec3f) -> vec3f {
#ifdef PACKED_GRADIENTS
    let measured = fetched;
    let zero = 128.0 / 255.0;
    let scale = 0.5 * volume.contrast;
#else ifdef STORED_GRADIENTS
    let measured = textureSampleLevel(gradients, linear, clamped(located(position)), 0.0).xyz;
    let zero = 0.0;
    let scale = 1.0 / GRADIENT_GAIN;
#else
    let measured = central_differences(position);
    let zero = 0.0;
    let scale = volume.contrast;
#endif
    // All but `measured` is the same for every sample, so a compiler works it out once.
    let to_scene = volume.gradient_to_scene * scale;
#ifdef ALONG_AXES
    let in_scene = (measured - zero) * vec3f(to_scene[0].x, to_scene[1].y, to_scene[2].z);
#else
    let in_scene = to_scene * (measured - zero);
#endif
    return select(in_scene, vec3f(0.0), is_missing(measured.x + measured.y + measured.z));
}
