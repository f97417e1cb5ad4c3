//! Taking back what a timeline has set, so that playing it does not change the experiment that is saved.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::player::Player;
use super::worker::Worker;
use crate::Result;
use crate::scene::Command;

/// For each key that the timeline has set, oldest first: its value before, and the timeline's last.
#[derive(Default)]
pub(super) struct Overwritten(IndexMap<String, [Value; 2]>);

impl Overwritten {
    /// A value that the user sets is theirs, even if the timeline's was the same.
    pub fn yield_to(&mut self, edits: &IndexMap<String, Value>) {
        self.0.retain(|key, _| !edits.contains_key(key));
    }
}

impl Worker {
    pub(super) fn apply_played(&mut self, command: &Command) -> Result<()> {
        if let Command::Set { values, .. } = command {
            for (key, value) in values {
                let now = self.session.document().value(key);
                let [before, played] = self.overwritten.0.entry(key.clone()).or_default();
                if played != now {
                    before.clone_from(now);
                }
                played.clone_from(value);
            }
        }
        self.apply(command)
    }

    /// Gives back the keys that still have the timeline's values, and then pauses it at its start.
    pub(super) fn rewind(&mut self) {
        let (mut document, mut values) = (self.session.document().clone(), IndexMap::new());
        for (key, [before, played]) in std::mem::take(&mut self.overwritten).0.into_iter().rev() {
            if *document.value(&key) == played && document.set(&key, before.clone(), None).is_ok() {
                values.insert(key.clone(), before);
                // The maps that were made only to hold it go too.
                for (dot, _) in key.rmatch_indices('.') {
                    let parent = &key[..dot];
                    let is_empty = document.value(parent).as_object().is_some_and(Map::is_empty);
                    if is_empty && self.revisions.on_disk.value(parent).is_null() {
                        _ = document.set(parent, Value::Null, None);
                        values.insert(parent.into(), Value::Null);
                    }
                }
            }
        }
        // If later edits contradict the old values, the scene stays as it is on the screen.
        if !values.is_empty() && self.apply(&Command::Set { values, asked_by: None }).is_ok() {
            self.player = Player::new(self.player.timeline.clone());
        }
    }
}
