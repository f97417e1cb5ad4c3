//! The record of each decision about memory, strategies and reloads.

use serde::{Deserialize, Serialize};

/// One row of `events.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The frame that it preceded.
    pub frame: u64,
    /// What happened.
    pub kind: EventKind,
    /// The set concerned, if any.
    pub set: String,
    /// The bytes concerned, if any.
    pub bytes: Option<u64>,
    /// Why.
    pub reason: String,
    /// The viewport that asked, if any.
    pub viewport: String,
    /// Tells the set's texture from others of the same name. It lasts from provision to eviction.
    pub texture: Option<u64>,
}

/// The kinds of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    /// A set was allocated.
    Provision,
    /// A set was freed.
    Evict,
    /// A strategy or set did not fit.
    Refuse,
    /// The providers ran again, or a set's texture was reused for new content.
    Rebuild,
    /// A shader, manifest or scene was read again.
    Reload,
    /// A viewport changed its strategy.
    Select,
    /// Sets keep being evicted and provisioned again.
    Thrash,
    /// Something went wrong, and the frames go on.
    Problem,
}

impl Event {
    /// An event that concerns no set. The session fills in the frame.
    pub fn new(kind: EventKind, viewport: &str, reason: impl Into<String>) -> Self {
        Self {
            frame: 0,
            kind,
            set: String::new(),
            bytes: None,
            reason: reason.into(),
            viewport: viewport.into(),
            texture: None,
        }
    }
}
