//! The helper grids that the shared march can use, each built on the GPU.

use std::sync::Arc;

use glam::UVec3;
use wgpu::TextureFormat;

use crate::strategy::{Compute, Encoding, Fill, Pass, SetSpec};

/// Voxels along the edge of a block, as in `shaders/skipping.wgsl`.
pub const BLOCK: u32 = 4;
/// A buffer cannot be empty, so a list of intervals starts with one that is.
pub(super) const NO_VALUES: [f32; 2] = [f32::MAX, f32::MIN];
const DISTANCES: &str = "voxbench::fill_distances";

/// The bytes of [`block_ranges`] and [`distance_map`] for a grid.
pub(super) fn skipping_bytes(dims: UVec3) -> u64 {
    blocks(dims).as_u64vec3().element_product() * (8 + 4)
}

fn blocks(dims: UVec3) -> UVec3 {
    dims.map(|voxels| voxels.div_ceil(BLOCK))
}

/// The range of each block of `voxels`. Bind it as `ranges`.
pub fn block_ranges(voxels: &Arc<SetSpec>) -> SetSpec {
    let fill = Compute {
        passes: vec![Pass::new("voxbench::fill_ranges", [])],
        inputs: vec![("voxels".into(), voxels.clone())],
        reach: Some(1),
        ..Compute::default()
    };
    SetSpec::new(
        format!("{}/ranges", voxels.name),
        blocks(voxels.dims),
        TextureFormat::Rg32Float,
        Fill::Compute(fill),
    )
}

/// The distance from each block to the nearest with a value in one of some open intervals of
/// physical values. Bind it as `distances` and define `DISTANCE_MAP`.
pub fn distance_map(voxels: &Arc<SetSpec>, intervals: &[[f64; 2]], encoding: &Encoding) -> SetSpec {
    let intervals: Vec<_> = [NO_VALUES].into_iter().chain(in_texels(intervals, encoding)).collect();
    let marks = Compute {
        passes: vec![Pass::new(DISTANCES, [])],
        inputs: vec![("ranges".into(), block_ranges(voxels).into())],
        data: bytemuck::cast_slice(&intervals).into(),
        ..Compute::default()
    };
    distance_map_from(format!("{}/distances", voxels.name), voxels.dims, marks)
}

/// A distance map over the blocks of a grid of `dims`, whose first pass calls `fill_distances::mark` on each.
pub fn distance_map_from(name: String, dims: UVec3, mut marks: Compute) -> SetSpec {
    marks.passes.extend((0..3).map(|axis| Pass::new(DISTANCES, [("AXIS", axis)])));
    SetSpec::new(name, blocks(dims), TextureFormat::R32Uint, Fill::Compute(marks))
}

/// Intervals of physical values as `fill_distances::meets_interval` reads them.
pub(super) fn in_texels(intervals: &[[f64; 2]], encoding: &Encoding) -> impl Iterator<Item = [f32; 2]> {
    intervals.iter().map(|interval| {
        let [a, b] = interval.map(|end| encoding.texel(end).clamp(-3e38, 3e38) as f32);
        [a.min(b), a.max(b)]
    })
}

/// The gradient at each of `voxels`, whose physical values span `range`. Bind it as `gradients` and
/// set the define that comes with it. 8-bit voxels are packed in beside their gradients.
pub fn stored_gradients(
    voxels: &Arc<SetSpec>,
    range: [f64; 2],
    encoding: &Encoding,
) -> (SetSpec, &'static str) {
    let (format, define, data) = match voxels.format {
        TextureFormat::R8Unorm => (TextureFormat::Rgba8Unorm, "PACKED_GRADIENTS", Vec::new()),
        _ => (TextureFormat::Rgba16Float, "STORED_GRADIENTS", encoding.contrast(range).to_ne_bytes().into()),
    };
    let fill = Compute {
        passes: vec![Pass::new("voxbench::fill_gradients", [(define, 1)])],
        inputs: vec![("voxels".into(), voxels.clone())],
        data,
        reach: Some(1),
        ..Compute::default()
    };
    (SetSpec::new(format!("{}/gradients", voxels.name), voxels.dims, format, Fill::Compute(fill)), define)
}
