//! YAML that has been typed and is not yet part of the scene. It stays until the session has taken it,
//! so a refusal loses nothing.

use std::collections::BTreeMap;

use serde_json::Value;

use super::remote::{Remote, viewport_key};
use crate::Result;
use crate::scene::Document;
use crate::session::{Request, Snapshot, Ticket};

/// Stands for the scene's whole text, where the other drafts have a dotted key. It sorts before them.
pub const WHOLE: &str = "YAML";

struct Draft {
    text: String,
    /// That of the scene when the typing began.
    revision: u64,
    sent: Option<Ticket>,
}

#[derive(Default)]
pub struct Drafts(BTreeMap<String, Draft>);

fn value_of(key: &str, text: &str) -> Result<Value> {
    Ok(Document::parse(text, key.as_ref())?.tree().clone())
}

/// Whether the viewport or volume that a key belongs to is still in the scene.
fn has_place(key: &str, Snapshot { status, .. }: &Snapshot) -> bool {
    match key.split_once('.') {
        Some(("viewports", _)) => {
            status.viewports.keys().any(|name| key.starts_with(&viewport_key(name, "")))
        }
        Some(("volumes", name)) => status.scene.volumes.contains_key(name),
        _ => true,
    }
}

impl Drafts {
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|draft| draft.text.as_str())
    }

    pub fn write(&mut self, key: &str, text: String, snapshot: &Snapshot) {
        let revision = self.0.get(key).map_or(snapshot.editing.revision, |draft| draft.revision);
        self.0.insert(key.into(), Draft { text, revision, sent: None });
    }

    pub fn revert(&mut self, key: &str) {
        self.0.remove(key);
    }

    /// Whether applying it would also take back edits that were made after the typing began.
    pub fn is_outdated(&self, key: &str, snapshot: &Snapshot) -> bool {
        key == WHOLE && self.0.get(key).is_some_and(|draft| draft.revision != snapshot.editing.revision)
    }

    /// Forgets those that the scene has taken.
    pub fn follow(&mut self, snapshot: &Snapshot) {
        self.0.retain(|key, Draft { text, sent, .. }| {
            let is_taken = sent.take_if(|ticket| *ticket <= snapshot.answered).is_some()
                && match key.as_str() {
                    WHOLE => text == snapshot.document.text(),
                    _ => value_of(key, text).is_ok_and(|value| value == *snapshot.document.value(key)),
                };
            !is_taken && has_place(key, snapshot)
        });
    }
}

/// Sends a draft to the session, if there is one and it is YAML.
pub fn apply(remote: &mut Remote, key: &str) -> Option<Ticket> {
    let text = remote.drafts.text(key)?;
    let ticket = if key == WHOLE {
        remote.send(Request::Rewrite(text.into()))
    } else {
        let value = value_of(key, text).map_err(|error| remote.notify(error.to_string())).ok()?;
        remote.set_all([(key.into(), value)])
    };
    remote.drafts.0.get_mut(key)?.sent = Some(ticket);
    Some(ticket)
}

/// Sends all that are not outdated, and returns the last ticket.
pub fn apply_all(remote: &mut Remote) -> Option<Ticket> {
    let fresh = remote.drafts.keys().filter(|key| !remote.drafts.is_outdated(key, &remote.snapshot));
    let keys: Vec<_> = fresh.cloned().collect();
    keys.iter().filter_map(|key| apply(remote, key)).max()
}
