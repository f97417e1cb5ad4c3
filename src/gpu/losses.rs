//! Losing a device on purpose, to try what then becomes of results and unsaved work.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Device losses that are yet to happen; none by default. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Losses(Arc<Mutex<VecDeque<u32>>>);

impl Losses {
    fn countdowns(&self) -> MutexGuard<'_, VecDeque<u32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Destroys a device once this many more submissions have ended, counted from any loss that is still due.
    pub fn after(&self, submissions: u32) {
        self.countdowns().push_back(submissions);
    }

    /// Counts a submission, and says whether its device is to be lost.
    pub(super) fn is_due(&self) -> bool {
        let mut countdowns = self.countdowns();
        let is_over = |left: &mut u32| {
            *left = left.saturating_sub(1);
            *left == 0
        };
        countdowns.pop_front_if(is_over).is_some()
    }
}
