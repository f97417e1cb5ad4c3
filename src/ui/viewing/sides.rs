//! The six sides from which a volume is usually seen, and the cameras that show it whole.

use glam::DVec3;

use crate::scene::{Camera, CameraSpec, Projection};
use crate::volume::Grid;

const MARGIN: f64 = 1.06;

#[derive(Clone, Copy)]
pub struct Side {
    /// From the middle towards this side.
    pub outward: DVec3,
    pub axis: &'static str,
    pub anatomical: &'static str,
}

pub const SIDES: [Side; 6] = [
    Side { outward: DVec3::X, axis: "+x", anatomical: "Left" },
    Side { outward: DVec3::Y, axis: "+y", anatomical: "Posterior" },
    Side { outward: DVec3::Z, axis: "+z", anatomical: "Superior" },
    Side { outward: DVec3::NEG_X, axis: "-x", anatomical: "Right" },
    Side { outward: DVec3::NEG_Y, axis: "-y", anatomical: "Anterior" },
    Side { outward: DVec3::NEG_Z, axis: "-z", anatomical: "Inferior" },
];

impl Side {
    pub fn name(self, is_anatomical: bool) -> &'static str {
        if is_anatomical { self.anatomical } else { self.axis }
    }

    /// Along z, a patient's front is up and any other volume's y.
    pub fn up(self, is_anatomical: bool) -> DVec3 {
        match self.outward.z {
            0.0 => DVec3::Z,
            _ if is_anatomical => DVec3::NEG_Y,
            _ => DVec3::Y,
        }
    }

    /// A camera turned to this side of its target.
    pub fn seen_by(self, camera: Camera, is_anatomical: bool) -> Camera {
        let position = camera.target + self.outward * camera.position.distance(camera.target);
        Camera { position, up: self.up(is_anatomical), ..camera }
    }
}

/// Looks the same way, at all of a grid. `aspect` is the picture's width over its height.
pub fn fitted(camera: Camera, space: &Grid, aspect: f64) -> Camera {
    let ([right, up, forward], target) = (camera.axes(), space.center());
    let corners = space.corners().map(|corner| corner - target);
    let reach = |corner: &DVec3| MARGIN * corner.dot(up).abs().max(corner.dot(right).abs() / aspect);
    let largest = |of: &dyn Fn(&DVec3) -> f64| corners.iter().map(of).fold(0.0, f64::max);
    let (distance, projection) = match camera.projection {
        Projection::Perspective { fov } => (
            largest(&|corner| reach(corner) / (fov.to_radians() / 2.0).tan() - corner.dot(forward)),
            camera.projection,
        ),
        Projection::Orthographic { .. } => {
            (3.0 * space.radius(), Projection::Orthographic { height: 2.0 * largest(&reach) })
        }
    };
    Camera { position: target - distance * forward, target, up: camera.up, projection }
}

/// The other projection, in which the target looks as large.
pub fn reprojected(camera: Camera, space: &Grid) -> Camera {
    let height = camera.height_at_target();
    if let Projection::Perspective { .. } = camera.projection {
        return Camera { projection: Projection::Orthographic { height }, ..camera };
    }
    let usual = CameraSpec { height: None, ..camera.into() }.resolve(space, 1.0).unwrap_or(camera);
    usual.zoomed(usual.height_at_target() / height)
}
