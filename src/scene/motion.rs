//! The steps of generated camera paths. Each starts from wherever the camera is.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, FloatExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Camera, CameraSpec, Flaw, Projection, require};

/// One step of a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Forward with its target, by this many times the distance to that.
    Fly(f64),
    /// About its target, `up` included.
    Turn(DQuat),
    /// A share of the way to a keyframe.
    Toward(CameraSpec, f64),
}

impl Motion {
    /// The camera after it.
    pub fn apply(&self, camera: Camera) -> Result<Camera, Flaw> {
        let Camera { position, target, up, .. } = camera;
        Ok(match *self {
            Self::Fly(distances) => {
                let shift = (target - position) * distances;
                Camera { position: position + shift, target: target + shift, ..camera }
            }
            Self::Turn(turn) => {
                Camera { position: target + turn * (position - target), up: turn * up, ..camera }
            }
            Self::Toward(keyframe, share) => {
                let goal = completed(keyframe, camera)?;
                let moved = if share < 1.0 { between(camera, goal, share) } else { goal };
                match keyframe.position {
                    Some(_) => moved,
                    // It looks around from where it stands.
                    None => Camera { position, ..moved },
                }
            }
        })
    }
}

/// What a keyframe leaves out stays as it is.
fn completed(keyframe: CameraSpec, camera: Camera) -> Result<Camera, Flaw> {
    let stated = (keyframe.fov.map(|fov| Projection::Perspective { fov }))
        .or(keyframe.height.map(|height| Projection::Orthographic { height }));
    Camera {
        position: keyframe.position.unwrap_or(camera.position),
        target: keyframe.target.unwrap_or(camera.target),
        up: keyframe.up.unwrap_or(camera.up),
        projection: stated.unwrap_or(camera.projection),
    }
    .checked()
}

/// The target moves straight and the camera swings around it, so it neither crosses what it looks at
/// nor tilts its horizon.
fn between(from: Camera, to: Camera, share: f64) -> Camera {
    let geometric = |from: f64, to: f64| from * (to / from).powf(share);
    let (up, lean) = (from.up.normalize(), DQuat::from_rotation_arc(from.up.normalize(), to.up.normalize()));
    let [start, end] = [from.position - from.target, lean.inverse() * (to.position - to.target)];
    let [ahead, aside] = [start.reject_from(up), up.cross(start)].map(DVec3::normalize);
    let azimuth = end.dot(aside).atan2(end.dot(ahead)) * share;
    let from_pole = up.angle_between(start).lerp(up.angle_between(end), share);
    let direction = (ahead * azimuth.cos() + aside * azimuth.sin()) * from_pole.sin() + up * from_pole.cos();

    let (leaned, target) = (DQuat::IDENTITY.slerp(lean, share), from.target.lerp(to.target, share));
    let projection = match (from.projection, to.projection) {
        (Projection::Perspective { fov: a }, Projection::Perspective { fov: b }) => {
            Projection::Perspective { fov: a.lerp(b, share) }
        }
        (Projection::Orthographic { height: a }, Projection::Orthographic { height: b }) => {
            Projection::Orthographic { height: geometric(a, b) }
        }
        (_, other_kind) => other_kind,
    };
    let position = target + leaned * direction * geometric(start.length(), end.length());
    Camera { position, target, up: leaned * up, projection }
}

/// Poses around the target, spread evenly over all directions and rolls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub(super) struct RandomPoses {
    /// The same seed gives the same poses on every machine.
    seed: u64,
    /// The least and the most magnification against the start.
    zoom: [f64; 2],
}

impl Default for RandomPoses {
    fn default() -> Self {
        Self { seed: 0, zoom: [1.0; 2] }
    }
}

impl RandomPoses {
    pub fn check(&self) -> Result<(), Flaw> {
        let [least, most] = self.zoom;
        require(0.0 < least && least <= most, "zoom", "write [least, most], both above 0")
    }

    /// The turn and the magnification of a pose. Pose 0 is the start.
    fn pose(&self, number: u32) -> (DQuat, f64) {
        if number == 0 {
            return (DQuat::IDENTITY, 1.0);
        }
        // A hash, since a library's generator may change with its version.
        let hash = blake3::hash([self.seed, number.into()].map(u64::to_le_bytes).as_flattened());
        let words = hash.as_bytes().as_chunks::<8>().0;
        let [split, first, second, zoom] =
            std::array::from_fn(|index| u64::from_le_bytes(words[index]) as f64 / u64::MAX as f64);
        // Shoemake's construction of a uniform rotation.
        let [(x, y), (z, w)] = [first, second].map(|turns| (TAU * turns).sin_cos());
        let (a, b, [least, most]) = ((1.0 - split).sqrt(), split.sqrt(), self.zoom);
        (DQuat::from_xyzw(a * x, a * y, b * z, b * w), least * (most / least).powf(zoom))
    }

    /// The turn and the zoom that lead from a pose to the next.
    pub fn step_from(&self, number: u32) -> (DQuat, f64) {
        let ((before, zoom_before), (after, zoom_after)) = (self.pose(number), self.pose(number + 1));
        (after * before.inverse(), zoom_after / zoom_before)
    }
}
