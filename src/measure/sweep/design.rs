//! The factors of an experiment, and how its runs are numbered.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::measure::held::{Edits, overridden};
use crate::scene::Timeline;

/// Something that an experiment varies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Factor {
    pub name: String,
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Level {
    /// What stands in the factor's column.
    pub label: Value,
    pub set: Edits,
}

/// Combinations count from 1, the last factor fastest. Runs count from 1 too, and go through every
/// combination before any is repeated, so that a machine's drift falls on all alike.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Design {
    pub factors: Vec<Factor>,
    pub repeats: u32,
}

impl Factor {
    /// The last part of a dotted name.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// A word speaks for itself, and a number needs its factor: `bricks`, but `step 0.5`.
    pub fn caption(&self, level: &Level) -> String {
        if level.label.is_string() { level.text() } else { format!("{} {}", self.short_name(), level.text()) }
    }
}

impl Level {
    pub fn text(&self) -> String {
        self.label.as_str().map_or_else(|| self.label.to_string(), Into::into)
    }
}

impl Design {
    /// Saturates, for a design that is yet to be refused.
    pub fn combinations(&self) -> u32 {
        self.factors.iter().fold(1, |count, factor| count.saturating_mul(factor.levels.len() as u32))
    }

    pub fn runs(&self) -> u32 {
        self.combinations().saturating_mul(self.repeats)
    }

    /// A run's combination, and which repeat of that it is.
    pub fn split(&self, run: u32) -> (u32, u32) {
        ((run - 1) % self.combinations() + 1, (run - 1) / self.combinations() + 1)
    }

    /// The index of each factor's level.
    pub fn indices(&self, combination: u32) -> Vec<usize> {
        let digits = self.factors.iter().rev().scan(combination as usize - 1, |rest, factor| {
            let digit = *rest % factor.levels.len();
            *rest /= factor.levels.len();
            Some(digit)
        });
        digits.collect::<Vec<_>>().into_iter().rev().collect()
    }

    pub fn levels(&self, combination: u32) -> impl Iterator<Item = &Level> {
        self.factors.iter().zip(self.indices(combination)).map(|(factor, index)| &factor.levels[index])
    }

    /// A warning for each factor whose levels do not last through the timeline of a scene.
    pub fn overridden_in(&self, scene: &Value) -> IndexSet<String> {
        let keys = self.factors.iter().flat_map(|factor| {
            let keys = factor.levels.iter().flat_map(|level| level.set.keys());
            keys.map(|key| (format!("the factor `{}`", factor.name), key.as_str()))
        });
        overridden(Timeline::deserialize(&scene["timeline"]).unwrap_or_default().edits(), keys)
    }

    /// Such as `combination 3 (device.budget: 8 MiB, method: bricks)`.
    pub fn describe(&self, combination: u32) -> String {
        let levels = self.factors.iter().zip(self.levels(combination));
        let levels: Vec<_> =
            levels.map(|(factor, level)| format!("{}: {}", factor.name, level.text())).collect();
        format!("combination {combination} ({})", levels.join(", "))
    }
}
