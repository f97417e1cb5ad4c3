//! When each texture set was resident, and when it was evicted or refused.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::curve::frames_per_bucket;
use crate::strategy::{Event, EventKind};

/// Later sets share one more lane.
const MAX_LANES: usize = 32;
const SHARED_LANE: &str = "(other sets)";

pub struct Lanes {
    /// Marks are wider than a bucket, and each has a tooltip, so fewer of them are kept.
    frames_per_mark: u64,
    pub by_set: IndexMap<String, Lane>,
    lane_of_texture: HashMap<u64, usize>,
}

#[derive(Default)]
pub struct Lane {
    /// The frame of a provision, and that of the eviction once there is one.
    pub stays: Vec<(u64, Option<u64>)>,
    pub marks: Vec<Mark>,
    textures: usize,
}

/// An event, and how many like it follow too closely to be told apart.
pub struct Mark {
    pub event: Event,
    pub more: u64,
}

impl Lanes {
    pub fn new(frames: u32) -> Self {
        let frames_per_mark = frames_per_bucket(frames.saturating_mul(2));
        Self { frames_per_mark, by_set: IndexMap::new(), lane_of_texture: HashMap::new() }
    }

    pub fn add(&mut self, event: &Event) {
        match (event.kind, event.texture) {
            (EventKind::Provision, Some(texture)) => self.enter(event, texture),
            // The texture is reused for another set.
            (EventKind::Rebuild, Some(texture)) => {
                self.leave(event.frame, texture);
                self.enter(event, texture);
            }
            (EventKind::Evict, Some(texture)) => {
                self.leave(event.frame, texture);
                self.mark(event);
            }
            (EventKind::Refuse, _) if !event.set.is_empty() => self.mark(event),
            _ => {}
        }
    }

    fn lane(&mut self, set: &str) -> usize {
        let has_own = self.by_set.len() < MAX_LANES || self.by_set.contains_key(set);
        let entry = self.by_set.entry(if has_own { set } else { SHARED_LANE }.into());
        let index = entry.index();
        entry.or_default();
        index
    }

    fn enter(&mut self, event: &Event, texture: u64) {
        let index = self.lane(&event.set);
        self.lane_of_texture.insert(texture, index);
        let lane = &mut self.by_set[index];
        lane.textures += 1;
        match lane.stays.last_mut() {
            Some((_, end)) if end.is_none_or(|end| event.frame - end < self.frames_per_mark) => *end = None,
            _ => lane.stays.push((event.frame, None)),
        }
    }

    fn leave(&mut self, frame: u64, texture: u64) {
        let Some(index) = self.lane_of_texture.remove(&texture) else { return };
        let lane = &mut self.by_set[index];
        lane.textures -= 1;
        if let (0, Some((_, end))) = (lane.textures, lane.stays.last_mut()) {
            *end = Some(frame);
        }
    }

    fn mark(&mut self, event: &Event) {
        let index = self.lane(&event.set);
        let marks = &mut self.by_set[index].marks;
        let last = marks.iter_mut().rfind(|mark| mark.event.kind == event.kind);
        match last.filter(|mark| event.frame - mark.event.frame < self.frames_per_mark) {
            Some(mark) => mark.more += 1,
            None => marks.push(Mark { event: event.clone(), more: 0 }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constant_eviction_of_many_sets_takes_few_lanes_and_marks_and_loses_no_count() {
        let mut lanes = Lanes::new(100_000);
        for frame in 0..100_000 {
            for kind in [EventKind::Provision, EventKind::Evict] {
                let set = format!("set {}", frame % 100);
                lanes.add(&Event { frame, set, texture: Some(frame), ..Event::new(kind, "", "") });
            }
        }
        assert_eq!(lanes.by_set.len(), MAX_LANES + 1);
        assert!(lanes.by_set.values().all(|lane| lane.marks.len() + lane.stays.len() <= 400));
        let marks = lanes.by_set.values().flat_map(|lane| &lane.marks);
        assert_eq!(marks.map(|mark| 1 + mark.more).sum::<u64>(), 100_000);
    }
}
