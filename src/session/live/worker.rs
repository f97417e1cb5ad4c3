//! The thread of a live session: it answers messages, then draws what is due.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::inbox::{Inbox, Message};
use super::player::Player;
use super::versions::Saves;
use super::{DisplayPicture, Findings, Outbox, Request, Snapshot, Ticket};
use crate::formats::presets;
use crate::scene::{Command, Document, Timeline, TransferSpec};
use crate::session::watch::Watch;
use crate::session::{Draw, Frame, Need, Options, Session};
use crate::{Error, Result};

/// How long the user must rest before coarse pictures are drawn again at full quality.
const REST: Duration = Duration::from_millis(150);
/// A timeline plays at 30 frames a second at most.
const TIMELINE_FRAME: Duration = Duration::from_micros(33_333);
/// While data arrives, the reader gets as long as the last frame took, within these limits.
const LOADING_PAUSE: [Duration; 2] = [Duration::from_millis(30), Duration::from_millis(400)];

pub(super) struct Worker {
    session: Session,
    options: Options,
    inbox: Inbox,
    outbox: Arc<Outbox>,
    player: Player,
    answered: Ticket,
    findings: Findings,
    saves: Saves,
    /// The last scene whose volumes were not found broken, while those of a newer one are being read.
    fallback: Option<(Document, Timeline)>,
    /// What is wrong with the scene file as last saved.
    scene_problem: Option<Error>,
    device: Health,
    last_frame: std::ops::Range<Instant>,
    last_message: Instant,
    scene_watch: Option<Watch>,
    _plugin_watch: Option<Watch>,
}

#[derive(PartialEq)]
enum Health {
    Sound,
    /// It failed once, and was opened again.
    Reopened,
    /// It failed again. Nothing is drawn until a file is saved or opened.
    Failed(Error),
}

impl Worker {
    pub fn open(document: &Document, options: Options, inbox: Inbox, outbox: Arc<Outbox>) -> Result<Self> {
        let (session, sender) = (Session::open(document, options.clone())?, inbox.sender());
        let plugin_watch =
            Watch::plugins(&options.locations.folders(), move || _ = sender.send(Message::PluginsSaved));
        let now = Instant::now();
        let mut worker = Self {
            session,
            player: Player::new(Timeline::read(document)?),
            answered: Ticket::default(),
            findings: Findings::default(),
            saves: Saves::default(),
            fallback: None,
            scene_problem: None,
            device: Health::Sound,
            last_frame: now..now,
            last_message: now,
            scene_watch: None,
            _plugin_watch: plugin_watch.map_err(|error| outbox.report(error)).ok(),
            options,
            inbox,
            outbox,
        };
        worker.watch_scene();
        Ok(worker)
    }

    pub fn run(mut self) {
        loop {
            let messages = self.inbox.take(self.next_frame().map(|(due, _)| due).or(self.next_study()));
            if messages.contains(&Message::Quit) {
                return;
            }
            if !messages.is_empty() {
                messages.into_iter().for_each(|message| self.answer(message));
                self.last_message = Instant::now();
                self.publish(None);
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
            Need::Nothing => None,
        }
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
            registry: self.session.registry().clone(),
            adapter: self.session.adapter().clone(),
            playback: self.player.playback,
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
            Request::Apply(command) => self.session.apply(&command)?,
            Request::Play(playing) => self.player.play(playing && !matches!(self.device, Health::Failed(_))),
            Request::Open(path) if presets::is_preset_file(&path) => {
                let transfer = serde_json::json!(TransferSpec::for_file(&path)?);
                let viewports = self.session.status().viewports.into_keys();
                let values = viewports.map(|name| (format!("viewports.{name}.transfer"), transfer.clone()));
                self.session.apply(&Command::Set { values: values.collect(), asked_by: None })?;
            }
            Request::Study(interest) => self.findings.turn_to(interest, &mut self.session)?,
            Request::Open(path) => {
                self.player = Player::new(self.switch_to(&Document::open(&path)?)?);
                self.scene_problem = None;
                (self.saves, self.findings.versions) = Default::default();
                self.watch_scene();
                self.retry_failed_device();
            }
        }
        Ok(())
    }

    /// Replaces the scene, keeping the old one at hand. Returns the new one's timeline.
    fn switch_to(&mut self, document: &Document) -> Result<Timeline> {
        let timeline = Timeline::read(document)?;
        let current = (self.session.document().clone(), self.player.timeline.clone());
        let is_sound = self.session.load_failures().next().is_none();
        self.session.replace(document)?;
        self.fallback = self.fallback.take().or(is_sound.then_some(current));
        Ok(timeline)
    }

    fn reload_scene(&mut self) -> Result<()> {
        let edited = self.session.document().read_again()?;
        let timeline = match self.switch_to(&edited) {
            Ok(timeline) => timeline,
            // An edit that the new text contradicts would otherwise block every save.
            Err(conflict) => {
                let timeline = self.switch_to(&with_cameras_only(&edited)?)?;
                let dropped =
                    "the saved scene does not fit the edits made here, so only the cameras are kept";
                self.outbox.report(Error::input(format!("{dropped}: {conflict}")));
                timeline
            }
        };
        if timeline != self.player.timeline {
            self.player = Player::new(timeline);
        }
        Ok(())
    }

    fn watch_scene(&mut self) {
        let (document, sender) = (self.session.document(), self.inbox.sender());
        let watch = || Watch::file(document.path(), move || _ = sender.send(Message::SceneSaved));
        self.scene_watch =
            document.is_on_disk().then(watch).and_then(|watch| watch.map_err(|e| self.outbox.report(e)).ok());
    }

    fn draw(&mut self, draw: Draw) {
        let start = Instant::now();
        if self.player.playback.playing {
            let played = self.player.advance().iter().try_for_each(|command| self.session.apply(command));
            self.player.playback.playing &= played.is_ok();
            self.report(played);
        }
        let drawn = self.inbox.during(draw == Draw::Refine, || self.session.draw(draw)).and_then(|frame| {
            self.saves.hear(&frame, &self.session);
            let pictures = if self.fall_back_if_unreadable() { Vec::new() } else { self.pictures(&frame)? };
            Ok((frame, pictures))
        });
        self.last_frame = start..Instant::now();
        match &drawn {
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
        let viewports = self.session.status().viewports;
        // A failed viewport's canvas holds nothing or half a picture; its last good one is better.
        let finished = (frame.rows.iter())
            .filter(|row| !row.strategy.is_empty() || viewports[&row.viewport].problem.is_none());
        let read = |name: &String| {
            let (size, pixels) = self.session.display_picture(name)?;
            self.findings.renew(name, &mut self.session)?;
            Ok((name.clone(), DisplayPicture { size, pixels }))
        };
        finished.map(|row| &row.viewport).map(read).collect()
    }

    /// Goes back to the earlier scene if a volume of the new one has turned out to be broken.
    fn fall_back_if_unreadable(&mut self) -> bool {
        let Some(cause) = self.session.load_failures().next() else {
            self.fallback.take_if(|_| !self.session.is_loading());
            return false;
        };
        let Some((document, timeline)) = self.fallback.take() else { return false };
        self.outbox.report(Error::input(cause));
        let restored = self.session.replace(&document).map_err(|error| self.outbox.report(error)).is_ok();
        if restored {
            self.player = Player::new(timeline);
            self.watch_scene();
        }
        restored
    }

    fn reopen_device(&mut self) {
        self.saves = Saves::default();
        match Session::open(self.session.document(), self.options.clone()) {
            Ok(session) => (self.session, self.device) = (session, Health::Reopened),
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

/// A scene as its file says, seen through the cameras of its edited version.
fn with_cameras_only(edited: &Document) -> Result<Document> {
    let written = edited.as_written();
    let mut document = written.clone();
    for (name, viewport) in written.tree()["viewports"].as_object().into_iter().flatten() {
        let camera = &edited.tree()["viewports"][name]["camera"];
        if !camera.is_null() && *camera != viewport["camera"] {
            document.set(&format!("viewports.{name}.camera"), camera.clone(), None)?;
        }
    }
    Ok(document)
}
