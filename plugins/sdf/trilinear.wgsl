// Interpolation in the shader. A sampler rounds its weights, and not every device has one for floats.

fn texel(texture: texture_3d<f32>, x: u32, y: u32, z: u32) -> f32 {
    return textureLoad(texture, vec3u(x, y, z), 0).r;
}

fn trilinear(texture: texture_3d<f32>, low: vec3u, high: vec3u, share: vec3f) -> f32 {
    let left = vec4f(
        texel(texture, low.x, low.y, low.z),
        texel(texture, low.x, low.y, high.z),
        texel(texture, low.x, high.y, low.z),
        texel(texture, low.x, high.y, high.z),
    );
    let right = vec4f(
        texel(texture, high.x, low.y, low.z),
        texel(texture, high.x, low.y, high.z),
        texel(texture, high.x, high.y, low.z),
        texel(texture, high.x, high.y, high.z),
    );
    let along_x = mix(left, right, share.x);
    let along_y = mix(along_x.xy, along_x.zw, share.y);
    return mix(along_y.x, along_y.y, share.z);
}
