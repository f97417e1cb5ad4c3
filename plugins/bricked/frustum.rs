//! Which cells lie in the picture.

use voxbench::glam::{DVec3, UVec3};
use voxbench::plugin::{View, frustum};
use voxbench::scene::ClipPlane;

/// The planes around a view's rays, each as a point and a normal that points inwards, in voxels.
pub struct Frustum([(DVec3, DVec3); 5]);

impl Frustum {
    pub fn new(view: &View) -> Self {
        let to_world = view.sources[0].header().grid.index_to_world;
        Self(frustum(view.camera, view.size).map(|ClipPlane { point, normal }| {
            (to_world.inverse().transform_point3(point), to_world.matrix3.transpose() * normal)
        }))
    }

    /// False only for a cell that is wholly outside one of the planes.
    pub fn may_reach(&self, cell: UVec3, edge: u32) -> bool {
        let center = (cell.as_dvec3() + 0.5) * f64::from(edge) - 0.5;
        let reach = |normal: DVec3| normal.abs().element_sum() * f64::from(edge) / 2.0;
        self.0.iter().all(|&(point, normal)| (center - point).dot(normal) >= -reach(normal))
    }
}
