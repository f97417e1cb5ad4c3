//! The part of the world that a picture shows.

use glam::{DVec2, DVec3, UVec2};

use crate::scene::{Camera, ClipPlane};

/// The four sides of a picture and the plane in which its rays start. Normals point inwards and have length 1.
pub fn frustum(camera: &Camera, pixels: UVec2) -> [ClipPlane; 5] {
    let [right, up, forward] = camera.axes();
    let side = |edge: DVec2, along: DVec3| {
        let (point, direction) = camera.ray(edge);
        ClipPlane { point, normal: direction.cross(along).normalize() }
    };
    let (aside, above) = (DVec2::X * f64::from(pixels.x) / f64::from(pixels.y) / 2.0, DVec2::Y / 2.0);
    let start = ClipPlane { point: camera.position, normal: forward };
    [side(-aside, up), side(aside, -up), side(above, right), side(-above, -right), start]
}
