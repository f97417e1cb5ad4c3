//! The time steps of a viewport, through which all of its volumes go together.

use indexmap::IndexMap;
use serde_json::Value;

use super::setup::Setup;

/// Those of the scene's volumes that a viewport reads and that have several time steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeSeries {
    /// How many steps the longest has.
    pub steps: u32,
    /// The step that it is on.
    pub step: u32,
    /// The dotted key of that step.
    pub key: String,
    /// The key and the number of steps of each.
    members: Vec<(String, u32)>,
}

impl TimeSeries {
    pub(super) fn of(setup: &Setup, viewport: &str) -> Option<Self> {
        let key = |volume: &str| format!("volumes.{volume}.time");
        let read = setup.viewports.get(viewport)?.volumes.iter();
        let stated = read.filter(|volume| setup.scene.volumes.contains_key(*volume));
        let counted = stated.map(|volume| (volume, setup.volumes[volume].reader.header().frames));
        let moving: Vec<_> = counted.filter(|(_, steps)| *steps > 1).collect();
        let &(longest, steps) = moving.iter().rev().max_by_key(|(_, steps)| *steps)?;
        let members = moving.iter().map(|(volume, steps)| (key(volume), *steps)).collect();
        Some(Self { steps, step: setup.scene.volumes[longest].time, key: key(longest), members })
    }

    /// The edits that go to a step. A shorter series stays at its last.
    pub fn edits_for(&self, step: u32) -> IndexMap<String, Value> {
        self.members.iter().map(|(key, steps)| (key.clone(), step.min(steps - 1).into())).collect()
    }
}
