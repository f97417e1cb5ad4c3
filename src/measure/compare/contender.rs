//! One side of a comparison: a viewport, alone on a device, that can be drawn on any frame of its timeline.

use serde_json::{Value, json};

use super::Poses;
use crate::measure::held::{Edits, hold};
use crate::pacing::Clock;
use crate::scene::{Command, Document, Scene, Timeline, Viewport};
use crate::session::{Draw, Options, Row, Session, Setup, ViewportStatus};
use crate::strategy::State;
use crate::{Error, Picture, Result, suggest};

/// A viewport with the whole budget of its scene, which is always drawn loaded, settled and at full quality.
pub struct Contender {
    /// Without the timeline and the other viewports.
    document: Document,
    timeline: Timeline,
    viewport: String,
    options: Options,
    /// Keys that keep their values whatever the timeline sets.
    held: Edits,
    session: Session,
    to_come: Box<dyn Iterator<Item = Vec<Command>>>,
    /// How many frames' commands have been carried out.
    played: u32,
}

/// A final picture, and what it took.
pub struct Shot {
    /// The picture.
    pub picture: Picture,
    /// The bytes in the texture sets that the viewport claims.
    pub resident_bytes: u64,
    /// The bytes that were copied into them until it was final.
    pub uploaded_bytes: u64,
    /// The distance between its samples, which a coarse strategy makes longer than `params.step`.
    pub step: Option<f64>,
    /// The strategy that drew it.
    pub strategy: String,
    /// Why it is not lossless, if it is not.
    pub losses: Vec<String>,
    /// The worst clock that timed it.
    pub clock: Clock,
}

impl Contender {
    /// Opens a viewport of a scene, by default its first.
    pub fn open(document: &Document, viewport: Option<&str>, options: Options) -> Result<Self> {
        Self::open_beside(None, document, viewport, options)
    }

    /// The same, with the voxels that another session holds already.
    pub fn open_beside(
        other: Option<&mut Session>,
        document: &Document,
        viewport: Option<&str>,
        options: Options,
    ) -> Result<Self> {
        let names = Scene::read(document)?.viewports.into_keys().collect::<Vec<_>>();
        let viewport = viewport.unwrap_or(&names[0]).to_owned();
        if !names.contains(&viewport) {
            let cause = format!("there is no viewport `{viewport}`; {}", suggest(&viewport, &names));
            return Err(Error::in_file(document.path(), cause));
        }
        let mut alone = document.clone().without("timeline");
        let mut others = names.iter().filter(|name| **name != viewport);
        others.try_for_each(|name| alone.set(&format!("viewports.{name}"), Value::Null, None))?;
        let contender = Self::start(other, alone, Timeline::read(document)?, viewport, options)?;
        Setup::new(document, contender.session.registry())?;
        Ok(contender)
    }

    fn start(
        other: Option<&mut Session>,
        document: Document,
        timeline: Timeline,
        viewport: String,
        options: Options,
    ) -> Result<Self> {
        let session =
            Session::open_beside(other, &document, Options { interactive: false, ..options.clone() })?;
        let (to_come, held) = (Box::new(timeline.commands()), Edits::new());
        Ok(Self { document, timeline, viewport, options, held, session, to_come, played: 0 })
    }

    /// The same again, on a device of its own.
    pub fn twin(&mut self) -> Result<Self> {
        let (timeline, options) = (self.timeline.clone(), self.options.clone());
        let mut twin = Self::start(
            Some(&mut self.session),
            self.document.clone(),
            timeline,
            self.viewport.clone(),
            options,
        )?;
        twin.held.clone_from(&self.held);
        twin.restore_held()?;
        Ok(twin)
    }

    /// Its session.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Its session, to open another side [beside](Self::open_beside).
    pub fn lend(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Its timeline.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The viewport's name.
    pub fn viewport(&self) -> &str {
        &self.viewport
    }

    /// The viewport as it is now.
    pub fn status(&self) -> ViewportStatus {
        self.session.status().viewports.swap_remove(&self.viewport).expect("it is never removed")
    }

    fn stated(&self) -> &Viewport {
        &self.session.scene().viewports[&self.viewport]
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.stated().size
    }

    /// The colour behind it in a PNG.
    pub fn background(&self) -> Option<[f32; 3]> {
        self.stated().background
    }

    /// Refuses, before anything is drawn, another size than the other side's, or a timeline that ends too soon.
    pub fn check_fits(&self, other: &Self, poses: &Poses) -> Result<()> {
        let ([width, height], [other_width, other_height]) = (self.size(), other.size());
        if self.size() != other.size() {
            let cause = format!(
                "its viewport has {width} x {height} pixels, and the other {other_width} x {other_height}"
            );
            return Err(Error::in_file(self.document.path(), cause));
        }
        poses.drawn().try_for_each(|frame| other.check_frame(frame).and(self.check_frame(frame)))
    }

    fn check_frame(&self, frame: u32) -> Result<()> {
        self.timeline.check_frame(frame).map_err(|cause| Error::in_file(self.document.path(), cause))
    }

    /// The dotted key of something in the viewport, such as `params.step`.
    pub fn key(&self, below: &str) -> String {
        format!("viewports.{}.{below}", self.viewport)
    }

    /// Gives a dotted key of the scene a value on every frame, or refuses it and changes nothing.
    pub fn hold(&mut self, key: &str, value: impl serde::Serialize) -> Result<()> {
        self.session.apply(&Command::set(key, &value))?;
        self.held.shift_remove(key);
        self.held.insert(key.into(), json!(value));
        Ok(())
    }

    fn restore_held(&mut self) -> Result<()> {
        self.session.apply(&Command::Set { values: self.held.clone(), asked_by: None })
    }

    /// Draws a frame of the timeline. Going forward is quickest.
    pub fn shoot(&mut self, frame: u32) -> Result<Shot> {
        let rows = self.settle(frame)?;
        let ViewportStatus { strategy, verdict, .. } = self.status();
        Ok(Shot {
            picture: self.session.picture(&self.viewport)?,
            resident_bytes: self.resident_bytes(),
            uploaded_bytes: rows.iter().map(|row| row.uploaded_bytes).sum(),
            step: rows.last().and_then(|row| row.step),
            strategy: strategy.unwrap_or_default(),
            losses: verdict
                .filter(|verdict| verdict.state != State::Lossless)
                .map_or(Vec::new(), |lossy| lossy.causes),
            clock: rows.iter().map(|row| row.clock).max().unwrap_or_default(),
        })
    }

    /// The bytes in the texture sets that the viewport claims now.
    pub(super) fn resident_bytes(&self) -> u64 {
        self.session.status().sets.iter().filter(|set| set.claimed).map(|set| set.bytes).sum()
    }

    /// Draws a frame until it is final, and returns the rows that this took.
    pub(super) fn settle(&mut self, frame: u32) -> Result<Vec<Row>> {
        self.go_to(frame)?;
        let rows = self.session.settle(&self.viewport)?;
        // The default has drawn in place of a stopped script, which is not what was to be compared.
        self.status().plugin.problems().into_iter().next().map_or(Ok(rows), Err)
    }

    /// Draws the last frame once more.
    pub(super) fn redraw(&mut self) -> Result<Row> {
        Ok(self.session.draw(Draw::Final(&self.viewport))?.rows.remove(0))
    }

    fn go_to(&mut self, frame: u32) -> Result<()> {
        self.check_frame(frame)?;
        if frame + 1 == self.played {
            return Ok(());
        }
        // A frame that failed was half played, so the next one starts over.
        let mut played = std::mem::replace(&mut self.played, u32::MAX);
        if frame < played {
            self.session.restart(&self.document)?;
            self.restore_held()?;
            (self.to_come, played) = (Box::new(self.timeline.commands()), 0);
        }
        let commands = self.to_come.by_ref().take((frame + 1 - played) as usize).flatten();
        for mut command in commands.filter_map(|command| for_viewport(command, &self.viewport)) {
            hold(std::slice::from_mut(&mut command), &self.held);
            self.session.apply(&command)?;
        }
        self.played = frame + 1;
        Ok(())
    }
}

/// A command without what it does to other viewports, or the removal of this one.
fn for_viewport(mut command: Command, name: &str) -> Option<Command> {
    match &mut command {
        Command::Move { viewport: Some(moved), .. } if moved != name => return None,
        Command::Set { values, .. } => values.retain(|key, value| match key.strip_prefix("viewports.") {
            Some(below) if below == name => !value.is_null(),
            Some(below) => below.starts_with(&format!("{name}.")),
            None => key != "viewports",
        }),
        _ => {}
    }
    Some(command)
}
