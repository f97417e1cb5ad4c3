//! Controllers: each chooses how coarsely to draw the next frame.

use super::Steering;
use crate::{Result, suggest};

/// Chooses a frame's coarseness: 1 is full quality, and 2 takes half the samples.
pub trait Controller: Send {
    /// The coarseness of this frame.
    fn choose(&mut self, frame: &mut Steering) -> Result<f64>;

    /// Hears how long the frame took to draw, if that was validly measured.
    fn observe(&mut self, _march_ms: f64) {}
}

/// Makes a controller in its first state.
type Constructor = fn() -> Box<dyn Controller>;

/// Every controller, by the name that scenes use.
pub const CONTROLLERS: &[(&str, Constructor)] = &[
    ("fixed", || Box::new(Fixed)),
    ("last-frame", || Box::new(LastFrame { coarseness: 1.0, last_ms: None })),
    ("predictive", || Box::new(Predictive { coarseness: 1.0 })),
];

/// A new controller, or what is wrong with its name.
pub fn controller(name: &str) -> Result<Box<dyn Controller>, String> {
    let unknown = || {
        format!("unknown controller `{name}`; {}", suggest(name, CONTROLLERS.iter().map(|(name, _)| name)))
    };
    CONTROLLERS.iter().find(|(known, _)| *known == name).map(|(_, new)| new()).ok_or_else(unknown)
}

struct Fixed;

impl Controller for Fixed {
    fn choose(&mut self, _frame: &mut Steering) -> Result<f64> {
        Ok(1.0)
    }
}

/// Assumes that the next frame is like the last.
struct LastFrame {
    coarseness: f64,
    last_ms: Option<f64>,
}

impl Controller for LastFrame {
    fn choose(&mut self, frame: &mut Steering) -> Result<f64> {
        let overshoot = self.last_ms.take().map_or(1.0, |ms| ms / frame.target_ms());
        self.coarseness = (self.coarseness * overshoot).clamp(1.0, frame.max_coarseness());
        Ok(self.coarseness)
    }

    fn observe(&mut self, march_ms: f64) {
        self.last_ms = Some(march_ms);
    }
}

/// Probes, then takes the finest setting whose forecast, with its uncertainty as headroom, meets the target.
struct Predictive {
    coarseness: f64,
}

impl Predictive {
    /// A probe is kept in the picture if its setting is within this share of the best.
    const TOLERANCE: f64 = 0.05;
    /// After a jump the frame may be many times as dear, and a fine probe of it would take the whole target.
    const BLIND_PROBE: f64 = 4.0;

    fn solve(frame: &mut Steering) -> Option<f64> {
        // Where filling sets has taken the frame's time, a ruined picture would not win it back.
        let allowed = frame.target_ms().max(frame.spent().ms + 0.25 * frame.target_ms());
        let (mut too_fine, mut meets) = (1.0, frame.max_coarseness());
        let mut meets_target = |coarseness| {
            frame.forecast(coarseness).map(|time| time.ms + 0.5 * time.sigma_ms.min(time.ms) <= allowed)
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
}

impl Controller for Predictive {
    fn choose(&mut self, frame: &mut Steering) -> Result<f64> {
        let guess = Self::solve(frame).unwrap_or(self.coarseness.max(Self::BLIND_PROBE));
        frame.probe(guess)?;
        let best = Self::solve(frame).unwrap_or(self.coarseness);
        self.coarseness =
            if best > 1.0 && (best / guess - 1.0).abs() < Self::TOLERANCE { guess } else { best };
        Ok(self.coarseness)
    }
}
