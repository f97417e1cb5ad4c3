//! A measured time, and the clock that measured it.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Where a time came from, best first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Clock {
    /// The GPU's own timestamps.
    #[default]
    Timestamps,
    /// The host's clock from submission to completion, on a device without timestamps.
    Wall,
    /// The host's clock, because the timestamps were invalid. Such a time trains no model.
    WallFallback,
}

impl Clock {
    /// What the reader of a GPU time from it should know.
    pub fn caveat(self) -> Option<&'static str> {
        (self != Self::Timestamps)
            .then_some("GPU times were taken by the host's clock, and include submitting and waiting")
    }
}

/// How long some GPU work took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    /// Milliseconds.
    pub ms: f64,
    /// The worst clock among its parts.
    pub clock: Clock,
}

impl Timing {
    /// No work.
    pub const ZERO: Self = Self { ms: 0.0, clock: Clock::Timestamps };

    /// The time between two timestamps. Some drivers return zeros, a reversed pair or none, and then
    /// `wall_ms` stands in.
    pub fn from_stamps(stamps: Option<[u64; 2]>, nanoseconds_per_tick: f64, wall_ms: f64) -> Self {
        match stamps {
            Some([start, end]) if start > 0 && end >= start => {
                Self { ms: (end - start) as f64 * nanoseconds_per_tick * 1e-6, clock: Clock::Timestamps }
            }
            _ => Self { ms: wall_ms, clock: Clock::WallFallback },
        }
    }

    /// The time of parts that ran side by side.
    pub fn longest(parts: [Self; 2]) -> Self {
        Self { ms: parts[0].ms.max(parts[1].ms), clock: parts[0].clock.max(parts[1].clock) }
    }

    /// Whether a model may learn from it.
    pub fn is_valid(&self) -> bool {
        self.clock != Clock::WallFallback && self.ms > 0.0
    }
}

impl AddAssign for Timing {
    fn add_assign(&mut self, other: Self) {
        *self = Self { ms: self.ms + other.ms, clock: self.clock.max(other.clock) };
    }
}
