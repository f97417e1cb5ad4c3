//! The frames of a timeline on which a comparison is made.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

use crate::Result;
use crate::scene::{Document, Timeline};

/// Frames, in rising order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Poses {
    frames: BTreeSet<u32>,
    /// The frame after each, against which flicker is taken.
    #[serde(skip)]
    followers: BTreeSet<u32>,
}

impl Poses {
    /// One frame, and so no flicker.
    pub fn at(frame: u32) -> Self {
        Self::of([frame].into())
    }

    /// These frames, with no flicker.
    pub fn of(frames: BTreeSet<u32>) -> Self {
        Self { frames, followers: BTreeSet::new() }
    }

    /// So many frames, spread evenly over a timeline from its first; all of them if it has fewer.
    pub fn spread(count: u32, timeline: &Timeline) -> Self {
        let (length, count) = (timeline.frames(), count.clamp(1, timeline.frames()));
        let frame = |index: u32| (u64::from(index) * u64::from(length) / u64::from(count)) as u32;
        let frames: BTreeSet<_> = (0..count).map(frame).collect();
        Self {
            followers: frames.iter().map(|frame| frame + 1).filter(|&next| next < length).collect(),
            frames,
        }
    }

    /// Gives a scene without a timeline a full orbit, at a degree a frame.
    pub fn give_path(document: &mut Document) -> Result<()> {
        match document.tree()["timeline"].is_null() {
            true => document.set("timeline", json!({"events": [{"until": 360, "orbit": 360}]}), None),
            false => Ok(()),
        }
    }

    /// The frames that are judged and timed.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = u32> + '_ {
        self.frames.iter().copied()
    }

    /// Those, and the ones that are drawn only for flicker.
    pub(super) fn drawn(&self) -> impl Iterator<Item = u32> + '_ {
        self.frames.union(&self.followers).copied()
    }

    pub(super) fn is_judged(&self, frame: u32) -> bool {
        self.frames.contains(&frame)
    }

    pub(super) fn is_follower(&self, frame: u32) -> bool {
        self.followers.contains(&frame)
    }
}
