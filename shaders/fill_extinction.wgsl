// The first set of a light volume: the extinction of all layers at each texel.
// A type that overrides the hooks of `voxbench::layers` calls `store_extinction` from a shader of its own.
#import voxbench::fill::{is_filled, texel_of}
#import voxbench::layers::{is_medium, is_surface, layer_gradient, layer_of, length_along, optics, reading}
#import voxbench::transfer::{gradient_factor, thinned}
#import voxbench::volume::volume

// The optical depth across a texel that a surface passes through.
const OPAQUE: f32 = 8.0;

#ifdef NARROW_NODES
@group(0) @binding(auto) var output: texture_storage_3d<r32float, write>;
#else
@group(0) @binding(auto) var output: texture_storage_3d<rgba16float, write>;
#endif
// Scene units per world unit.
@group(0) @binding(auto) var<storage> data: f32;

// The extinction that stops light between two neighbours of a position, if a surface lies between them.
fn barrier_across(index: u32, position: vec3f, cell: vec3f) -> f32 {
    let low = reading(index, position - 0.75 * cell);
    let high = reading(index, position + 0.75 * cell);
    let iso = layer_of(index).iso;
    let gradient = normalize(volume.gradient_to_scene * cell);
    let thickness = length(cell) / length(volume.scene_to_unit * vec4f(gradient, 0.0)) * length_along(position, gradient);
    return select(0.0, OPAQUE / thickness, low.found && high.found && (low.value >= iso) != (high.value >= iso));
}

fn extinction_in(index: u32, position: vec3f, cell: vec3f) -> f32 {
    if is_surface(index) {
        let across = vec3f(
            barrier_across(index, position, vec3f(cell.x, 0.0, 0.0)),
            barrier_across(index, position, vec3f(0.0, cell.y, 0.0)),
            barrier_across(index, position, vec3f(0.0, 0.0, cell.z)),
        );
        return max(max(across.x, across.y), across.z);
    } else if is_medium(index) {
        let read = reading(index, position);
        var extinction = optics(index, position, read.value).a;
#ifdef GRADIENT_OPACITY
        let factor = gradient_factor(index, length(layer_gradient(index, position, read.value)) * data);
        extinction = thinned(extinction, factor, layer_of(index).units);
#endif
        return select(0.0, extinction, read.found);
    }
    return 0.0;
}

fn store_extinction(invocation: vec3u) {
    let texel = texel_of(invocation);
    if is_filled(texel) {
        let cell = 1.0 / (vec3f(textureDimensions(output)) - 1.0);
        let p = vec3f(texel) * cell;
        var sum = extinction_in(0u, p, cell);
#if LAYERS > 1
        sum += extinction_in(1u, p, cell);
#endif
#if LAYERS > 2
        sum += extinction_in(2u, p, cell);
#endif
#if LAYERS > 3
        sum += extinction_in(3u, p, cell);
#endif
#if LAYERS > 4
        sum += extinction_in(4u, p, cell);
#endif
#if LAYERS > 5
        sum += extinction_in(5u, p, cell);
#endif
        textureStore(output, texel, vec4f(min(sum, 6e4)));
    }
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    store_extinction(invocation);
}
