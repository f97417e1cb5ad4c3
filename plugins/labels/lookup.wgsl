// The label at a position in unit space, and how it looks there.
#import voxbench::lighting::lit
#import voxbench::sampling::{clamped, filtered_in, linear}
#import voxbench::volume::{is_missing, volume}
#import labels::cells::{CROWDED, drawn_towards, vote}
#import labels::placement::{in_labels, label_unit, placement}

// Above every label number.
const NO_LABEL: u32 = 0x10000u;
// Beside a flat face, a stored normal has a length of about 1.
const WEAK_NORMAL: f32 = 0.2;

@group(0) @binding(auto) var numbers: texture_3d<u32>;
@group(0) @binding(auto) var cell_labels: texture_3d<u32>;
@group(0) @binding(auto) var normals: texture_3d<f32>;
@group(0) @binding(auto) var weights: texture_3d<f32>;
// Per label number: its colour, and its opacity or 0 if it is hidden. The last entry is clear.
@group(0) @binding(auto) var<storage> control: array<vec4f>;

fn voxel_at(position: vec3f) -> vec3f {
    return clamp(in_labels(position), vec3f(0.0), placement.last);
}

fn nearest_label(voxel: vec3f) -> u32 {
    return textureLoad(numbers, vec3i(voxel + 0.5), 0).r;
}

fn label_at(position: vec3f) -> u32 {
    let voxel = voxel_at(position);
#ifdef CELLS
    let cell = textureLoad(cell_labels, vec3i(voxel), 0).xy;
    var label = cell.x & 0xffffu;
    if cell.y > 0xffffu {
        label = vote(cell, fract(voxel)).label;
        if cell.y >> 16u == CROWDED {
            label = nearest_label(voxel);
        }
    }
#else
    let label = nearest_label(voxel);
#endif
#ifdef ANATOMY
    return select(label, NO_LABEL, any(abs(in_labels(position) - voxel) > vec3f(0.5)));
#else
    return label;
#endif
}

fn look_of(label: u32) -> vec4f {
    return control[min(label, arrayLength(&control) - 1u)];
}

// What a label's opacity is multiplied by.
fn weight_at(position: vec3f) -> f32 {
    let texel = filtered_in(weights, label_unit(in_labels(position)));
    return select(saturate(texel * placement.weight_scale + placement.weight_offset), 0.0, is_missing(texel));
}

// A label's colour under the light that falls on its boundary near a position.
fn lit_label(color: vec3f, position: vec3f, view: vec3f) -> vec3f {
    var voxel = voxel_at(position);
#ifdef CELLS
    // On the boundary itself, the normals of the two sides would cancel.
    let cell = textureLoad(cell_labels, vec3i(voxel), 0).xy;
    let inside = floor(voxel) + drawn_towards(vote(cell, fract(voxel)).corners, fract(voxel));
    voxel = select(inside, round(voxel), cell.y >> 16u == CROWDED);
#endif
    let per_voxel = textureSampleLevel(normals, linear, clamped(label_unit(voxel)), 0.0).xyz;
    let per_unit = (per_voxel * placement.to_labels).xyz;
    // Where a label is thin, its two faces cancel and what is left of the normal is noise.
    let certainty = saturate(length(per_voxel) / WEAK_NORMAL);
    return mix(lit(color, vec3f(0.0), view), lit(color, (per_unit * volume.scene_to_unit).xyz, view), certainty);
}
