//! Where rays enter the non-empty blocks, and where they leave them or are expected to end early.

use glam::{DVec2, DVec3, UVec2};
use rayon::prelude::*;

use super::blocks::{BLOCK_EDGE, Opacities};
use crate::pacing::RayDepths;
use crate::strategy::View;

const RAYS_PER_EDGE: u32 = 48;
/// Voxels between draws from the opacity histograms.
const COARSE_STEP: f64 = BLOCK_EDGE as f64 / 2.0;

/// The result of the stochastic pre-pass. Lengths are in smallest voxel spacings.
pub(super) struct Depths {
    pub mean_length: f64,
    pub max_length: f64,
    /// Draws per ray, as a measure of the pre-pass's own time.
    pub mean_draws: f64,
    pub picture: RayDepths,
}

/// One ray's entry and end in world units, and how many opacities it drew.
fn trace(view: &View, opacities: &Opacities, pixel: u32) -> (f64, f64, u32) {
    let grid = view.sources[0].header().grid;
    let center = (DVec2::new((pixel % RAYS_PER_EDGE).into(), (pixel / RAYS_PER_EDGE).into()) + 0.5)
        / f64::from(RAYS_PER_EDGE);
    let (origin, direction) =
        view.camera.ray((center - 0.5) * DVec2::new(f64::from(view.size.x) / f64::from(view.size.y), -1.0));
    let direction = direction.normalize();
    let to_index = grid.index_to_world.inverse();
    let (start, heading) = (to_index.transform_point3(origin) + 0.5, to_index.transform_vector3(direction));
    let [a, b] = [DVec3::ZERO, grid.dims.as_dvec3()].map(|face| (face - start) / heading);
    let (mut near, mut far) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
    for plane in view.clip.half_spaces() {
        let approach = plane.normal.dot(direction);
        let crossing = plane.normal.dot(plane.point - origin) / approach;
        (near, far) =
            if approach.is_sign_positive() { (near.max(crossing), far) } else { (near, far.min(crossing)) };
    }

    let (step, stop_alpha) =
        (COARSE_STEP / heading.length(), view.params.number("stop_alpha").unwrap_or(1.0));
    let mut random = fastrand::Rng::with_seed(pixel.into());
    let (mut span, mut transmittance, mut draws) = (None::<(f64, f64)>, 1.0, 0);
    while near < far && 1.0 - transmittance < stop_alpha {
        let end = far.min(near + step);
        if let Some(opacity) = opacities
            .draw(((start + near.midpoint(end) * heading) / f64::from(BLOCK_EDGE)).as_uvec3(), &mut random)
        {
            span = Some((span.map_or(near, |(front, _)| front), end));
            transmittance *= (1.0 - opacity).powf((end - near) / view.transfer.unit);
            draws += 1;
        }
        near = if end > near { end } else { far };
    }
    let (front, back) = span.unwrap_or_default();
    (front, back, draws)
}

impl Depths {
    pub fn new(view: &View, opacities: &Opacities) -> Self {
        let rays: Vec<_> =
            (0..RAYS_PER_EDGE.pow(2)).into_par_iter().map(|pixel| trace(view, opacities, pixel)).collect();
        let spacing = view.sources[0].header().grid.spacing().min_element();
        let lengths = rays.iter().map(|(front, back, _)| (back - front) / spacing);
        Self {
            mean_length: lengths.clone().sum::<f64>() / rays.len() as f64,
            max_length: lengths.fold(0.0, f64::max),
            mean_draws: rays.iter().map(|ray| f64::from(ray.2)).sum::<f64>() / rays.len() as f64,
            picture: RayDepths {
                size: UVec2::splat(RAYS_PER_EDGE),
                depths: rays.iter().map(|ray| ray.1 as f32).collect(),
            },
        }
    }

    /// The most draws that a ray across a volume of this diagonal can make.
    pub fn max_draws(diagonal: f64) -> f64 {
        diagonal / COARSE_STEP
    }
}
