// Samples one field into its bricks of the atlas.
#import params::evaluate
#import sdf::bricks::{CELLS, EDGE, Lattice, first_texel, page_of}
#import voxbench::fill::{is_filled, texel_of}

struct Job {
    lattice: Lattice,
    pages: array<u32>,
}

@group(0) @binding(auto) var<storage> job: Job;
@group(0) @binding(auto) var output: texture_storage_3d<r32float, write>;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let texel = texel_of(invocation);
    if is_filled(texel) {
        let brick = vec3u(texel) / EDGE;
        let within = vec3u(texel) % EDGE;
        let point = job.lattice.origin + vec3f(brick * CELLS + within) * job.lattice.cell;
        let distance = evaluate(0u, #{FIRST_NUMBER}u, point);
        textureStore(output, first_texel(job.pages[page_of(job.lattice, brick)]) + within, vec4f(distance));
    }
}
