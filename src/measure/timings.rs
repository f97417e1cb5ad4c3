//! `timings.csv`: the clock readings from which a run's decisions followed.

use serde::{Deserialize, Serialize};

use crate::pacing::{Clock, Drawn, Reading, Timing, Work};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    #[default]
    Spent,
    Pass,
    Late,
    InTime,
}

/// One [`Reading`].
#[derive(Default, Serialize, Deserialize)]
pub(super) struct TimingRow {
    pub frame: u64,
    kind: Kind,
    ms: f64,
    clock: Clock,
    submissions: u32,
    /// The five counts of the probe tiles, then those of the others.
    work: String,
}

impl TimingRow {
    pub fn new(frame: u64, reading: Reading) -> Self {
        let (kind, drawn) = match reading {
            Reading::Spent(timing) => (Kind::Spent, Drawn { timing, ..Drawn::default() }),
            Reading::Pass(drawn) => (Kind::Pass, drawn),
            Reading::Late(late) => (if late { Kind::Late } else { Kind::InTime }, Drawn::default()),
        };
        let counts = |Work { rays, samples, shaded, skips, longest }| {
            format!("{rays} {samples} {shaded} {skips} {longest}")
        };
        let work = match kind {
            Kind::Pass => [drawn.probe, drawn.rest].map(counts).join(" "),
            _ => String::new(),
        };
        let Timing { ms, clock } = drawn.timing;
        Self { frame, kind, ms, clock, submissions: drawn.submissions, work }
    }

    /// `None` if the row makes no sense.
    pub fn reading(&self) -> Option<Reading> {
        let is_sound = |number: &f64| (0.0..1e30).contains(number);
        let timing = Timing { ms: Some(self.ms).filter(is_sound)?, clock: self.clock };
        Some(match self.kind {
            Kind::Spent => Reading::Spent(timing),
            Kind::Late | Kind::InTime => Reading::Late(matches!(self.kind, Kind::Late)),
            Kind::Pass => {
                let counts = self.work.split(' ').map(|count| count.parse().ok().filter(is_sound));
                let counts: [f64; 10] = counts.collect::<Option<Vec<_>>>()?.try_into().ok()?;
                let [probe, rest] = [0, 1].map(|part| {
                    let [rays, samples, shaded, skips, longest] = counts.as_chunks().0[part];
                    Work { rays, samples, shaded, skips, longest }
                });
                Reading::Pass(Drawn { probe, rest, timing, submissions: self.submissions })
            }
        })
    }
}
