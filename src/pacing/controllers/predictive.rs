//! Probes the frame, then takes the finest setting whose forecast, with its uncertainty as headroom,
//! meets the target.

use crate::Result;
use crate::pacing::{Controller, Steering, Trade};
use crate::scene::Adapt;

/// Standard deviations of the forecast that are kept free.
const HEADROOM: f64 = 0.5;
/// A probe stays in the picture if its coarseness is within this share of the best.
const TOLERANCE: f64 = 0.03;
/// After a jump the frame may be many times as dear, and a fine probe of it would take the whole target.
const BLIND_PROBE: f64 = 4.0;

#[derive(Default)]
pub struct Predictive {
    coarseness: f64,
}

fn finest_that_meets_target(frame: &mut Steering) -> Option<f64> {
    // Where filling sets has taken the frame's time, a ruined picture would not win it back.
    let allowed = frame.target_ms().max(frame.spent().ms + 0.15 * frame.target_ms());
    let (mut too_fine, mut meets) = (1.0, frame.within_reach(f64::INFINITY));
    let mut meets_target = |coarseness| {
        frame.forecast(coarseness).map(|time| time.ms + HEADROOM * time.sigma_ms.min(time.ms) <= allowed)
    };
    if meets_target(1.0)? {
        return Some(1.0);
    }
    while meets / too_fine > 1.002 {
        let middle = f64::sqrt(too_fine * meets);
        *(if meets_target(middle)? { &mut meets } else { &mut too_fine }) = middle;
    }
    Some(meets)
}

impl Controller for Predictive {
    fn choose(&mut self, frame: &mut Steering) -> Result<f64> {
        let guess = finest_that_meets_target(frame)
            .filter(|_| !frame.is_blind())
            .unwrap_or(self.coarseness.max(BLIND_PROBE));
        frame.probe(guess)?;
        let best = finest_that_meets_target(frame).unwrap_or(self.coarseness);
        self.coarseness = if best > 1.0 && (best / guess - 1.0).abs() < TOLERANCE { guess } else { best };
        Ok(self.coarseness)
    }

    /// Any scale under 1 blurs the whole picture when it is stretched, so the step alone goes further.
    fn trade(&self, adapt: Adapt) -> Trade {
        Trade { adapt, step_first: 2.5, step_only: 3.5 }
    }
}
