//! Which cells lie in the picture.

use voxbench::glam::{DVec2, DVec3, UVec3};
use voxbench::plugin::View;

/// The planes around a view's rays, each as a point and a normal that points inwards, in voxels.
pub struct Frustum([(DVec3, DVec3); 5]);

impl Frustum {
    pub fn new(view: &View) -> Self {
        let half = DVec2::new(f64::from(view.size.x) / f64::from(view.size.y), 1.0) / 2.0;
        let [right, up, forward] = view.camera.axes();
        let side = |outwards: DVec2, along: DVec3| {
            let (origin, direction) = view.camera.ray(outwards * half);
            (origin, direction.cross(along))
        };
        let planes = [
            side(DVec2::X, -up),
            side(DVec2::NEG_X, up),
            side(DVec2::Y, right),
            side(DVec2::NEG_Y, -right),
            (view.camera.position, forward),
        ];
        let to_world = view.sources[0].header().grid.index_to_world;
        Self(planes.map(|(point, normal)| {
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
