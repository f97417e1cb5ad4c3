// The label at a position in unit space, and how it looks there.
#import voxbench::lighting::lit
#import voxbench::sampling::{clamped, filtered_in, linear}
#import voxbench::volume::{is_missing, volume}
#import labels::cells::{CROWDED, Vote, drawn_towards, vote}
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

// One load with no branch after it, so that the loop can have several on their way.
fn cell_at(position: vec3f) -> vec2u {
#ifdef CELLS
    return textureLoad(cell_labels, vec3i(voxel_at(position)), 0).xy;
#else
    return vec2u(nearest_label(voxel_at(position)), 0u);
#endif
}

// The label at a position in a cell. It has no corners where the cell is crowded.
fn label_in(cell: vec2u, position: vec3f) -> Vote {
    let voxel = voxel_at(position);
    var winner = Vote(cell.x & 0xffffu, 0xffu);
#ifdef CELLS
    if cell.y > 0xffffu {
        winner = vote(cell, fract(voxel));
        if cell.y >> 16u == CROWDED {
            winner = Vote(nearest_label(voxel), 0u);
        }
    }
#endif
#ifdef ANATOMY
    winner.label = select(winner.label, NO_LABEL, any(abs(in_labels(position) - voxel) > vec3f(0.5)));
#endif
    return winner;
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
fn lit_label(color: vec3f, position: vec3f, corners: u32, view: vec3f) -> vec3f {
    var voxel = voxel_at(position);
#ifdef CELLS
    // On the boundary itself, the normals of the two sides would cancel.
    voxel = select(floor(voxel) + drawn_towards(corners, fract(voxel)), round(voxel), corners == 0u);
#endif
    let per_voxel = textureSampleLevel(normals, linear, clamped(label_unit(voxel)), 0.0).xyz;
    let per_unit = (per_voxel * placement.to_labels).xyz;
    // Where a label is thin, its two faces cancel and what is left of the normal is noise.
    let certainty = saturate(length(per_voxel) / WEAK_NORMAL);
    return mix(lit(color, vec3f(0.0), view), lit(color, (per_unit * volume.scene_to_unit).xyz, view), certainty);
}
