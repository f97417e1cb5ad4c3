//! Controllers: each chooses how coarsely to draw the next frame.

mod baselines;
mod predictive;

pub(super) use baselines::{Fixed, LastFrame, TwoPass};
pub(super) use predictive::Predictive;

use super::{COUNTED, Steering, Trade};
use crate::Result;
use crate::scene::Adapt;

/// Chooses the coarseness of one viewport's frames: 1 is full quality, and 2 takes half the samples.
pub trait Controller: Send {
    /// The coarseness of this frame. It is drawn afterwards, unless the controller has drawn it itself.
    fn choose(&mut self, frame: &mut Steering) -> Result<f64>;

    /// The predictor behind [`Steering::forecast`], where the scene names none.
    fn predictor(&self) -> &'static str {
        COUNTED
    }

    /// How it spends coarseness on step and scale.
    fn trade(&self, adapt: Adapt) -> Trade {
        Trade { adapt, step_first: 2.0, step_only: 2.0 }
    }
}
