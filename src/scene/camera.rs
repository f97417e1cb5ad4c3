//! Cameras: what a scene states, the rest guessed, and how they move.

use glam::{DQuat, DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Flaw, below, read_value, require};
use crate::volume::{Grid, Header};

const DEFAULT_FOV: f64 = 30.0;

/// What a scene states of a camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CameraSpec {
    /// Where rays start.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<[f64; 3]>")]
    pub position: Option<DVec3>,
    /// The point in the middle of the picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<[f64; 3]>")]
    pub target: Option<DVec3>,
    /// The direction that points up in the picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<[f64; 3]>")]
    pub up: Option<DVec3>,
    /// The vertical field of view in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fov: Option<f64>,
    /// The picture's height in world units, for an orthographic camera.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<f64>,
}

/// A complete, right-handed camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where rays start.
    pub position: DVec3,
    /// The point in the middle of the picture.
    pub target: DVec3,
    /// The direction that points up in the picture.
    pub up: DVec3,
    /// How rays spread.
    pub projection: Projection,
}

/// How a camera's rays spread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// From one point.
    Perspective {
        /// The vertical field of view in degrees.
        fov: f64,
    },
    /// In parallel.
    Orthographic {
        /// The picture's height in world units.
        height: f64,
    },
}

fn are_parallel(a: DVec3, b: DVec3) -> bool {
    a.normalize_or_zero().cross(b.normalize_or_zero()).length() < 1e-9
}

impl CameraSpec {
    /// Reads and checks the camera of a viewport as it is written.
    pub fn read(viewport: &Value) -> Result<Self, Flaw> {
        let camera = read_value::<Option<Self>>("camera", &viewport["camera"])?.unwrap_or_default();
        camera.check().map(|()| camera).map_err(below("camera"))
    }

    pub(super) fn check(&self) -> Result<(), Flaw> {
        let both = self.fov.is_some() && self.height.is_some();
        require(!both, "height", "state `fov` for perspective or `height` for orthographic, not both")?;
        require(
            self.fov.is_none_or(|fov| fov > 0.0 && fov < 180.0),
            "fov",
            "it must lie between 0 and 180 degrees",
        )?;
        require(self.height.is_none_or(|height| height > 0.0), "height", "it must be above 0")
    }

    /// Looks down the z axis at a volume that shows little from the front, unless a direction is stated.
    pub fn suited_to(self, header: &Header) -> Self {
        let extent = header.grid.unit_to_world().matrix3.abs() * DVec3::ONE;
        let is_flat = 3.0 * extent.z < extent.x.min(extent.y);
        let from_above = self.position.is_none() && (header.seen_from_above || is_flat);
        Self { up: self.up.or(from_above.then_some(DVec3::Y)), ..self }
    }

    /// Completes the camera so that it shows `subject` whole, from the front (-y) with z up, in a
    /// picture whose width over height is `aspect`.
    pub fn resolve(&self, subject: &Grid, aspect: f64) -> Result<Camera, Flaw> {
        let fov = self.fov.unwrap_or(DEFAULT_FOV);
        let projection =
            self.height.map_or(Projection::Perspective { fov }, |height| Projection::Orthographic { height });
        let target = self.target.unwrap_or(subject.center());
        let position = self.position.unwrap_or_else(|| {
            let narrowest = ((fov.to_radians() / 2.0).tan() * aspect.min(1.0)).atan();
            // The corners of a scan are mostly empty, so the fit is a little tighter than their sphere.
            let distance =
                (0.85 / narrowest.sin()).max(1.1) * subject.radius() + target.distance(subject.center());
            let from_above = subject.dims.z == 1 || self.up.is_some_and(|up| are_parallel(up, DVec3::Y));
            target + distance * if from_above { DVec3::Z } else { DVec3::NEG_Y }
        });
        let forward = (target - position).normalize_or_zero();
        let up = self.up.unwrap_or(if are_parallel(forward, DVec3::Z) { DVec3::Y } else { DVec3::Z });
        Camera { position, target, up, projection }.checked()
    }
}

impl From<Camera> for CameraSpec {
    fn from(camera: Camera) -> Self {
        let (fov, height) = match camera.projection {
            Projection::Perspective { fov } => (Some(fov), None),
            Projection::Orthographic { height } => (None, Some(height)),
        };
        Self {
            position: Some(camera.position),
            target: Some(camera.target),
            up: Some(camera.up),
            fov,
            height,
        }
    }
}

impl Camera {
    pub(super) fn checked(self) -> Result<Self, Flaw> {
        let forward = self.target - self.position;
        let advice = "the camera stands on its target; move `position` or `target`";
        require(forward.try_normalize().is_some(), "position", advice)?;
        require(
            !are_parallel(forward, self.up),
            "up",
            "it must point across the line of sight, not along it",
        )?;
        Ok(self)
    }

    /// Unit vectors to the right, up and forward.
    pub fn axes(&self) -> [DVec3; 3] {
        let forward = (self.target - self.position).normalize();
        let right = forward.cross(self.up).normalize();
        [right, right.cross(forward), forward]
    }

    /// The picture's height in world units, at the target.
    pub fn height_at_target(&self) -> f64 {
        match self.projection {
            Projection::Perspective { fov } => {
                2.0 * self.position.distance(self.target) * (fov.to_radians() / 2.0).tan()
            }
            Projection::Orthographic { height } => height,
        }
    }

    /// The origin and direction of the ray through a point of the picture, given in picture heights
    /// to the right and up from its middle. Both are linear in the point: the direction is not normalised.
    pub fn ray(&self, point: DVec2) -> (DVec3, DVec3) {
        let [right, up, forward] = self.axes();
        let aside = (right * point.x + up * point.y) * self.height_at_target();
        match self.projection {
            Projection::Perspective { .. } => {
                (self.position, forward + aside / self.position.distance(self.target))
            }
            Projection::Orthographic { .. } => (self.position + aside, forward),
        }
    }

    /// Turned about `up` through the target, anticlockwise as seen from above.
    pub fn orbited(self, degrees: f64) -> Self {
        self.turned(DQuat::from_axis_angle(self.up.normalize(), degrees.to_radians()))
    }

    /// Raised about the target, stopping short of the poles.
    pub fn raised(self, degrees: f64) -> Self {
        let [right, _, forward] = self.axes();
        let from_pole = self.up.angle_between(-forward);
        let wanted = (from_pole - degrees.to_radians()).clamp(0.01, std::f64::consts::PI - 0.01);
        self.turned(DQuat::from_axis_angle(right, wanted - from_pole))
    }

    fn turned(self, turn: DQuat) -> Self {
        Self { position: self.target + turn * (self.position - self.target), ..self }
    }

    /// Moved sideways by picture heights, to the right and up.
    pub fn panned(self, by: DVec2) -> Self {
        let [right, up, _] = self.axes();
        let shift = (right * by.x + up * by.y) * self.height_at_target();
        Self { position: self.position + shift, target: self.target + shift, ..self }
    }

    /// Changed so that the target looks `factor` times as large.
    pub fn zoomed(self, factor: f64) -> Self {
        match self.projection {
            Projection::Perspective { .. } => {
                Self { position: self.target.lerp(self.position, factor.recip()), ..self }
            }
            Projection::Orthographic { height } => {
                Self { projection: Projection::Orthographic { height: height / factor }, ..self }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRONT: Camera = Camera {
        position: DVec3::new(0.0, -10.0, 0.0),
        target: DVec3::ZERO,
        up: DVec3::Z,
        projection: Projection::Perspective { fov: 90.0 },
    };

    #[test]
    fn the_camera_is_right_handed() {
        assert_eq!(FRONT.axes(), [DVec3::X, DVec3::Z, DVec3::Y]);
        assert!(FRONT.ray(DVec2::new(0.0, 0.5)).1.abs_diff_eq(DVec3::new(0.0, 1.0, 1.0), 1e-12));
    }

    #[test]
    fn flat_volumes_and_stacks_are_seen_from_above_unless_the_scene_says_otherwise() {
        let forward = |spec: CameraSpec, depth: u32, seen_from_above| {
            let grid = Grid::with_spacing([64, 64, depth].into(), DVec3::ONE);
            let header = Header { seen_from_above, ..Header::new("test", grid, crate::volume::Scalar::U8) };
            spec.suited_to(&header).resolve(&grid, 1.0).unwrap().axes()[2].round()
        };
        let (unstated, upright) =
            (CameraSpec::default(), CameraSpec { up: Some(DVec3::Z), ..Default::default() });
        assert_eq!([forward(unstated, 16, false), forward(unstated, 64, true)], [DVec3::NEG_Z; 2]);
        assert_eq!([forward(unstated, 64, false), forward(upright, 16, true)], [DVec3::Y; 2]);
    }

    #[test]
    fn orbiting_and_raising_keep_the_distance() {
        assert!(FRONT.orbited(90.0).position.abs_diff_eq(DVec3::new(10.0, 0.0, 0.0), 1e-12));
        assert!(FRONT.raised(30.0).position.abs_diff_eq(DVec3::new(0.0, -75_f64.sqrt(), 5.0), 1e-9));
        assert!(FRONT.raised(170.0).position.y < 0.0, "it stops before the pole");
    }
}
