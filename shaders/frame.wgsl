// The camera and the viewport.
// Scene space is the world, centred on the volume and measured in its smallest voxel spacing.

struct Frame {
    // Each takes (pixel x, pixel y, 1) to scene space.
    ray_origin: mat3x3f,
    ray_direction: mat3x3f,
    camera_target: vec3f,
    step: f32,
    size: vec2u,
    scene_per_world: f32,
    clip_plane_count: u32,
    // A point p is kept where dot(plane.xyz, p) + plane.w >= 0.
    clip_planes: array<vec4f, 12>,
}

@group(0) @binding(auto) var<uniform> frame: Frame;
