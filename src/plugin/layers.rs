//! The provider for several layers: each on its own grid, with one distance map over all.

use std::sync::Arc;

use glam::UVec3;

use super::helpers::{NO_VALUES, distance_map_from, in_texels, skipping_bytes};
use super::{Request, block_ranges, finest_grid};
use crate::strategy::{Compute, Encoding, Pass, Role, SetSpec, Strategy, reduction_factors};

/// The most layers that `shaders/layers.wgsl` reads.
pub const MAX_LAYERS: usize = 6;

/// The name of a layer's WGSL variable: `voxels`, `voxels_b`, `voxels_c` and so on.
pub fn layer_variable(stem: &str, index: usize) -> String {
    if index == 0 { stem.into() } else { format!("{stem}_{}", char::from(b'a' + index as u8)) }
}

/// The open intervals of physical values outside which the request's first layer shows nothing.
fn visible_values(request: &Request) -> Vec<[f64; 2]> {
    match request.view.layers.first().and_then(|layer| layer.isosurface) {
        Some(surface) => vec![request.encoding().around(surface.value)],
        None => request.ramps().visible,
    }
}

/// The texels that show, as `fill_distances::meets_interval` reads them, and each layer's first and end among those.
pub fn layer_intervals(
    request: &Request,
    encoding_of: impl Fn(&Request) -> Encoding,
) -> (Vec<[f32; 2]>, Vec<[u32; 2]>) {
    let (mut intervals, mut spans) = (vec![NO_VALUES], Vec::new());
    for index in 0..request.view.layers.len() {
        let (layer, first) = (request.of_layer(index), intervals.len() as u32);
        intervals.extend(in_texels(&visible_values(&layer), &encoding_of(&layer)));
        spans.push([first, intervals.len() as u32]);
    }
    (intervals, spans)
}

/// A strategy that binds one set of voxels per layer, for a shader that calls `mixing::mixed`.
pub fn mixing(name: &str, request: &Request, voxels: &[Arc<SetSpec>]) -> Strategy {
    let mut strategy = Strategy::new(name).define("MIXED").define("ONE_SAMPLE_PER_TURN");
    if request.view.layers.iter().any(|layer| layer.isosurface.is_some()) {
        strategy = strategy.define("LOOKS_BACK").define("SAMPLES_AT_ENDS");
    }
    let bind = |strategy: Strategy, (index, set): (usize, &Arc<SetSpec>)| {
        strategy.bind(&layer_variable("voxels", index), Role::Base, set.clone())
    };
    voxels.iter().enumerate().fold(strategy, bind)
}

/// Offers `full` and `reduced`, in which each layer has a part of the room in proportion to its size.
pub fn mixtures(request: &Request) -> Vec<Strategy> {
    let (view, profile) = (request.view, request.view.profile);
    let layers: Vec<_> = (0..view.layers.len()).map(|index| request.of_layer(index)).collect();
    let full_dims = |layer: &Request| layer.source().header().grid.dims;
    let bytes = |layer: &Request, dims| {
        // Twice, for the distance map, which has no more blocks than the largest layer.
        SetSpec::voxels(layer.source(), dims, profile).bytes().saturating_add(2 * skipping_bytes(dims))
    };
    let on_grids = |name: &str, dims_of: &dyn Fn(&Request) -> UVec3| {
        let voxels =
            layers.iter().map(|layer| SetSpec::voxels(layer.source(), dims_of(layer), profile).into());
        let voxels: Vec<Arc<SetSpec>> = voxels.collect();
        let finest = voxels.iter().map(|set| set.dims.as_u64vec3().element_product()).max().unwrap_or(1);
        let fits = |dims: UVec3| dims.as_u64vec3().element_product() <= finest;
        let grid = finest_grid(view.staged.space.dims, profile.max_edge, fits);
        let detail = (voxels[0].dims != full_dims(&layers[0]))
            .then(|| reduction_factors(full_dims(&layers[0]), voxels[0].dims));
        let strategy = Strategy { grid: Some(grid), detail, ..mixing(name, request, &voxels) };
        match view.params.is_on("skip") {
            true => strategy
                .bind("distances", Role::Guide, distances(request, &voxels, grid))
                .define("DISTANCE_MAP"),
            false => strategy,
        }
    };
    let full = on_grids("full", &full_dims);
    let full_fits = request.fits(&full);
    let whole: f64 = layers.iter().map(|layer| bytes(layer, full_dims(layer)) as f64).sum();
    let reduced = on_grids("reduced", &|layer| match full_fits {
        true => full_dims(layer).map(|edge| edge.div_ceil(2)),
        false => {
            let room = request.share as f64 * bytes(layer, full_dims(layer)) as f64 / whole;
            finest_grid(full_dims(layer), profile.max_edge, |dims| bytes(layer, dims) as f64 <= room)
        }
    });
    vec![full, Strategy { on_request: full_fits, ..reduced }]
}

/// The distance map over the blocks of `grid`, which covers the viewport's box.
fn distances(request: &Request, voxels: &[Arc<SetSpec>], grid: UVec3) -> SetSpec {
    distance_map_from(format!("{}/distances", request.view.name), grid, layer_marks(request, voxels, grid))
}

/// The first pass of a [`distance_map_from`], which marks the blocks in which a layer shows.
pub fn layer_marks(request: &Request, voxels: &[Arc<SetSpec>], grid: UVec3) -> Compute {
    let (intervals, spans) = layer_intervals(request, |layer| layer.encoding());
    let (mut grids, mut inputs) = (Vec::new(), Vec::new());
    for (index, (set, [first, end])) in voxels.iter().zip(spans).enumerate() {
        let [x, y, z] = set.dims.as_vec3().to_array().map(f32::to_bits);
        grids.extend([x, y, z, first, end, 0, 0, 0]);
        inputs.push((layer_variable("ranges", index), block_ranges(set).into()));
    }
    let mut marks = request.compute("voxbench::fill_layer_marks", grid);
    // Colours do not decide what is skipped.
    marks.buffers.retain(|(name, _)| ["volume", "layers"].contains(name));
    marks.buffers.push(("grids", bytemuck::cast_slice(&grids).into()));
    marks.passes.iter_mut().for_each(|Pass { defines, .. }| _ = defines.insert("RAMPS".into(), 0));
    Compute { inputs, data: bytemuck::cast_slice(&intervals).into(), ..marks }
}
