//! Notices sets that keep being evicted and asked for again.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Event, EventKind, SetSpec, SourceId};
use crate::scene::Bytes;

const REMEMBERED_EVICTIONS: usize = 4096;
/// One set that comes back is chance; this many are a cycle.
const RETURNS_THAT_ARE_THRASHING: u32 = 3;

#[derive(Debug, Default)]
pub(super) struct Thrashing {
    /// Sets that were evicted to make room, each with the last turn in which it was claimed.
    evicted: VecDeque<(Arc<SetSpec>, u64)>,
    returns: u32,
    /// The largest working set seen, and the largest reported.
    working_set: u64,
    reported: u64,
}

impl Thrashing {
    pub fn evicted(&mut self, spec: Arc<SetSpec>, last_used: u64) {
        self.evicted.push_front((spec, last_used));
        self.evicted.truncate(REMEMBERED_EVICTIONS);
    }

    pub fn forget(&mut self, source: SourceId) {
        self.evicted.retain(|(spec, _)| !spec.comes_from(source));
    }

    /// `resident` gives the last turn and the bytes of each resident set. A returning set would have
    /// stayed had the budget held it and everything that was used since it was.
    pub fn provisioned(
        &mut self,
        spec: &SetSpec,
        viewport: &str,
        resident: impl Iterator<Item = (u64, u64)>,
    ) -> Option<Event> {
        let index = self.evicted.iter().position(|(evicted, _)| evicted.key() == spec.key())?;
        let since = self.evicted[index].1;
        let all = resident.chain(self.evicted.iter().map(|(spec, last_used)| (*last_used, spec.bytes())));
        let used_since = all.filter(|&(last_used, _)| last_used >= since).map(|(_, bytes)| bytes).sum();
        self.evicted.remove(index);
        self.returns += 1;
        self.working_set = self.working_set.max(used_since);
        (self.returns >= RETURNS_THAT_ARE_THRASHING && self.working_set > self.reported).then(|| {
            self.reported = self.working_set;
            let reason = format!(
                "evicted sets were needed again {} times; a budget of {} would hold all that are used in turn",
                self.returns,
                Bytes(self.working_set)
            );
            Event { set: spec.name.clone(), bytes: Some(self.working_set), ..Event::new(EventKind::Thrash, viewport, reason) }
        })
    }
}
