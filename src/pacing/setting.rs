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

    /// How many samples at full quality each of its samples stands for.
    pub fn coarseness(self) -> f64 {
        self.step_factor / self.scale.powi(2)
    }
}

/// How a coarseness is spent on step and scale.
#[derive(Clone, Copy, Debug)]
pub struct Trade {
    /// What may change.
    pub adapt: Adapt,
    /// Where both may, all three axes thin alike once the step has grown by this factor.
    pub step_first: f64,
    /// And the step alone takes any coarseness up to this, which is at least `step_first`.
    pub step_only: f64,
}

impl Trade {
    /// The setting that takes one sample for every `coarseness` of [`Setting::FULL`].
    pub fn setting(self, coarseness: f64) -> Setting {
        let step_factor = match self.adapt {
            Adapt::Step => coarseness,
            Adapt::Scale => 1.0,
            Adapt::Both if coarseness <= self.step_only => coarseness,
            Adapt::Both => self.step_first * (coarseness / self.step_first).cbrt(),
        };
        Setting { step_factor, scale: (step_factor / coarseness).sqrt() }
    }

    /// The coarseness at which the picture is an eighth as wide or, if it must stay, the step 16 times as long.
    pub fn max_coarseness(self) -> f64 {
        match self.adapt {
            Adapt::Step => MAX_STEP_FACTOR,
            Adapt::Scale => MIN_SCALE.powi(-2),
            Adapt::Both => self.step_first * MIN_SCALE.powi(-3),
        }
    }
}
