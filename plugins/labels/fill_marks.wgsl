// Marks each block in which a sample can meet a visible label. The ANATOMY has made its marks before.
#import voxbench::fill::{is_filled, texel_of}
#import voxbench::fill_distances::mark
#import voxbench::skipping::BLOCK
#import labels::placement::placement

// In voxels of the skipped grid. A jump may end a quarter of one beyond a block, and the rest is for rounding.
const MARGIN: f32 = 0.45;

@group(0) @binding(auto) var numbers: texture_3d<u32>;
// A bit per label number.
@group(0) @binding(auto) var<storage> shown: array<u32>;

fn has_label(block: vec3i) -> bool {
    let to_labels = placement.to_labels;
    let center = to_labels * vec4f((vec3f(block) + 0.5) * BLOCK / placement.skip_dims, 1.0);
    let spread = mat3x3f(abs(to_labels[0]), abs(to_labels[1]), abs(to_labels[2]));
    let reach = spread * ((0.5 * BLOCK + MARGIN) / placement.skip_dims);
    let low = max(vec3i(floor(center - reach)), vec3i(0));
    let high = min(vec3i(ceil(center + reach)), vec3i(placement.last));
    let last_word = arrayLength(&shown) - 1u;
    var found = false;
    for (var z = low.z; z <= high.z && !found; z++) {
        for (var y = low.y; y <= high.y; y++) {
            for (var x = low.x; x <= high.x; x++) {
                let label = textureLoad(numbers, vec3i(x, y, z), 0).r;
                found |= ((shown[min(label / 32u, last_word)] >> (label % 32u)) & 1u) != 0u;
            }
        }
    }
    return found;
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let block = texel_of(invocation);
    if !is_filled(block) {
        return;
    }
#ifdef ANATOMY
    if has_label(block) {
        mark(block, true);
    }
#else
    mark(block, has_label(block));
#endif
}
