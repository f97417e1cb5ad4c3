//! How one sequence of pictures departs from another: on each frame, and from one frame to the next.

use glam::Vec3;
use rayon::prelude::*;
use serde::Serialize;

use super::{ImageError, Poses};
use crate::{Picture, Result};

/// The error of a sequence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Deviation {
    /// Pooled over the poses.
    #[serde(flatten)]
    pub error: ImageError,
    /// The root mean square of how much each colour's error changes from a pose to the next frame.
    /// None without a path.
    pub flicker: Option<f64>,
    /// The error on each pose.
    pub per_pose: Vec<ImageError>,
}

/// Takes the frames that some poses draw, in order.
pub(super) struct Deviations<'a> {
    poses: &'a Poses,
    per_pose: Vec<ImageError>,
    last_errors: Vec<Vec3>,
    squared_changes: Vec<f64>,
}

impl<'a> Deviations<'a> {
    pub fn new(poses: &'a Poses) -> Self {
        Self { poses, per_pose: Vec::new(), last_errors: Vec::new(), squared_changes: Vec::new() }
    }

    /// Returns the frame's error, if it is a pose.
    pub fn add(&mut self, frame: u32, picture: &Picture, truth: &Picture) -> Result<Option<ImageError>> {
        super::metrics::check_comparable(picture, truth)?;
        let error = self.poses.is_judged(frame).then(|| ImageError::between(picture, truth)).transpose()?;
        self.per_pose.extend(error);
        let last = std::mem::take(&mut self.last_errors);
        let pairs = picture.pixels.par_iter().zip(&truth.pixels);
        let errors = pairs.map(|(a, b)| Vec3::from_slice(a) - Vec3::from_slice(b));
        // A timeline may change the size.
        if self.poses.is_follower(frame) && errors.len() == last.len() {
            let changes: Vec<_> =
                errors.clone().zip(last).map(|(now, last)| now.distance_squared(last)).collect();
            let count = 3 * changes.len();
            self.squared_changes.push(changes.into_iter().map(f64::from).sum::<f64>() / count as f64);
        }
        if self.poses.is_follower(frame + 1) {
            self.last_errors = errors.collect();
        }
        Ok(error)
    }

    pub fn finish(self) -> Option<Deviation> {
        let Self { per_pose, squared_changes: squares, .. } = self;
        let flicker =
            (!squares.is_empty()).then(|| (squares.iter().sum::<f64>() / squares.len() as f64).sqrt());
        Some(Deviation { error: ImageError::pooled(&per_pose)?, flicker, per_pose })
    }
}
