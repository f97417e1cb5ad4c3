// The picture in 8 bits for the window, which is a quarter of the bytes to copy.

@group(0) @binding(auto) var picture: texture_2d<f32>;
@group(0) @binding(auto) var output: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) at: vec3u) {
    if all(at.xy < textureDimensions(output)) {
        let color = textureLoad(picture, at.xy, 0);
        textureStore(output, at.xy, vec4f(min(color.rgb, color.aaa), color.a));
    }
}
