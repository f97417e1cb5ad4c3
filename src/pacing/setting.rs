//! The quality at which a frame is drawn.

use crate::scene::Adapt;

const MAX_STEP_FACTOR: f64 = 16.0;
const MIN_SCALE: f64 = 0.125;

/// How much coarser than the scene asks a frame is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    /// Multiplies the step; at least 1.
    pub step_factor: f64,
    /// Multiplies the width and height; at most 1.
    pub scale: f64,
}

impl Setting {
    /// As the scene asks.
    pub const FULL: Self = Self { step_factor: 1.0, scale: 1.0 };

    /// The setting that takes one sample for every `coarseness` of [`Self::FULL`].
    pub fn new(coarseness: f64, adapt: Adapt) -> Self {
        let coarseness = coarseness.clamp(1.0, Self::max_coarseness(adapt));
        let step_factor = match adapt {
            Adapt::Step => coarseness,
            Adapt::Scale => 1.0,
            // The first doubling of the step shows less than any loss of pixels; then all three axes thin alike.
            Adapt::Both => coarseness.min(2.0 * (coarseness / 2.0).cbrt()),
        };
        Self { step_factor, scale: (step_factor / coarseness).sqrt() }
    }

    /// How many samples at full quality each of its samples stands for.
    pub fn coarseness(self) -> f64 {
        self.step_factor / self.scale.powi(2)
    }

    /// The coarseness at which the step is 16 times as long or the picture an eighth as wide.
    pub fn max_coarseness(adapt: Adapt) -> f64 {
        match adapt {
            Adapt::Step => MAX_STEP_FACTOR,
            Adapt::Scale => MIN_SCALE.powi(-2),
            Adapt::Both => MAX_STEP_FACTOR * MIN_SCALE.powi(-2),
        }
    }
}
