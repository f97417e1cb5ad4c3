//! Between the world and the places in a pane.

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use glam::{DVec2, DVec3};

use crate::scene::{Camera, ClipPlane, Projection};

/// A camera and the area that its picture fills.
#[derive(Clone, Copy)]
pub struct Lens {
    pub camera: Camera,
    pub area: Rect,
}

impl Lens {
    /// World units per point, at the target.
    pub fn resolution(&self) -> f64 {
        self.camera.height_at_target() / f64::from(self.area.height())
    }

    /// Where a direction points in the pane, shortened as it turns along the line of sight.
    pub fn heading(&self, direction: DVec3) -> Vec2 {
        let [right, up, _] = self.camera.axes();
        vec2(direction.dot(right) as f32, -direction.dot(up) as f32)
    }

    /// How far a point lies ahead of the camera, as a share of the target's distance.
    fn depth(&self, point: DVec3) -> f64 {
        let Camera { position, target, projection, .. } = self.camera;
        match projection {
            Projection::Perspective { .. } => {
                (point - position).dot(self.camera.axes()[2]) / position.distance(target)
            }
            Projection::Orthographic { .. } => 1.0,
        }
    }

    /// Nothing for a point behind the camera.
    pub fn place(&self, point: DVec3) -> Option<Pos2> {
        let depth = Some(self.depth(point)).filter(|depth| *depth > 1e-3)?;
        Some(self.area.center() + self.heading((point - self.camera.target) / (depth * self.resolution())))
    }

    /// The part of a line that lies ahead of the camera.
    pub fn segment(&self, [start, end]: [DVec3; 2]) -> Option<[Pos2; 2]> {
        let cut = |point: DVec3, other: DVec3| {
            let (own, others) = (self.depth(point), self.depth(other));
            self.place(point)
                .or_else(|| self.place(point.lerp(other, ((0.01 - own) / (others - own)).clamp(0.0, 1.0))))
        };
        Some([cut(start, end)?, cut(end, start)?])
    }

    /// Where the ray through a place meets a plane.
    pub fn point_on(&self, plane: ClipPlane, place: Pos2) -> Option<DVec3> {
        let offset = (place - self.area.center()) / self.area.height();
        let (origin, direction) = self.camera.ray(DVec2::new(offset.x.into(), (-offset.y).into()));
        let distance = (plane.point - origin).dot(plane.normal) / direction.dot(plane.normal);
        distance.is_finite().then(|| origin + distance * direction)
    }

    /// How far a point must move along a unit direction to follow a drag. 0 if that cannot be seen.
    pub fn travel(&self, point: DVec3, direction: DVec3, drag: Vec2) -> f64 {
        let step = 20.0 * self.resolution();
        let seen =
            self.segment([point, point + step * direction]).map_or(Vec2::ZERO, |[start, end]| end - start);
        if seen.length() < 2.0 { 0.0 } else { step * f64::from(drag.dot(seen) / seen.length_sq()) }
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::pos2;

    use super::*;

    #[test]
    fn a_point_is_placed_where_the_camera_casts_its_ray() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut point = || DVec3::from([(); 3].map(|()| 10.0 * random.f64()));
        for projection in
            [Projection::Perspective { fov: 40.0 }, Projection::Orthographic { height: 30.0 }].repeat(50)
        {
            let camera = Camera { position: point() + 40.0, target: point(), up: DVec3::Z, projection };
            let lens = Lens { camera, area: Rect::from_min_size(pos2(70.0, 20.0), vec2(500.0, 300.0)) };
            let plane = ClipPlane { point: point(), normal: camera.axes()[2] };
            let found = lens.point_on(plane, lens.place(plane.point).unwrap()).unwrap();
            assert!(found.abs_diff_eq(plane.point, 1e-4), "{found} for {}", plane.point);
        }
    }
}
