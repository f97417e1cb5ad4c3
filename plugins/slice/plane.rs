//! The plane that a viewport shows, as `main.wgsl` places it.

use voxbench::glam::DVec3;
use voxbench::plugin::View;
use voxbench::scene::{Camera, Params};

/// The points `p` with `normal.dot(p) == height`.
#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: DVec3,
    pub height: f64,
}

impl Plane {
    pub fn in_world(camera: &Camera, params: &Params) -> Self {
        let normal = match params.get("normal").as_str() {
            Some("x") => DVec3::X,
            Some("y") => DVec3::Y,
            Some("z") => DVec3::Z,
            _ => camera.axes()[2],
        };
        Self { normal, height: normal.dot(camera.target) + params.number("offset").unwrap_or(0.0) }
    }

    /// In the indices of the volume's voxels.
    pub fn in_grid(view: &View) -> Self {
        let (Self { normal, height }, to_world) =
            (Self::in_world(view.camera, view.params), view.sources[0].header().grid.index_to_world);
        Self {
            normal: to_world.matrix3.transpose() * normal,
            height: height - normal.dot(to_world.translation),
        }
    }
}
