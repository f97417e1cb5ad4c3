//! The controllers against which Bruder, Frey and Ertl compare theirs.

use crate::Result;
use crate::pacing::{Controller, Steering};

#[derive(Default)]
pub struct Fixed;

impl Controller for Fixed {
    fn choose(&mut self, _frame: &mut Steering) -> Result<f64> {
        Ok(1.0)
    }
}

/// Scales the last frame's sampling by how far its time was from the target.
#[derive(Default)]
pub struct LastFrame {
    next: f64,
}

impl Controller for LastFrame {
    fn choose(&mut self, frame: &mut Steering) -> Result<f64> {
        let coarseness = frame.within_reach(self.next);
        let timing = frame.draw(coarseness, |ms| ms)?;
        if timing.is_valid() {
            self.next = coarseness * timing.ms / frame.target_ms();
        }
        Ok(coarseness)
    }

    fn predictor(&self) -> &'static str {
        "last-frame"
    }
}

/// Draws with a quarter of the last frame's samples. If that takes under half the target, it draws
/// again, as finely as the time that is left allows by linear extrapolation.
#[derive(Default)]
pub struct TwoPass {
    last: f64,
}

impl Controller for TwoPass {
    fn choose(&mut self, frame: &mut Steering) -> Result<f64> {
        let (first, target_ms) = (frame.within_reach(4.0 * self.last.max(1.0)), frame.target_ms());
        let before_ms = frame.spent().ms;
        let with_second_pass =
            |ms: f64| if ms < target_ms / 2.0 { target_ms.min(ms + (ms - before_ms) * first) } else { ms };
        let timing = frame.draw(first, with_second_pass)?;
        let left_ms = target_ms - frame.spent().ms;
        self.last = match timing.is_valid() && left_ms > target_ms / 2.0 {
            true => frame.within_reach(first * timing.ms / left_ms),
            false => first,
        };
        Ok(self.last)
    }

    fn predictor(&self) -> &'static str {
        "last-frame"
    }
}
