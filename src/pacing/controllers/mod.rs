//! Controllers: each chooses how coarsely to draw the next frame.

mod baselines;
mod predictive;

pub(super) use baselines::{Fixed, LastFrame, TwoPass};
pub(super) use predictive::Predictive;

use super::{COUNTED, Steering};
use crate::Result;

/// Chooses the coarseness of one viewport's frames: 1 is full quality, and 2 takes half the samples.
pub trait Controller: Send {
    /// The coarseness of this frame. It is drawn afterwards, unless the controller has drawn it itself.
    fn choose(&mut self, frame: &mut Steering) -> Result<f64>;

    /// The predictor behind [`Steering::forecast`], where the scene names none.
    fn predictor(&self) -> &'static str {
        COUNTED
    }

    /// Where step and scale may both change: by what factor a step of this many voxels grows before the scale falls.
    fn step_first(&self, _step: f64) -> f64 {
        2.0
    }
}
