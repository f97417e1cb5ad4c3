//! The default provider and selection: the volume on the finest grid that fits, with the helpers that fit.

use std::sync::Arc;

use glam::UVec3;

use super::helpers::skipping_bytes;
use super::{Candidate, FrameRecord, RenderType, Request, block_ranges, distance_map, stored_gradients};
use crate::strategy::{Load, Role, SetSpec, Strategy, reduction_factors};

/// No axis is reduced for memory below this many voxels: the picture would show nothing.
const COARSEST_EDGE: u32 = 8;
/// The rungs below the finest grid, and the factor by which each is coarser.
const RUNGS: [(&str, u32); 3] = [("half", 2), ("quarter", 4), ("eighth", 8)];

/// What a type can pass over without changing its picture.
#[derive(Clone, Debug, PartialEq)]
pub enum Skipping {
    /// Nothing.
    None,
    /// Blocks that its own `advance` hook rejects by their range. Defines `BLOCK_RANGES`.
    ByRange,
    /// Blocks with no value in these open intervals of physical values.
    Outside(Vec<[f64; 2]>),
}

/// The default provider.
#[derive(Clone, Debug, PartialEq)]
pub struct Grids {
    /// Used where the parameter `skip` is on.
    pub skipping: Skipping,
    /// Whether to offer stored gradients where the parameter `lighting` is on.
    pub gradients: bool,
}

/// The code of a type that has none. What its shader could skip is not known.
pub(super) struct Defaults;

impl RenderType for Defaults {
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        Grids { skipping: Skipping::None, gradients: true }.provide(request)
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        Grids::select(ready, frame)
    }
}

/// The finest grid over `dims` with no edge above `max_edge` that `fits` accepts, or else the coarsest.
/// Only the longest axes are reduced. One that is over the edge limit gets a whole number of voxels
/// per box where the limit is generous, and any axis does where that costs under a tenth of its voxels.
pub fn finest_grid(dims: UVec3, max_edge: u32, fits: impl Fn(UVec3) -> bool) -> UVec3 {
    let within_edge =
        dims.map(|n| if max_edge > 1024 { n.div_ceil(n.div_ceil(max_edge)) } else { n.min(max_edge) });
    let (mut fitting, mut too_long) = (COARSEST_EDGE, within_edge.max_element() + 1);
    while too_long > fitting + 1 {
        let middle = fitting.midpoint(too_long);
        *(if fits(within_edge.min(UVec3::splat(middle))) { &mut fitting } else { &mut too_long }) = middle;
    }
    let reduced = within_edge.min(UVec3::splat(fitting));
    let whole_boxes = |axis: usize| {
        let near = (reduced[axis] * 9).div_ceil(10)..=reduced[axis];
        near.rev().find(|&boxes| dims[axis].is_multiple_of(boxes)).unwrap_or(reduced[axis])
    };
    UVec3::from_array([0, 1, 2].map(whole_boxes))
}

/// Whether one picture takes so many samples that helpers save more than their fills cost. On a software
/// driver that is from about three samples a voxel. A mean ray is taken to cross three fifths of the volume's edge.
fn repays_helpers(request: &Request) -> bool {
    let (view, voxels) = (request.view, request.source().header().grid.voxel_count() as f64);
    let rays = view.size.as_dvec2().element_product() * view.params.number("passes").unwrap_or(1.0);
    let grid = view.staged.space;
    let edge = (grid.spacing().element_product() * voxels).cbrt() / grid.spacing().min_element();
    0.6 * rays * edge / view.params.number("step").unwrap_or(1.0) > 3.0 * voxels
}

fn bind_gradients(strategy: Strategy, voxels: &Arc<SetSpec>, request: &Request) -> Strategy {
    let (set, define) = stored_gradients(voxels, request.source().range, &request.encoding());
    strategy.bind("gradients", Role::Guide, set).define(define)
}

fn has_gradients(strategy: &Strategy) -> bool {
    strategy.bindings.iter().any(|binding| binding.name == "gradients")
}

impl Grids {
    /// Offers `full+gradients`, `full`, `full-bare` (no skipping), `reduced+gradients` and `reduced`, then
    /// the coarser rungs `half`, `quarter` and `eighth`. Where the full grid fits, `reduced` halves it.
    pub fn provide(&self, request: &Request) -> Vec<Strategy> {
        let (source, params) = (request.source(), request.view.params);
        let full = source.header().grid.dims;
        let selection = params.get("selection").as_str().unwrap_or("best");
        let rungs_in_use = match selection {
            "phased" => 1,
            "timed" => 2,
            "ladder" if source.load == Load::Arriving => 3,
            _ => 0,
        };
        let rung = |dims: UVec3, factor: u32| dims.map(|n| n.div_ceil(factor).max(n.min(COARSEST_EDGE)));

        // Room for skipping is left whether this type skips or not, so that all types reduce alike and share.
        let texel_bytes = u64::from(request.encoding().format.block_copy_size(None).unwrap_or(4));
        let voxel_bytes = |dims: UVec3| dims.as_u64vec3().element_product().saturating_mul(texel_bytes);
        let bytes = |dims| voxel_bytes(dims).saturating_add(skipping_bytes(dims));
        let rung_bytes =
            |dims| RUNGS[..rungs_in_use].iter().map(|&(_, factor)| bytes(rung(dims, factor))).sum::<u64>();
        let max_edge = request.view.profile.max_edge;
        let full_fits = full.max_element() <= max_edge
            && voxel_bytes(full).saturating_add(rung_bytes(full)) <= request.share;
        let finest = match full_fits {
            true => full,
            false => finest_grid(full, max_edge, |dims| {
                bytes(dims).saturating_add(rung_bytes(dims)) <= request.share
            }),
        };
        let reduced = if full_fits { rung(full, 2) } else { finest };

        let mut offers = self.on_grid(request, "full", full);
        if self.skips(request) {
            offers.push(Strategy::new("full-bare").bind(
                "voxels",
                Role::Base,
                SetSpec::voxels(source, full, request.view.profile),
            ));
        }
        let first_reduced = offers.len();
        offers[first_reduced - 1].draws_once = !repays_helpers(request);
        offers.extend(self.on_grid(request, "reduced", reduced));
        offers[first_reduced..].iter_mut().for_each(|offer| offer.on_request |= full_fits);
        if rungs_in_use > 0 {
            // The host admits in order, so what would crowd out the rungs must stand back.
            let room = request.share.saturating_sub(rung_bytes(finest));
            let last = offers.len() - 1;
            offers[..last]
                .iter_mut()
                .for_each(|offer| offer.on_request |= SetSpec::total_bytes(offer.sets()) > room);
        }
        let rungs = |with_gradients: bool| {
            RUNGS.into_iter().enumerate().map(move |(index, (name, factor))| {
                let voxels = self.voxels(request, rung(finest, factor), index + 1 == rungs_in_use);
                let mut strategy = self.on_voxels(request, name, voxels.clone());
                if with_gradients && index < rungs_in_use {
                    strategy = bind_gradients(strategy, &voxels, request);
                }
                Strategy { step_factor: factor.into(), on_request: index >= rungs_in_use, ..strategy }
            })
        };
        // Without gradients of its own, a rung would be slower than a finest grid that has them.
        let best = offers.iter().find(|offer| !offer.on_request).filter(|best| has_gradients(best));
        let with_gradients = best.is_some_and(|best| {
            let in_use: Vec<_> = rungs(true).take(rungs_in_use).collect();
            SetSpec::total_bytes(in_use.iter().chain([best]).flat_map(Strategy::sets)) <= request.share
        });
        offers.extend(rungs(with_gradients));
        offers.iter_mut().for_each(|offer| offer.forecast = selection == "timed");
        offers
    }

    /// Selects as the parameter `selection` says.
    pub fn select(ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        let coarsest = ready.len().checked_sub(1)?;
        let first_that =
            |suits: &dyn Fn(&Candidate) -> bool| ready.iter().position(suits).unwrap_or(coarsest);
        Some(match frame.get("selection").as_str() {
            _ if frame.get("settled") == true => 0,
            Some("phased") if frame.get("moving") == true => coarsest,
            Some("ladder") => {
                first_that(&|candidate| candidate.quality.as_ref().is_none_or(|quality| quality.gaps == 0.0))
            }
            Some("timed") => {
                first_that(&|candidate| candidate.predicted_ms <= frame.get("target_ms").as_f64())
            }
            _ => 0,
        })
    }

    fn skips(&self, request: &Request) -> bool {
        self.skipping != Skipping::None && request.view.params.is_on("skip")
    }

    fn voxels(&self, request: &Request, dims: UVec3, backstop: bool) -> Arc<SetSpec> {
        let mut set = SetSpec::voxels(request.source(), dims, request.view.profile);
        set.backstop = backstop;
        set.into()
    }

    fn on_grid(&self, request: &Request, name: &str, dims: UVec3) -> Vec<Strategy> {
        let voxels = self.voxels(request, dims, false);
        let without = self.on_voxels(request, name, voxels.clone());
        // Stored gradients are filtered linearly.
        if !self.gradients || request.view.params.is_on("tricubic") {
            return vec![without];
        }
        let with = bind_gradients(without.clone(), &voxels, request);
        let is_used = match request.view.transfer.gradient_opacity.is_empty() {
            true => request.view.params.is_on("lighting"),
            // Packed gradients keep the direction of a steep one, and not its length.
            false => !with.defines.contains_key("PACKED_GRADIENTS"),
        };
        // While slices arrive, the range that scales the gradients is still changing.
        let on_request = !is_used || request.source().load == Load::Arriving;
        vec![Strategy { name: format!("{name}+gradients"), on_request, ..with }, without]
    }

    fn on_voxels(&self, request: &Request, name: &str, voxels: Arc<SetSpec>) -> Strategy {
        let full = request.source().header().grid.dims;
        let detail = (voxels.dims != full).then(|| reduction_factors(full, voxels.dims));
        let strategy = Strategy { detail, ..Strategy::new(name) }.bind("voxels", Role::Base, voxels.clone());
        match &self.skipping {
            Skipping::ByRange if self.skips(request) => {
                strategy.bind("ranges", Role::Guide, block_ranges(&voxels)).define("BLOCK_RANGES")
            }
            Skipping::Outside(intervals) if self.skips(request) => strategy
                .bind("distances", Role::Guide, distance_map(&voxels, intervals, &request.encoding()))
                .define("DISTANCE_MAP"),
            _ => strategy,
        }
    }
}
