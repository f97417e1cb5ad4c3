// The shared stored gradients of some slots, with differences that turn one-sided where the volume ends.
#import bricked::bytes::unpacked
#import voxbench::fill::{is_filled, texel_of}
#import voxbench::fill_gradients::store_gradient
#import voxbench::sampling::voxels

const EDGE: u32 = u32(#{PADDED_EDGE});

// A slot's place, and the first and the last of its texels that are real voxels.
struct Job {
    place: u32,
    first: u32,
    last: u32,
}

@group(0) @binding(auto) var<storage> jobs: array<Job>;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let point = texel_of(invocation);
    let slots = textureDimensions(voxels) / EDGE;
    let cube = vec3u(point) / EDGE;
    let number = (cube.z * slots.y + cube.y) * slots.x + cube.x;
    if is_filled(point) && number < arrayLength(&jobs) {
        let job = jobs[number];
        let corner = unpacked(job.place) * EDGE;
        store_gradient(vec3i(corner + vec3u(point) % EDGE), vec3i(corner + unpacked(job.first)), vec3i(corner + unpacked(job.last)));
    }
}
