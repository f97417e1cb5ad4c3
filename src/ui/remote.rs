//! The window's side of the session: its last state, and the edits that it has not answered yet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use eframe::egui;
use serde::Serialize;
use serde_json::{Value, json};

use super::drafts::Drafts;
use crate::Result;
use crate::scene::{Command, Document, built_in_scenes};
use crate::session::{DisplayPicture, Frame, Interest, Live, Need, Options, Request, Snapshot, Ticket};

const MAX_NOTICES: usize = 20;

/// The dotted key of something in a viewport.
pub fn viewport_key(viewport: &str, key: &str) -> String {
    format!("viewports.{viewport}.{key}")
}

pub struct Remote {
    live: Live,
    /// What the session was started with.
    pub options: Options,
    /// Shared, so that a widget can read it while it sends an edit.
    pub snapshot: Rc<Snapshot>,
    /// Widgets show these, or they would jump back while a slow frame is drawn.
    unanswered: HashMap<String, (Ticket, Value)>,
    pub drafts: Drafts,
    interest: Interest,
    /// Refusals and past failures, oldest first, until the user dismisses them.
    pub notices: Vec<String>,
    /// Says which file was last written, until the next edit.
    pub note: Option<String>,
    opening: Option<(Ticket, PathBuf)>,
    /// Whether the next edit is undone together with the last.
    in_gesture: bool,
}

impl Remote {
    pub fn start(document: Document, options: Options, context: egui::Context) -> Result<Self> {
        let (live, snapshot) = Live::start(document, options.clone(), move || context.request_repaint())?;
        let (unanswered, drafts, interest, notices, note, opening, in_gesture) = Default::default();
        Ok(Self {
            live,
            options,
            snapshot: snapshot.into(),
            unanswered,
            drafts,
            interest,
            notices,
            note,
            opening,
            in_gesture,
        })
    }

    /// Takes in the session's news, and passes on its frames and pictures.
    pub fn receive(&mut self) -> (Vec<Frame>, HashMap<String, DisplayPicture>) {
        let updates = self.live.take_updates();
        if let Some(snapshot) = updates.snapshot {
            self.unanswered.retain(|_, (ticket, _)| *ticket > snapshot.answered);
            self.note.take_if(|_| snapshot.editing.unsaved && snapshot.editing != self.snapshot.editing);
            self.drafts.follow(&snapshot);
            self.snapshot = snapshot.into();
        }
        self.note = updates.notes.last().cloned().or(self.note.take().filter(|_| updates.errors.is_empty()));
        updates.errors.iter().for_each(|error| self.notify(error.to_string()));
        (updates.frames, updates.pictures)
    }

    pub fn notify(&mut self, notice: String) {
        self.notices.retain(|earlier| *earlier != notice);
        self.notices.push(notice);
        self.notices.drain(..self.notices.len().saturating_sub(MAX_NOTICES));
    }

    pub fn is_settled(&self) -> bool {
        self.live.is_settled(&self.snapshot)
    }

    /// Whether the pictures on show lack an edit that has been asked for.
    pub fn is_behind(&self) -> bool {
        self.snapshot.need == Need::Change || !self.unanswered.is_empty()
    }

    pub fn send(&mut self, request: Request) -> Ticket {
        if matches!(request, Request::Apply(_)) && !std::mem::replace(&mut self.in_gesture, true) {
            self.live.send(Request::NewStep);
        }
        self.live.send(request)
    }

    /// Makes the next edit a step of its own.
    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    /// Switches to a scene or volume, whatever is unsaved. An example starts to play.
    pub fn open(&mut self, path: PathBuf) {
        (self.notices, self.note) = Default::default();
        let is_example = built_in_scenes().any(|(name, _)| path == Path::new(name));
        self.opening = Some((self.send(Request::Open(path.clone())), path));
        if is_example {
            self.send(Request::Play(true));
        }
    }

    /// The file whose header the session is reading.
    pub fn opening(&self) -> Option<&Path> {
        self.opening.as_ref().filter(|(ticket, _)| *ticket > self.snapshot.answered).map(|(_, path)| &**path)
    }

    /// Whether there are edits that no file has, counting those that a slow frame holds up.
    pub fn has_unsaved_work(&self) -> bool {
        let is_work = |key: &String| ![".camera", ".size", ".time"].iter().any(|end| key.ends_with(end));
        self.snapshot.editing.unsaved
            || self.drafts.keys().next().is_some()
            || self.unanswered.keys().any(is_work)
    }

    /// Tells the session what is on show, if that has changed.
    pub fn look_at(&mut self, interest: Interest) {
        if interest != self.interest {
            self.interest = interest.clone();
            self.send(Request::Study(interest));
        }
    }

    /// The value that was last asked for under a key, or else the session's.
    pub fn value(&self, key: &str, confirmed: impl Serialize) -> Value {
        self.unanswered.get(key).map_or_else(|| json!(confirmed), |(_, value)| value.clone())
    }

    /// Sets a dotted key of the scene; null removes it.
    pub fn set(&mut self, key: &str, value: impl Serialize) {
        self.set_all([(key.to_owned(), json!(value))]);
    }

    /// Sets several keys, all or none.
    pub fn set_all(&mut self, values: impl IntoIterator<Item = (String, Value)>) -> Ticket {
        let values: indexmap::IndexMap<_, _> = values.into_iter().collect();
        let ticket = self.send(Request::Apply(Command::Set { values: values.clone(), asked_by: None }));
        self.unanswered.extend(values.into_iter().map(|(key, value)| (key, (ticket, value))));
        ticket
    }
}
