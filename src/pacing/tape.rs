//! Every clock reading that a frame's decisions depend on, to be recorded and later given back.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Drawn, Timing};

/// One answer of a clock.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    /// The GPU time of a viewport so far, after uploads or copies.
    Spent(Timing),
    /// A probe or a pass, with the work from which predictors learn.
    Pass(Drawn),
    /// Whether a refill had used up its time.
    Late(bool),
}

#[derive(Default)]
enum Reel {
    #[default]
    Off,
    Recording(Vec<Reading>),
    Playing {
        readings: VecDeque<Reading>,
        skim: bool,
    },
}

/// Stands between the clocks and those who read them. Clones share one tape. Until it records or
/// plays, and where it runs out, readings pass unchanged.
#[derive(Clone, Default)]
pub struct Tape(Arc<Mutex<Reel>>);

impl Tape {
    fn reel(&self) -> MutexGuard<'_, Reel> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps the readings from now on.
    pub fn record(&self) {
        *self.reel() = Reel::Recording(Vec::new());
    }

    /// Gives these readings in place of the next ones. With `skim` no picture is wanted, so passes
    /// that leave nothing else behind are not drawn.
    pub fn play(&self, readings: &[Reading], skim: bool) {
        *self.reel() = Reel::Playing { readings: readings.iter().copied().collect(), skim };
    }

    /// Ends recording or playing, and returns what was recorded.
    pub fn stop(&self) -> Vec<Reading> {
        match std::mem::take(&mut *self.reel()) {
            Reel::Recording(readings) => readings,
            _ => Vec::new(),
        }
    }

    /// Whether its times may be those of another GPU.
    pub fn is_playing(&self) -> bool {
        matches!(*self.reel(), Reel::Playing { .. })
    }

    /// The next pass, if it need not be drawn.
    pub fn skim(&self) -> Option<Drawn> {
        let Reel::Playing { readings, skim: true } = &mut *self.reel() else { return None };
        let Reading::Pass(drawn) = *readings.front()? else { return None };
        readings.pop_front();
        Some(drawn)
    }

    fn exchange(&self, measured: Reading) -> Option<Reading> {
        match &mut *self.reel() {
            Reel::Off => {}
            Reel::Recording(readings) => readings.push(measured),
            Reel::Playing { readings, .. } => return readings.pop_front(),
        }
        None
    }

    /// Passes a [`Reading::Spent`].
    pub fn spent(&self, measured: Timing) -> Timing {
        if let Some(Reading::Spent(taped)) = self.exchange(Reading::Spent(measured)) {
            taped
        } else {
            measured
        }
    }

    /// Passes a [`Reading::Pass`].
    pub fn pass(&self, measured: Drawn) -> Drawn {
        if let Some(Reading::Pass(taped)) = self.exchange(Reading::Pass(measured)) { taped } else { measured }
    }

    /// Passes a [`Reading::Late`].
    pub fn late(&self, measured: bool) -> bool {
        if let Some(Reading::Late(taped)) = self.exchange(Reading::Late(measured)) { taped } else { measured }
    }
}
