//! Counted work.

use std::ops::{Add, Mul};

use super::Setting;

/// What the shader counted in some tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    /// Pixels.
    pub rays: f64,
    /// Values fetched along rays.
    pub samples: f64,
    /// Samples that were visible.
    pub shaded: f64,
    /// Look-ups in a skipping structure.
    pub skips: f64,
    /// The sum over tiles of the dearest ray's cost, since rays that run together wait for it.
    pub longest: f64,
}

impl Work {
    /// What the same view would take at another setting.
    pub fn rescaled(self, from: Setting, to: Setting) -> Self {
        let density = from.step_factor / to.step_factor;
        let (along, skipping) = (self.samples + self.shaded, 2.0 * self.skips);
        let longest = self.longest * (along * density + skipping) / (along + skipping).max(1.0);
        Self { samples: self.samples * density, shaded: self.shaded * density, longest, ..self }
            * (to.scale / from.scale).powi(2)
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            rays: self.rays + other.rays,
            samples: self.samples + other.samples,
            shaded: self.shaded + other.shaded,
            skips: self.skips + other.skips,
            longest: self.longest + other.longest,
        }
    }
}

impl Mul<f64> for Work {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        let [rays, samples, shaded, skips, longest] =
            [self.rays, self.samples, self.shaded, self.skips, self.longest].map(|count| count * factor);
        Self { rays, samples, shaded, skips, longest }
    }
}
