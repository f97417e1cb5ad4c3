//! The paper's search for a sampling rate: linear extrapolation until the target is bracketed, then false position.

use crate::Result;
use crate::pacing::{Controller, Steering};

const MAX_ITERATIONS: usize = 16;
const CLOSE_ENOUGH: f64 = 0.01;
/// The rate may rise by this share of itself per frame. It may fall at once.
const MAX_RISE: f64 = 0.8;

/// The paper's controller.
pub struct Search {
    /// Samples as a share of those at full quality.
    rate: f64,
}

impl Default for Search {
    fn default() -> Self {
        Self { rate: 1.0 }
    }
}

impl Controller for Search {
    fn choose(&mut self, frame: &mut Steering) -> Result<f64> {
        let (target, ceiling) = (frame.target_ms(), self.rate * (1.0 + MAX_RISE));
        frame.probe_if_wanted(self.rate.recip())?;
        // The nearest (rate, time) known below the target, and above it.
        let (mut below, mut above) = (None::<(f64, f64)>, None);
        for _ in 0..MAX_ITERATIONS {
            let Some(time) = frame.forecast(self.rate.recip()).map(|forecast| forecast.ms) else { break };
            if (time / target - 1.0).abs() < CLOSE_ENOUGH {
                break;
            }
            *(if time < target { &mut below } else { &mut above }) = Some((self.rate, time));
            let next = match below.zip(above) {
                Some((low, high)) => low.0 + (high.0 - low.0) * (target - low.1) / (high.1 - low.1),
                None => self.rate * target / time,
            };
            self.rate = frame.within_reach(next.min(ceiling).recip()).recip();
        }
        Ok(self.rate.recip())
    }

    fn predictor(&self) -> &'static str {
        "krls"
    }
}
