//! The textures that are computed from a label map.

use std::sync::Arc;

use voxbench::glam::UVec3;
use voxbench::plugin::{Compute, Fill, Pass, SetSpec, TextureFormat, distance_map_from};

/// A set that a shader fills from the label numbers alone, each of which affects `reach` layers to either side.
fn derived(
    numbers: &Arc<SetSpec>,
    name: &str,
    dims: UVec3,
    format: TextureFormat,
    pass: Pass,
    reach: u32,
) -> SetSpec {
    let inputs = vec![("numbers".into(), numbers.clone())];
    let fill = Compute { passes: vec![pass], inputs, reach: Some(reach), ..Compute::default() };
    SetSpec::new(format!("{}/{name}", numbers.name), dims, format, Fill::Compute(fill))
}

/// The labels at the corners of each cell, so that one fetch gives a smooth boundary.
pub fn cells(numbers: &Arc<SetSpec>) -> SetSpec {
    derived(numbers, "cells", numbers.dims, TextureFormat::Rg32Uint, Pass::new("labels::fill_cells", []), 1)
}

/// The boundaries' normals: per voxel if `fine`, which needs [`cells`] to be read, and else per 2^3 voxels.
pub fn normals(numbers: &Arc<SetSpec>, fine: bool) -> SetSpec {
    let (name, dims) = match fine {
        true => ("normals", numbers.dims),
        false => ("coarse-normals", numbers.dims.map(|edge| edge.div_ceil(2))),
    };
    let pass = Pass::new("labels::fill_normals", (!fine).then_some(("COARSE", 1)));
    derived(numbers, name, dims, TextureFormat::Rgba8Snorm, pass, 3)
}

/// The distance from each block of a grid to the nearest with a visible label or a mark by `anatomy`.
/// `control` and `placement` are as the shaders read them.
pub fn distances(
    numbers: &Arc<SetSpec>,
    grid: UVec3,
    control: &[[f32; 4]],
    placement: &[u8],
    anatomy: Option<Compute>,
) -> SetSpec {
    // Bits, so that a new colour or opacity leaves the map as it is.
    let bits =
        |labels: &[[f32; 4]]| labels.iter().rfold(0, |bits, look| bits << 1 | u32::from(look[3] > 0.0));
    // Numbers beyond the table read the last word.
    let shown: Vec<u32> = control.chunks(32).map(bits).chain([0]).collect();
    let pass = Pass::new("labels::fill_marks", anatomy.as_ref().map(|_| ("ANATOMY", 1)));
    let mut marks = anatomy.unwrap_or_default();
    marks.passes.push(pass);
    marks.inputs.push(("numbers".into(), numbers.clone()));
    marks.buffers.extend([("shown", bytemuck::cast_slice(&shown).into()), ("placement", placement.into())]);
    distance_map_from(format!("{}/distances", numbers.name), grid, marks)
}
