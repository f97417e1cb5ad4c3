//! The `host` strategy: the picture of `main.wgsl`, drawn on the CPU from host memory with no texture.

use rayon::prelude::*;
use voxbench::Result;
use voxbench::glam::{DVec2, DVec3, UVec3, Vec4, uvec2};
use voxbench::plugin::{Driver, Encoding, Outcome, QualityRecord, Ramps, Region, Update, View};

use super::plane::Plane;

/// Draws every frame afresh.
pub struct Painter;

/// The physical value at a place among the voxel centres.
fn value_at(view: &View, encoding: &Encoding, place: DVec3) -> f64 {
    let volume = &view.sources[0].volume;
    let voxel = |at: DVec3| {
        volume.value(at.as_uvec3()).unwrap_or(encoding.blank() * encoding.scale + encoding.offset)
    };
    let place = place.clamp(DVec3::ZERO, (volume.header().grid.dims - 1).as_dvec3());
    if !view.params.is_on("interpolate") {
        return voxel(place + 0.5);
    }
    let weighted = |corner: UVec3| {
        let is_high = corner.cmpeq(UVec3::ONE);
        DVec3::select(is_high, place.fract(), 1.0 - place.fract()).element_product()
            * voxel(DVec3::select(is_high, place.ceil(), place))
    };
    Region::whole(UVec3::splat(2)).points().map(weighted).sum()
}

fn color(ramps: &Ramps, value: f32) -> [f32; 4] {
    let rgba = ramps.ramps.iter().fold(Vec4::from(ramps.first), |before, ramp| {
        before.lerp(ramp.to.into(), ((value - ramp.start) * ramp.slope).clamp(0.0, 1.0))
    });
    rgba.with_w(1.0).into()
}

impl Driver for Painter {
    fn prepare(&mut self, view: &View) -> Result<Update> {
        let header = view.sources[0].header();
        let encoding = view.encoding();
        let (ramps, plane) =
            (Ramps::new(view.transfer, &encoding), Plane::in_world(view.camera, view.params));
        let (to_index, size) = (header.grid.index_to_world.inverse(), view.size.as_dvec2());
        let pixel = |number: u32| {
            let center = uvec2(number % view.size.x, number / view.size.x).as_dvec2() + 0.5;
            let (origin, direction) = view.camera.ray((center - size / 2.0) / DVec2::new(size.y, -size.y));
            let distance = (plane.height - plane.normal.dot(origin)) / plane.normal.dot(direction);
            let point = origin + distance * direction;
            let place = to_index.transform_point3(point);
            let in_volume =
                (place + 0.5).cmpge(DVec3::ZERO) & (place + 0.5).cmple(header.grid.dims.as_dvec3());
            let is_kept = || view.clip.half_spaces().all(|side| side.normal.dot(point - side.point) >= 0.0);
            let value =
                (distance >= 0.0 && in_volume.all() && is_kept()).then(|| value_at(view, &encoding, place));
            value.filter(|value| value.is_finite()).map_or([0.0; 4], |value| color(&ramps, value as f32))
        };
        let picture = (0..view.size.element_product()).into_par_iter().map(pixel).collect();
        Ok(Update { picture: Some(picture), ..Update::default() })
    }

    fn finish(&mut self, view: &View, _feedback: &[u32]) -> Outcome {
        let source = view.sources[0];
        Outcome {
            quality: Some(QualityRecord::available(
                source,
                source.header().grid.dims,
                source.statistic.name(),
            )),
        }
    }
}
