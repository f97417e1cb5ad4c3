//! A session on a thread of its own, which follows saved files and draws only when a picture would improve.

mod editing;
mod inbox;
mod opening;
mod player;
mod recorder;
mod revisions;
mod rewind;
mod screenshot;
mod studies;
mod versions;
mod worker;

use std::collections::HashMap;
use std::io::{Write, stderr};
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use glam::UVec2;
use indexmap::IndexMap;
use thread_priority::{ThreadPriority, ThreadPriorityValue};

use self::inbox::{Inbox, Message};
pub use self::player::Playback;
pub use self::revisions::{Choice, Editing, Travel};
pub use self::screenshot::Screenshot;
pub use self::studies::{DepthPair, Findings, Interest};
pub use self::versions::{Effect, Version, Versions};
use self::worker::Worker;
use super::{Frame, Need, Options, Status};
use crate::gpu::AdapterReport;
use crate::plugin::Registry;
use crate::scene::{Command, Document};
use crate::{Error, Result};

/// What a [`Live`] session can be asked.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Changes the scene.
    Apply(Command),
    /// Switches to a scene file, a volume or a built-in scene.
    Open(PathBuf),
    /// Gives up the volumes that are being read, and goes back to the scene before.
    StopOpening,
    /// Ends a step of the history. The edits between two of these are undone together.
    NewStep,
    /// Takes a step back or forward.
    Travel(Travel),
    /// Replaces the scene's text.
    Rewrite(String),
    /// Writes the scene to a file, which is its file from then on.
    Save(PathBuf),
    /// Answers [`Editing::conflict`].
    Resolve(Choice),
    /// Takes up work that was never saved.
    Recover {
        /// What had been opened.
        path: PathBuf,
        /// Its text at that time.
        base: String,
        /// That text with the edits.
        text: String,
    },
    /// Saves a picture. [`Updates::notes`] or [`Updates::errors`] tells when it is done.
    Screenshot(Screenshot),
    /// Starts to record into a scene file, which is replaced, or with none stops and writes it.
    Record(Option<PathBuf>),
    /// Plays or pauses the scene's timeline.
    Play(bool),
    /// Plays a viewport's time steps in a loop, or with none stops. The timeline pauses meanwhile.
    PlaySteps(Option<String>),
    /// Says what to find out beside the pictures, from now on.
    Study(Interest),
}

/// The place of a request in the order of sending.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(u64);

/// A viewport's finished picture, which may have fewer pixels than the viewport.
#[derive(Clone, Debug, PartialEq)]
pub struct DisplayPicture {
    /// Width and height.
    pub size: UVec2,
    /// Premultiplied RGBA, top row first.
    pub pixels: Vec<[u8; 4]>,
}

/// A [`Live`] session at one moment.
#[derive(Clone)]
pub struct Snapshot {
    /// Its viewports, limits and sets.
    pub status: Status,
    /// Its scene with all edits, without the timeline.
    pub document: Document,
    /// How many times a scene has been opened, or gone back to, since the first.
    pub opened: u64,
    /// Its history, and whether it is saved.
    pub editing: Editing,
    /// Its file as last read or written.
    pub on_disk: Arc<Document>,
    /// For each volume that is being opened, how many slices have been read and how many it has.
    pub reading: IndexMap<String, [u32; 2]>,
    /// The render types.
    pub registry: Registry,
    /// The adapter.
    pub adapter: AdapterReport,
    /// Where the timeline stands.
    pub playback: Playback,
    /// The viewport whose time steps are being played.
    pub stepping: Option<String>,
    /// How many frames have been recorded, while it records.
    pub recorded_frames: Option<u32>,
    /// What is still to be drawn.
    pub need: Need,
    /// The last request that has been carried out or refused.
    pub answered: Ticket,
    /// Why every picture is out of date, if it is: the scene file is broken, or the device keeps failing.
    pub stale: Option<Error>,
    /// The answers to the last [`Request::Study`].
    pub findings: Findings,
    /// Whether more findings will follow once the pictures rest.
    pub studying: bool,
}

/// What has happened since the last [`Live::take_updates`].
#[derive(Default)]
pub struct Updates {
    /// The newest state, if it may have changed.
    pub snapshot: Option<Snapshot>,
    /// Every frame, oldest first.
    pub frames: Vec<Frame>,
    /// The newest picture of each viewport that was drawn.
    pub pictures: HashMap<String, DisplayPicture>,
    /// Requests that were refused, and failures that the session has outlived.
    pub errors: Vec<Error>,
    /// Files that have been written.
    pub notes: Vec<String>,
}

/// Where updates wait. Newer pictures replace older ones, so a reader that falls behind costs little.
struct Outbox {
    updates: Mutex<Updates>,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Outbox {
    fn lock(&self) -> MutexGuard<'_, Updates> {
        self.updates.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn post(&self, write: impl FnOnce(&mut Updates)) {
        write(&mut self.lock());
        (self.wake)();
    }

    fn tell(&self, note: String) {
        self.post(|updates| updates.notes.push(note));
    }

    fn report(&self, error: Error) {
        self.post(|updates| updates.errors.push(error));
    }
}

/// Of 0 to 99; on Linux it is a niceness of 10.
const BACKGROUND_PRIORITY: u8 = 22;

fn crashed() -> Error {
    Error::Gpu("the renderer has crashed; standard error has the cause".into())
}

/// The handle to a running session. Sending and taking never wait for a frame; dropping it ends the session.
pub struct Live {
    messages: Sender<Message>,
    outbox: Arc<Outbox>,
    sent: Ticket,
    thread: Option<JoinHandle<()>>,
}

impl Live {
    /// Opens a scene, and returns its first state once it has been checked and the device is open.
    /// `wake` is called from the session's thread whenever there are updates.
    pub fn start(
        document: Document,
        options: Options,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<(Self, Snapshot)> {
        let outbox = Arc::new(Outbox { updates: Mutex::default(), wake: Box::new(wake) });
        let options = Options { interactive: true, ..options };
        let inbox = Inbox::new(options.cancel.clone());
        let (messages, posts) = (inbox.sender(), outbox.clone());
        let (opened, opening) = channel();
        let thread = std::thread::spawn(move || {
            if options.in_background {
                // Where the system refuses, input is only answered later.
                _ = ThreadPriorityValue::try_from(BACKGROUND_PRIORITY)
                    .map(|value| ThreadPriority::Crossplatform(value).set_for_current());
            }
            match Worker::open(&document, options, inbox, posts) {
                Ok(worker) => {
                    _ = opened.send(Ok(worker.snapshot()));
                    worker.run();
                }
                Err(error) => _ = opened.send(Err(error)),
            }
        });
        let live = Self { messages, outbox, sent: Ticket::default(), thread: Some(thread) };
        Ok((live, opening.recv().map_err(|_| crashed())??))
    }

    /// Queues a request. It has been dealt with once [`Snapshot::answered`] reaches its ticket.
    pub fn send(&mut self, request: Request) -> Ticket {
        self.sent.0 += 1;
        _ = self.messages.send(Message::Request(self.sent, request));
        self.sent
    }

    /// Whether a state is final: every request is answered, nothing plays and nothing is left to draw.
    pub fn is_settled(&self, snapshot: &Snapshot) -> bool {
        let is_playing = snapshot.playback.playing || snapshot.stepping.is_some();
        let is_busy = snapshot.need != Need::Nothing || is_playing || snapshot.studying;
        snapshot.answered == self.sent && !is_busy
    }

    /// Hands over what has happened.
    pub fn take_updates(&self) -> Updates {
        std::mem::take(&mut self.outbox.lock())
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        _ = self.messages.send(Message::Quit);
        // Some drivers crash if the process ends while they are at work.
        _ = self.thread.take().map(JoinHandle::join);
        // The window is gone, and with it the place for messages.
        self.take_updates().errors.iter().for_each(|error| _ = writeln!(stderr(), "error: {error}"));
    }
}
