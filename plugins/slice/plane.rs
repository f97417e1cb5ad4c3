//! The plane that a viewport shows, as `main.wgsl` places it.

use voxbench::glam::DVec3;
use voxbench::plugin::View;

/// The points `p` with `normal.dot(p) == height`.
#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: DVec3,
    pub height: f64,
}

impl Plane {
    pub fn in_world(view: &View) -> Self {
        let normal = match view.params.get("normal").as_str() {
            Some("x") => DVec3::X,
            Some("y") => DVec3::Y,
            Some("z") => DVec3::Z,
            _ => view.camera.axes()[2],
        };
        Self { normal, height: normal.dot(view.camera.target) + view.params.number("offset").unwrap_or(0.0) }
    }

    /// In the indices of the volume's voxels.
    pub fn in_grid(view: &View) -> Self {
        let (Self { normal, height }, to_world) =
            (Self::in_world(view), view.sources[0].header().grid.index_to_world);
        Self {
            normal: to_world.matrix3.transpose() * normal,
            height: height - normal.dot(to_world.translation),
        }
    }
}
