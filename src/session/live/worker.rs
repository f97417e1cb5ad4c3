//! The thread of a live session: it answers messages, then draws what is due.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::inbox::{Inbox, Message};
use super::opening::{Fallback, Progress};
use super::player::Player;
use super::recorder::Recorder;
use super::revisions::Revisions;
use super::rewind::Overwritten;
use super::screenshot::Shooting;
use super::versions::Saves;
use super::{DisplayPicture, Findings, Outbox, Request, Snapshot, Ticket};
use crate::scene::{Command, Document, Timeline};
use crate::session::watch::Watch;
use crate::session::{Draw, Frame, Need, Options, Row, Session};
use crate::{Error, Result};

/// How long the user must rest before coarse pictures are drawn again at full quality.
const REST: Duration = Duration::from_millis(150);
/// A timeline plays at 30 frames a second at most.
const TIMELINE_FRAME: Duration = Duration::from_micros(33_333);
/// Time steps loop at five a second at most.
const TIME_STEP: Duration = Duration::from_millis(200);
/// While data arrives, the reader gets as long as the last frame took, within these limits.
const LOADING_PAUSE: [Duration; 2] = [Duration::from_millis(30), Duration::from_millis(400)];

pub(super) struct Worker {
    pub session: Session,
    /// As given, without the plug-in that a scene brings along.
    pub options: Options,
    pub inbox: Inbox,
    pub outbox: Arc<Outbox>,
    pub player: Player,
    pub recorder: Option<Recorder>,
    answered: Ticket,
    is_ending: bool,
    pub findings: Findings,
    pub saves: Saves,
    pub revisions: Revisions,
    pub overwritten: Overwritten,
    pub opened: u64,
    /// The last scene whose volumes were not found broken, while those of a newer one are being read.
    pub fallback: Option<Fallback>,
    /// Whether volumes may be on their way for a scene that has not been whole yet.
    pub is_opening: bool,
    pub progress: Progress,
    screenshots: Vec<Shooting>,
    /// What is wrong with the scene file as last saved.
    pub scene_problem: Option<Error>,
    pub device: Health,
    last_frame: std::ops::Range<Instant>,
    last_message: Instant,
    pub scene_watch: Option<Watch>,
    pub plugin_watch: Option<Watch>,
}

#[derive(PartialEq)]
pub(super) enum Health {
    Sound,
    /// It failed and was opened again, and its pictures have not been final since.
    Reopened,
    /// It failed again. Nothing is drawn until a file is saved or opened.
    Failed(Error),
}

impl Worker {
    pub fn open(document: &Document, options: Options, inbox: Inbox, outbox: Arc<Outbox>) -> Result<Self> {
        let progress = Progress::default();
        let options = Options { on_progress: Some(progress.listener()), ..options };
        let session = Session::open(document, options.clone())?;
        let now = Instant::now();
        let mut worker = Self {
            session,
            player: Player::new(Timeline::read(document)?),
            recorder: None,
            answered: Ticket::default(),
            is_ending: false,
            findings: Findings::default(),
            saves: Saves::default(),
            revisions: Revisions::new(document),
            overwritten: Overwritten::default(),
            opened: 0,
            fallback: None,
            is_opening: true,
            progress,
            screenshots: Vec::new(),
            scene_problem: None,
            device: Health::Sound,
            last_frame: now..now,
            last_message: now,
            scene_watch: None,
            plugin_watch: None,
            options,
            inbox,
            outbox,
        };
        worker.watch_scene();
        worker.watch_plugins();
        Ok(worker)
    }

    /// After a panic nothing is drawn, as after a failed device, but the scene can still be saved.
    pub fn run(mut self) {
        while catch_unwind(AssertUnwindSafe(|| self.serve())).is_err() {
            self.halt(super::crashed());
            self.publish(None);
        }
        let stopped = self.stop_recording();
        self.report(stopped);
    }

    /// What was asked before the end is still carried out: a save may be among it.
    fn serve(&mut self) {
        while !self.is_ending {
            let messages = self.inbox.take(self.next_frame().map(|(due, _)| due).or(self.next_study()));
            self.is_ending = messages.contains(&Message::Quit);
            if !messages.is_empty() {
                messages.into_iter().for_each(|message| self.answer(message));
                let ended = self.end_recording_if_due();
                self.report(ended);
                self.last_message = Instant::now();
                self.publish(None);
            }
            if self.is_ending {
                return;
            }
            if let Some((_, draw)) = self.next_frame().filter(|(due, _)| *due <= Instant::now()) {
                self.draw(draw);
            } else if self.next_study().is_some_and(|due| due <= Instant::now()) {
                self.study();
            }
        }
    }

    fn need(&self) -> Need {
        if matches!(self.device, Health::Failed(_)) { Need::Nothing } else { self.session.need() }
    }

    fn is_at_rest(&self) -> bool {
        self.need() == Need::Nothing && !self.player.playback.playing && self.player.stepping.is_none()
    }

    /// When to draw next, and what.
    fn next_frame(&self) -> Option<(Instant, Draw<'static>)> {
        let (start, end) = (self.last_frame.start, self.last_frame.end);
        match self.need() {
            _ if self.player.playback.playing => Some((start + TIMELINE_FRAME, Draw::All)),
            Need::Change => Some((end, Draw::Changed)),
            Need::Data => {
                Some((end + (end - start).clamp(LOADING_PAUSE[0], LOADING_PAUSE[1]), Draw::Changed))
            }
            Need::Refine => Some((end.max(self.last_message) + REST, Draw::Refine)),
            // A loop has time for full quality.
            Need::Nothing => self.next_step().map(|due| (due, Draw::Refine)),
        }
    }

    /// When to go to the next time step. None is left before its picture is final.
    fn next_step(&self) -> Option<Instant> {
        let is_drawn = self.need() == Need::Nothing && !matches!(self.device, Health::Failed(_));
        self.player.stepping.as_ref().filter(|_| is_drawn).map(|(_, due)| *due)
    }

    /// The loop ends on an error, and once its viewport has no time steps.
    fn step(&mut self) -> Result<()> {
        let Some((viewport, _)) = self.player.stepping.take() else { return Ok(()) };
        let Some(series) = self.session.series(&viewport) else { return Ok(()) };
        let values = series.edits_for((series.step + 1) % series.steps);
        self.apply(&Command::Set { values, asked_by: None })?;
        self.player.stepping = Some((viewport, Instant::now() + TIME_STEP));
        Ok(())
    }

    fn is_studying(&self) -> bool {
        !(self.findings.is_complete() && self.saves.is_empty() || matches!(self.device, Health::Failed(_)))
    }

    /// When to work on the findings. Pictures come first.
    fn next_study(&self) -> Option<Instant> {
        (self.is_studying() && self.next_frame().is_none()).then(|| self.last_frame.end + REST)
    }

    fn study(&mut self) {
        let Self { inbox, session, findings, saves, .. } = self;
        let outcome = inbox.during(true, || match findings.is_complete() {
            true => saves.measure_next(session, &mut findings.versions),
            false => findings.find_next(session),
        });
        if outcome != Err(Error::Cancelled) {
            self.report(outcome);
            self.publish(None);
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            status: self.session.status(),
            document: self.session.document().clone(),
            opened: self.opened,
            editing: self.revisions.state(),
            on_disk: self.revisions.on_disk.clone(),
            reading: self.reading(),
            registry: self.session.registry().clone(),
            adapter: self.session.adapter().clone(),
            playback: self.player.playback,
            stepping: self.player.stepping.as_ref().map(|(viewport, _)| viewport.clone()),
            recorded_frames: self.recorded_frames(),
            need: self.need(),
            answered: self.answered,
            findings: self.findings.clone(),
            studying: self.is_studying(),
            stale: match &self.device {
                Health::Failed(error) => Some(error.clone()),
                _ => self.scene_problem.clone(),
            },
        }
    }

    /// Posts a frame and its pictures together with the state that describes them.
    fn publish(&self, drawn: Option<(Frame, Vec<(String, DisplayPicture)>)>) {
        let snapshot = self.snapshot();
        self.outbox.post(|updates| {
            updates.snapshot = Some(snapshot);
            if let Some((frame, pictures)) = drawn {
                updates.frames.push(frame);
                updates.pictures.extend(pictures);
            }
        });
    }

    fn report(&self, outcome: Result<()>) {
        outcome.unwrap_or_else(|error| self.outbox.report(error));
    }

    fn answer(&mut self, message: Message) {
        match message {
            Message::Request(ticket, request) => {
                self.answered = ticket;
                let outcome = self.carry_out(request);
                self.report(outcome);
            }
            Message::PluginsSaved => {
                self.saves.expect(&mut self.session);
                self.session.reload_plugins();
                // The scene may have been waiting for this very type or parameter.
                if self.scene_problem.is_some() {
                    self.scene_problem = self.reload_scene().err();
                }
                self.retry_failed_device();
            }
            Message::SceneSaved if self.session.document().is_on_disk() => {
                self.scene_problem = self.reload_scene().err();
                // And a manifest may have been waiting for the scene to drop a parameter.
                self.session.reload_plugins();
                self.retry_failed_device();
            }
            Message::SceneSaved | Message::FrameEnded | Message::Quit => {}
        }
    }

    fn carry_out(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Apply(command) => self.edit(&command)?,
            Request::Play(playing) => {
                if playing && self.player.playback.played == self.player.playback.frames {
                    self.rewind();
                }
                self.player.play(playing && !matches!(self.device, Health::Failed(_)));
            }
            Request::PlaySteps(viewport) => self.player.play_steps(viewport),
            Request::Record(Some(path)) => self.start_recording(&path)?,
            Request::Record(None) => self.stop_recording()?,
            Request::Study(interest) => self.findings.turn_to(interest, &mut self.session)?,
            Request::Open(path) => self.open_path(&path)?,
            Request::StopOpening => self.stop_opening()?,
            Request::NewStep => self.revisions.end_step(),
            Request::Travel(travel) => self.travel(travel)?,
            Request::Rewrite(text) => self.rewrite(&text)?,
            Request::Save(path) => self.save(&path).map(|()| self.retry_failed_device())?,
            Request::Resolve(choice) => self.resolve(choice)?,
            Request::Recover { path, base, text } => self.recover(&path, &base, &text)?,
            Request::Screenshot(shot) => {
                self.screenshots.retain(|shooting| !shooting.is_finished());
                self.screenshots.push(Shooting::start(shot, &self.session, self.outbox.clone())?);
            }
        }
        Ok(())
    }

    fn draw(&mut self, draw: Draw<'static>) {
        let start = Instant::now();
        if self.player.playback.playing {
            let played = self.player.advance().iter().try_for_each(|command| self.apply_played(command));
            self.player.playback.playing &= played.is_ok();
            self.report(played);
        } else if self.next_step().is_some() {
            let stepped = self.step();
            self.report(stepped);
        }
        let (is_dispensable, draw) = (draw == Draw::Refine, self.as_recorded(draw));
        let drawn = self.inbox.during(is_dispensable, || self.session.draw(draw)).and_then(|frame| {
            self.record_frame(draw);
            self.saves.hear(&frame, &self.session);
            self.findings.versions.retain(|name, _| self.session.scene().viewports.contains_key(name));
            let pictures = if self.fall_back_if_unreadable() { Vec::new() } else { self.pictures(&frame)? };
            Ok((frame, pictures))
        });
        self.last_frame = start..Instant::now();
        match &drawn {
            Ok(_) if self.device == Health::Reopened && self.is_at_rest() => self.device = Health::Sound,
            Ok(_) | Err(Error::Cancelled) => {}
            Err(error) if self.device == Health::Sound => {
                self.outbox.report(error.clone());
                self.reopen_device();
            }
            Err(error) => self.halt(error.clone()),
        }
        self.publish(drawn.ok());
    }

    fn pictures(&mut self, frame: &Frame) -> Result<Vec<(String, DisplayPicture)>> {
        // A failed viewport's canvas holds nothing or half a picture; its last good one is better.
        let is_finished =
            |row: &&Row| !row.strategy.is_empty() || self.session.viewport_problem(&row.viewport).is_none();
        let finished: Vec<_> = frame.rows.iter().filter(is_finished).map(|row| &row.viewport).collect();
        let read = |name: &String| {
            let (size, pixels) = self.session.display_picture(name)?;
            self.findings.renew(name, &mut self.session)?;
            Ok((name.clone(), DisplayPicture { size, pixels }))
        };
        finished.into_iter().map(read).collect()
    }

    fn reopen_device(&mut self) {
        self.saves = Saves::default();
        match self.session.reopen_devices() {
            Ok(()) => self.device = Health::Reopened,
            Err(error) => self.halt(error),
        }
    }

    fn retry_failed_device(&mut self) {
        if matches!(self.device, Health::Failed(_)) {
            self.reopen_device();
        }
    }

    fn halt(&mut self, error: Error) {
        self.device = Health::Failed(error);
        self.player.play(false);
    }
}
