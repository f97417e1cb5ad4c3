// A frame as tiles of 8 x 8 pixels, in groups of 8 x 4 tiles. One tile of each group is its probe:
// those can be drawn first, and are counted apart, to forecast the rest.
#import voxbench::frame::frame
#import voxbench::work::work
#ifdef INSPECTED
#import voxbench::inspect::statistics
#endif

struct Batch {
    // The pixels that this device draws. None at all makes a driver finish compiling outside the timing.
    start: vec2u,
    end: vec2u,
    first_group: u32,
    // 0 starts with each group's probe, 1 leaves it out.
    first_tile: u32,
    // Packed RGBA; alpha is its strength.
    tint: u32,
}

struct Counts {
    cut_short: atomic<u32>,
    // Per group, for its probe and then for its other tiles: samples, shaded, skips, longest rays.
    groups: array<atomic<u32>>,
}

struct Invocation {
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

@group(0) @binding(auto) var<uniform> batch: Batch;
// Per group: its column, its row and its probe tile, in 10 bits each.
@group(0) @binding(auto) var<storage> groups: array<u32>;
@group(0) @binding(auto) var<storage, read_write> counts: Counts;
@group(0) @binding(auto) var color_out: texture_storage_2d<rgba32float, write>;
@group(0) @binding(auto) var depth_out: texture_storage_2d<r32float, write>;

var<workgroup> tile_counts: array<atomic<u32>, 4>;

fn z_order(n: u32) -> vec2u {
    let bits = vec2u(n, n >> 1u);
    return (bits & vec2u(1u)) | ((bits >> vec2u(1u)) & vec2u(2u)) | ((bits >> vec2u(2u)) & vec2u(4u));
}

// As measured: a GPU does best with rows, and a software driver's 8 lanes with a block 2 wide and 4 high.
fn place_in_tile(lane: u32) -> vec2u {
#ifdef SOFTWARE
    return z_order(lane).yx;
#else
    return vec2u(lane & 7u, lane >> 3u);
#endif
}

// A software driver gives each thread one run of workgroups, which then takes its share of every group.
fn tile_and_group(at: Invocation) -> vec2u {
#ifdef SOFTWARE
    return at.workgroup.yx;
#else
    return at.workgroup.xy;
#endif
}

fn pixel_of(at: Invocation) -> vec2u {
    let group = groups[batch.first_group + tile_and_group(at).y];
    let tile = ((group >> 20u) + batch.first_tile + tile_and_group(at).x) & 31u;
    return vec2u(group & 1023u, (group >> 10u) & 1023u) * vec2u(64u, 32u) + z_order(tile) * 8u + place_in_tile(at.lane);
}

fn is_drawn(pixel: vec2u) -> bool {
    return all(pixel >= batch.start) && all(pixel < batch.end);
}

// `color` is premultiplied, and `distance` is in scene units along the ray.
fn store(pixel: vec2u, color: vec4f, distance: f32) {
#ifdef INSPECTED
    textureStore(color_out, pixel, statistics(color));
#else
    let tint = unpack4x8unorm(batch.tint);
    textureStore(color_out, pixel, color + tint.a * (vec4f(tint.rgb, 1.0) - color));
#endif
    textureStore(depth_out, pixel, vec4f(distance / frame.scene_per_world));
}

// Adds up the tile's work. Every lane must call it.
fn report_work(at: Invocation) {
    if work.samples + work.skips > 0u {
        atomicAdd(&tile_counts[0], work.samples);
        atomicAdd(&tile_counts[1], work.shaded);
        atomicAdd(&tile_counts[2], work.skips);
        atomicMax(&tile_counts[3], work.samples + work.shaded + 2u * work.skips);
    }
    if work.cut_short {
        atomicStore(&counts.cut_short, 1u);
    }
    workgroupBarrier();
    if at.lane < 4u {
        let part = min(batch.first_tile + tile_and_group(at).x, 1u);
        let slot = ((batch.first_group + tile_and_group(at).y) * 2u + part) * 4u + at.lane;
        atomicAdd(&counts.groups[slot], atomicLoad(&tile_counts[at.lane]));
    }
}
