//! The messages to a live session: how they queue, and when they cut a frame short.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::{Request, Ticket};
use crate::scene::Command;

/// An out-of-date frame that has run this long is not worth waiting for.
const SLOW_FRAME: Duration = Duration::from_millis(700);
/// Input with no gap this long is one gesture, during which even slow frames are finished.
const GESTURE_GAP: Duration = Duration::from_millis(250);

#[derive(Debug, PartialEq)]
pub(super) enum Message {
    Request(Ticket, Request),
    PluginsSaved,
    SceneSaved,
    FrameEnded,
    Quit,
}

impl Message {
    fn ends_patience(&self) -> bool {
        matches!(self, Self::Quit | Self::Request(_, Request::Record(_)))
    }

    /// Whether carrying out `earlier` just before this one would leave no trace.
    fn supersedes(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (
                Self::Request(_, Request::Apply(Command::Set { values: new, .. })),
                Self::Request(_, Request::Apply(Command::Set { values: old, .. })),
            ) => new.keys().eq(old.keys()),
            _ => self == earlier,
        }
    }
}

/// Tells the listener that the frame is over, even if it panicked.
struct EndOfFrame(Sender<Message>);

impl Drop for EndOfFrame {
    fn drop(&mut self) {
        _ = self.0.send(Message::FrameEnded);
    }
}

pub(super) struct Inbox {
    sender: Sender<Message>,
    receiver: Receiver<Message>,
    waiting: Vec<Message>,
    cancel: Arc<AtomicBool>,
    /// Whether edits let even a slow frame finish.
    pub patient: bool,
}

impl Inbox {
    pub fn new(cancel: Arc<AtomicBool>) -> Self {
        let (sender, receiver) = channel();
        Self { sender, receiver, waiting: Vec::new(), cancel, patient: false }
    }

    pub fn sender(&self) -> Sender<Message> {
        self.sender.clone()
    }

    fn receive(&self, deadline: Option<Instant>) -> Option<Message> {
        match deadline {
            Some(deadline) => {
                self.receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
            }
            None => self.receiver.recv().ok(),
        }
    }

    fn queue(&mut self, message: Message) {
        self.waiting.pop_if(|earlier| message.supersedes(earlier));
        self.waiting.push(message);
    }

    /// Every message so far. If there is none, it waits for one until the deadline.
    pub fn take(&mut self, deadline: Option<Instant>) -> Vec<Message> {
        while let Some(message) =
            self.receive(if self.waiting.is_empty() { deadline } else { Some(Instant::now()) })
        {
            self.queue(message);
        }
        std::mem::take(&mut self.waiting)
    }

    /// Runs a frame, and cancels it if messages make it obsolete: at once if it is `dispensable`, and
    /// otherwise when it is slow and the messages have stopped.
    pub fn during<T>(&mut self, dispensable: bool, frame: impl FnOnce() -> T) -> T {
        let end = EndOfFrame(self.sender());
        std::thread::scope(|scope| {
            let _end = end;
            scope.spawn(|| self.listen(dispensable));
            frame()
        })
    }

    fn listen(&mut self, dispensable: bool) {
        let (start, mut give_up) = (Instant::now(), None);
        let mut is_patient = self.patient && !dispensable;
        loop {
            match self.receive(give_up.take()) {
                Some(Message::FrameEnded) => return self.cancel.store(false, Ordering::Relaxed),
                Some(message) if is_patient && !message.ends_patience() => {
                    self.queue(message);
                }
                Some(message) => {
                    is_patient = false;
                    give_up = Some(match dispensable || message == Message::Quit {
                        true => start,
                        false => (start + SLOW_FRAME).max(Instant::now() + GESTURE_GAP),
                    });
                    self.queue(message);
                }
                None => self.cancel.store(true, Ordering::Relaxed),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(ticket: u64, key: &str) -> Message {
        Message::Request(Ticket(ticket), Request::Apply(Command::set(key, ticket)))
    }

    #[test]
    fn a_flood_of_one_key_leaves_its_last_value_and_keeps_the_order() {
        let mut inbox = Inbox::new(Arc::default());
        for message in [set(1, "a"), set(2, "a"), set(3, "b"), set(4, "a"), set(5, "a")] {
            inbox.sender().send(message).unwrap();
        }
        assert_eq!(inbox.take(None), [set(2, "a"), set(3, "b"), set(5, "a")]);
    }

    #[test]
    fn a_message_ends_a_frame_that_would_never_finish_and_is_kept() {
        for dispensable in [true, false] {
            let cancel = Arc::new(AtomicBool::new(false));
            let mut inbox = Inbox::new(cancel.clone());
            inbox.sender().send(set(1, "a")).unwrap();
            inbox.during(dispensable, || {
                while !cancel.load(Ordering::Relaxed) {
                    std::thread::sleep(Duration::from_millis(5));
                }
            });
            assert!(!cancel.load(Ordering::Relaxed), "the next frame may run");
            assert_eq!(inbox.take(None), [set(1, "a")]);
        }
    }
}
