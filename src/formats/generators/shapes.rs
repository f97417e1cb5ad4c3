//! Signed distances, negative inside, from which the phantom is modelled.

use glam::Vec3;

/// A close estimate near the surface.
#[inline]
pub fn ellipsoid(point: Vec3, center: [f32; 3], radii: [f32; 3]) -> f32 {
    let scaled = (point - Vec3::from(center)) / Vec3::from(radii) + 1e-9;
    let length = scaled.length();
    length * (length - 1.0) / (scaled / Vec3::from(radii)).length()
}

/// A rod with round ends.
#[inline]
pub fn capsule(point: Vec3, from: [f32; 3], to: [f32; 3], radius: f32) -> f32 {
    let (offset, axis) = (point - Vec3::from(from), Vec3::from(to) - Vec3::from(from));
    (offset - axis * (offset.dot(axis) / axis.length_squared()).clamp(0.0, 1.0)).length() - radius
}

/// Capsules end to end.
#[inline]
pub fn tube(point: Vec3, path: &[[f32; 3]], radius: f32) -> f32 {
    path.windows(2).map(|ends| capsule(point, ends[0], ends[1], radius)).fold(f32::MAX, f32::min)
}

/// Both shapes, with a fillet of about `blend` where they meet.
#[inline]
pub fn join(a: f32, b: f32, blend: f32) -> f32 {
    let overlap = (blend - (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap / (4.0 * blend)
}

/// `shape` without `hole`, with the rim rounded by about `blend`.
#[inline]
pub fn carve(shape: f32, hole: f32, blend: f32) -> f32 {
    -join(-shape, hole, blend)
}
