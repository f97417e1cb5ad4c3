// The cell whose first corner is each voxel.
#import voxbench::fill::{is_filled, texel_of}
#import labels::cells::CROWDED

@group(0) @binding(auto) var numbers: texture_3d<u32>;
@group(0) @binding(auto) var output: texture_storage_3d<rg32uint, write>;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let cell = texel_of(invocation);
    if !is_filled(cell) {
        return;
    }
    let last = vec3i(textureDimensions(numbers)) - 1;
    let first = textureLoad(numbers, cell, 0).r;
    var others = vec2u(0u);
    var corners = vec2u(0u);
    for (var corner = 1u; corner < 8u; corner++) {
        let offset = vec3i(vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u));
        let label = textureLoad(numbers, min(cell + offset, last), 0).r;
        if label == first {
            continue;
        } else if corners.x == 0u || label == others.x {
            others.x = label;
            corners.x |= 1u << corner;
        } else if corners.y == 0u || label == others.y {
            others.y = label;
            corners.y |= 1u << corner;
        } else {
            corners.x = CROWDED;
        }
    }
    let bytes = corners.x | (corners.y << 8u);
    textureStore(output, cell, vec4u(first | (others.x << 16u), others.y | (bytes << 16u), 0u, 0u));
}
