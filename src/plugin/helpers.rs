//! The helper grids that the shared march can use, each built on the GPU.

use std::sync::Arc;

use glam::UVec3;
use wgpu::TextureFormat;

use crate::strategy::{Compute, Encoding, Fill, Pass, SetSpec};

/// Voxels along the edge of a block, as in `shaders/skipping.wgsl`.
pub const BLOCK: u32 = 4;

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
    let in_texels = |interval: &[f64; 2]| {
        let [a, b] = interval.map(|end| encoding.texel(end).clamp(-3e38, 3e38) as f32);
        [a.min(b), a.max(b)]
    };
    let name = format!("{}/distances", voxels.name);
    distances_from(name, block_ranges(voxels).into(), intervals.iter().map(in_texels))
}

/// A [`distance_map`] from any set with two floats per block, and open intervals of those.
pub fn distances_from(
    name: String,
    ranges: Arc<SetSpec>,
    intervals: impl Iterator<Item = [f32; 2]>,
) -> SetSpec {
    // A buffer cannot be empty, so the list starts with an interval that is.
    let intervals: Vec<_> = [[f32::MAX, f32::MIN]].into_iter().chain(intervals).collect();
    let shader = "voxbench::fill_distances";
    let fill = Compute {
        passes: [Pass::new(shader, [])]
            .into_iter()
            .chain((0..3).map(|axis| Pass::new(shader, [("AXIS", axis)])))
            .collect(),
        inputs: vec![("ranges".into(), ranges.clone())],
        data: bytemuck::cast_slice(&intervals).into(),
        ..Compute::default()
    };
    SetSpec::new(name, ranges.dims, TextureFormat::R32Uint, Fill::Compute(fill))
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
