//! A timeline on a session: one frame after another, and back to the start.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexMap;

use crate::scene::{Command, Document, Timeline};
use crate::session::{Draw, Frame, Options, Session};
use crate::{Error, Result};

pub(super) struct Playthrough {
    pub session: Session,
    /// The scene before frame 0, with its timeline.
    pub document: Document,
    pub timeline: Timeline,
    /// The number of the next frame.
    pub played: u32,
    /// For each viewport whose named strategy was refused since frame 0, the first time that it was.
    pub refusals: IndexMap<String, String>,
    rest: Box<dyn Iterator<Item = Vec<Command>> + Send>,
    cancel: Arc<AtomicBool>,
}

impl Playthrough {
    /// Opens a scene and waits for its files.
    pub fn open(document: &Document, options: Options) -> Result<Self> {
        let cancel = options.cancel.clone();
        let mut session = Session::open(document, Options { interactive: false, ..options })?;
        session.wait_for_files()?;
        let timeline = Timeline::read(document)?;
        let rest = Box::new(timeline.commands());
        Ok(Self {
            session,
            document: document.clone(),
            timeline,
            played: 0,
            refusals: IndexMap::new(),
            rest,
            cancel,
        })
    }

    /// Goes back to before frame 0.
    pub fn rewind(&mut self) -> Result<()> {
        if self.played > 0 {
            return self.switch(self.document.clone());
        }
        Ok(())
    }

    /// Goes to before frame 0 of another scene, on the same device.
    pub fn switch(&mut self, document: Document) -> Result<()> {
        self.session.restart(&document)?;
        (self.timeline, self.document) = (Timeline::read(&document)?, document);
        self.refusals.clear();
        (self.played, self.rest) = (0, Box::new(self.timeline.commands()));
        self.session.wait_for_files()
    }

    pub fn check_cancel(&self) -> Result<()> {
        if self.cancel.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Draws the next frame. Past the timeline's end, nothing changes between frames.
    pub fn step(&mut self) -> Result<Frame> {
        self.check_cancel()?;
        let (index, commands) = (self.played, self.rest.next().unwrap_or_default());
        self.played += 1;
        let applied = commands.iter().try_for_each(|command| self.session.apply(command));
        let frame = applied.and_then(|()| self.session.draw(Draw::All)).map_err(|error| match error {
            Error::Input(cause) => Error::input(format!("frame {index}: {cause}")),
            other => other,
        })?;
        for row in &frame.rows {
            if let Some(warning) = self.session.substitution(&row.viewport) {
                self.refusals
                    .entry(row.viewport.clone())
                    .or_insert_with(|| format!("frame {index}: {warning}"));
            }
        }
        Ok(frame)
    }
}
