//! The ways to hold a label map, from the finest to the smallest.

use std::sync::Arc;

use voxbench::glam::{DVec3, DVec4, UVec3};
use voxbench::plugin::{
    BLOCK, Encoding, Narrowing, Request, Role, SetSpec, Source, Strategy, finest_grid, layer_marks,
};
use voxbench::strategy::reduction_factors;
use voxbench::volume::{Scalar, Statistic};

use super::sets;
use super::study::Study;

/// Offers `smooth`, `blocky` and `reduced`. Only the best that fits is made ready.
pub fn offers(request: &Request, study: &Study) -> Vec<Strategy> {
    let (view, full) = (&request.view, request.view.staged.space.dims);
    let offerer = Offerer::new(request, study);
    let fits = |offer: &Strategy| request.fits(offer);
    let smooth =
        Strategy { on_request: !view.params.is_on("smooth"), ..offerer.on_grid("smooth", full, true) };
    let mut blocky = offerer.on_grid("blocky", full, false);
    blocky.on_request = !smooth.on_request && fits(&smooth);
    let dims = match fits(&blocky) {
        true => full.map(|edge| edge.div_ceil(2)),
        false => finest_grid(full, view.profile.max_edge, |dims| fits(&offerer.on_grid("", dims, false))),
    };
    let mut reduced = offerer.on_grid("reduced", dims, false);
    (reduced.detail, reduced.on_request) = (Some(reduction_factors(full, dims)), fits(&blocky));
    vec![smooth, blocky, reduced]
}

struct Offerer<'a> {
    request: &'a Request<'a>,
    study: &'a Study,
    labels: Source,
    control: Vec<[f32; 4]>,
}

impl<'a> Offerer<'a> {
    fn new(request: &'a Request<'a>, study: &'a Study) -> Self {
        let mut labels = request.view.source(&study.labels).expect("it was staged").clone();
        // The default for a file that does not say that it holds labels.
        if labels.statistic == Statistic::Average {
            labels.statistic = Statistic::Majority;
        }
        // The range grows while slices arrive, and providers do not hear of each.
        let control = study.palette.control((labels.range[1] as u16).max(u8::MAX.into()));
        Self { request, study, labels, control }
    }

    /// The strategy for the viewport's box cut into `grid` voxels.
    fn on_grid(&self, name: &str, grid: UVec3, smooth: bool) -> Strategy {
        let view = &self.request.view;
        let dims_of = |source: &Source| match source.header().grid.dims {
            own if own == view.staged.space.dims => grid,
            own if grid == view.staged.space.dims => own,
            own => own.min(UVec3::splat(grid.max_element())),
        };
        let is_low = view.params.get("precision") == "low";
        let header = self.labels.header();
        let fits_byte = self.labels.range[1] <= u8::MAX.into() && (is_low || header.scalar == Scalar::U8);
        let narrowed =
            |source, format| Arc::new(SetSpec::narrowed(source, dims_of(source), view.profile, format));
        let as_stored = |source| Arc::new(SetSpec::voxels(source, dims_of(source), view.profile));
        let numbers = narrowed(&self.labels, if fits_byte { Narrowing::Whole8 } else { Narrowing::Whole16 });

        let mut strategy = Strategy::new(name).define("LABELS").bind("numbers", Role::Base, numbers.clone());
        if smooth {
            strategy = strategy.define("CELLS").bind("cell_labels", Role::Guide, sets::cells(&numbers));
        } else if view.params.is_on("smooth") {
            strategy.compromises.push("boundaries not smoothed".into());
        }
        if view.params.is_on("lighting") {
            strategy = strategy.bind("normals", Role::Guide, sets::normals(&numbers, smooth));
        }
        let mut weight_encoding = Encoding::floats(&view.profile.abilities);
        if let Some(weights) = self.study.weights.as_ref().and_then(|name| view.source(name)) {
            let set = if is_low { narrowed(weights, Narrowing::Share8) } else { as_stored(weights) };
            strategy = strategy.define("WEIGHTED").bind("weights", Role::Base, set);
            if is_low {
                strategy.compromises.push("weights rounded to 8 bits".into());
            } else {
                weight_encoding = Encoding::new(weights.header(), &view.profile.abilities);
            }
        }
        let anatomy = view.layers.first().and_then(|layer| view.source(&layer.volume)).map(as_stored);
        if let Some(voxels) = &anatomy {
            strategy = strategy.define("ANATOMY").define("ONE_SAMPLE_PER_TURN").bind(
                "voxels",
                Role::Base,
                voxels.clone(),
            );
        }

        // The shared march skips blocks of the strategy's grid, so larger blocks are those of a coarser one.
        let voxel_span = f64::from(BLOCK) / view.params.number("block").unwrap_or(BLOCK.into());
        let skip_dims = (grid.as_dvec3() * voxel_span).ceil().as_uvec3();
        let placement = self.placement(numbers.dims, skip_dims, voxel_span, weight_encoding);
        if view.params.is_on("skip") {
            let marks = anatomy.map(|voxels| layer_marks(self.request, &[voxels], skip_dims));
            let distances = sets::distances(&numbers, skip_dims, &self.control, &placement, marks);
            strategy = strategy.define("DISTANCE_MAP").bind("distances", Role::Guide, distances);
        }
        let buffers = vec![("placement", placement), ("control", bytemuck::cast_slice(&self.control).into())];
        Strategy { buffers, grid: Some(skip_dims), ..strategy }
    }

    /// `Placement` of `placement.wgsl`.
    fn placement(&self, label_dims: UVec3, skip_dims: UVec3, voxel_span: f64, weights: Encoding) -> Vec<u8> {
        let (space, labels) = (self.request.view.staged.space, self.labels.header().grid);
        let to_labels = labels.resampled(label_dims).index_to_world.inverse() * space.unit_to_world();
        let columns = to_labels.to_cols_array_2d().into_iter();
        let units = space.spacing().min_element() / labels.spacing().min_element();
        let rest = [
            (label_dims - 1).as_dvec3().extend(units),
            skip_dims.as_dvec3().extend(voxel_span),
            DVec4::new(weights.scale, weights.offset, 0.0, 0.0),
        ];
        let rows = columns.map(|column| DVec3::from(column).extend(0.0)).chain(rest);
        rows.flat_map(|row| row.as_vec4().to_array()).flat_map(f32::to_ne_bytes).collect()
    }
}
