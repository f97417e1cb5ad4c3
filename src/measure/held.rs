//! Keys of a scene that keep their values whatever its timeline sets.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::Result;
use crate::scene::{Command, Document};

/// Dotted keys and their values.
pub type Edits = IndexMap<String, Value>;

/// Whether two dotted keys are the same, or one lies below the other.
pub fn overlap(a: &str, b: &str) -> bool {
    a.split('.').zip(b.split('.')).all(|(a, b)| a == b)
}

/// A copy of a document after some edits.
pub fn edited<'a>(
    document: &Document,
    edits: impl IntoIterator<Item = (&'a String, &'a Value)>,
) -> Result<Document> {
    let mut document = document.clone();
    edits.into_iter().try_for_each(|(key, value)| document.set(key, value.clone(), None))?;
    Ok(document)
}

/// Makes each `set` among the commands end by restoring the held keys that it touches.
pub fn hold(commands: &mut [Command], held: &Edits) {
    for command in commands {
        let Command::Set { values, .. } = command else { continue };
        for (key, value) in held {
            let is_removed = |set: &str, to: &Value| {
                to.is_null() && set.starts_with("viewports.") && set.split('.').count() == 2
            };
            if values.iter().any(|(set, to)| overlap(set, key) && !is_removed(set, to)) {
                values.shift_remove(key);
                values.insert(key.clone(), value.clone());
            }
        }
    }
}

/// A warning for each key that a timeline's commands set too. Each key comes after the name of what set it first.
pub fn overridden<'a>(
    commands: impl IntoIterator<Item = Command>,
    keys: impl IntoIterator<Item = (String, &'a str)>,
) -> IndexSet<String> {
    let mut later = IndexSet::new();
    for command in commands {
        if let Command::Set { values, .. } = command {
            later.extend(values.into_keys());
        }
    }
    let warning = |(owner, key): (String, &str)| {
        let set = later.iter().find(|set| overlap(set, key))?;
        Some(format!("the timeline sets `{set}`, and from that frame on overrides {owner}"))
    };
    keys.into_iter().filter_map(warning).collect()
}
