//! Stores values on a thread of its own, so that a slow disk never holds up the window.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use crate::{Error, Result};

/// Of values that queue up, only the newest is stored. Dropping it waits for that.
pub struct Keeper<T> {
    values: Option<Sender<T>>,
    failures: Receiver<Error>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Keeper<T> {
    pub fn start(mut store: impl FnMut(T) -> Result<()> + Send + 'static) -> Self {
        let ((values, waiting), (failed, failures)) = (channel(), channel());
        let thread = std::thread::spawn(move || {
            let mut has_failed = false;
            while let Ok(value) = waiting.recv() {
                let outcome = store(waiting.try_iter().last().unwrap_or(value));
                // One message is enough for a folder that cannot be written.
                if !std::mem::replace(&mut has_failed, outcome.is_err()) {
                    outcome.unwrap_or_else(|error| _ = failed.send(error));
                }
            }
        });
        Self { values: Some(values), failures, thread: Some(thread) }
    }

    pub fn store(&self, value: T) {
        self.values.as_ref().map(|values| values.send(value));
    }

    pub fn take_failure(&self) -> Option<Error> {
        self.failures.try_recv().ok()
    }
}

impl<T> Drop for Keeper<T> {
    fn drop(&mut self) {
        self.values = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
