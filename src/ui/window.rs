//! The window as a whole: it passes news to its parts, and carries out what menus and keys ask for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use eframe::egui::{self, CentralPanel, Context, Panel, Ui, ViewportCommand};

use super::actions::Action;
use super::desk::{Departure, Desk, Sheet, name_of};
use super::dock::Dock;
use super::keeper::Keeper;
use super::layout::Pane;
use super::opener::Opener;
use super::outputs::{SaveAs, Shoot};
use super::preferences::Preferences;
use super::recording::RecordAs;
use super::recovery::Recovery;
use super::remote::Remote;
use super::tiles::{PROBLEMS, Parts};
use super::viewing::time;
use super::{cards, problems, theme, toolbar, viewports};
use crate::Result;
use crate::scene::{DEFAULT_SCENE, Document};
use crate::session::{DisplayPicture, Frame, Options, Request, Snapshot, Travel};

/// The whole interface, as an [`eframe::App`].
pub struct Window {
    parts: Parts,
    dock: Dock,
    desk: Desk,
    preferences: Preferences,
    /// Stores the preferences. With it, what it was last given.
    keeper: Option<(Keeper<Preferences>, Preferences)>,
    /// The scene that the title names, and whether it says that there is unsaved work.
    titled: Option<(PathBuf, bool)>,
    observer: Option<Box<Observer>>,
}

type Observer = dyn FnMut(&[Frame], &HashMap<String, DisplayPicture>);

impl Window {
    /// Starts a session that repaints `context` whenever it has news.
    pub fn new(document: Document, options: Options, context: &Context) -> Result<Self> {
        let is_default = document.path() == Path::new(DEFAULT_SCENE) && !document.is_bare_volume();
        let mut remote = Remote::start(document, options, context.clone())?;
        if is_default {
            remote.send(Request::Play(true));
        }
        let (desk, preferences, keeper, titled) = Default::default();
        theme::install(context);
        Ok(Self {
            parts: Parts::new(remote),
            dock: Dock::new(None),
            desk,
            preferences,
            keeper,
            titled,
            observer: None,
        })
    }

    /// Keeps the layout, the theme, recent files and unsaved work in a folder, and takes up what is there.
    /// Without this, the window writes only the files that the user names.
    pub fn remembering(mut self, folder: PathBuf) -> Self {
        let read = Preferences::read(&folder).map_err(|error| self.parts.remote.notify(error.to_string()));
        self.preferences = read.unwrap_or_default();
        self.dock = Dock::new(self.preferences.layout.clone());
        self.desk.recovery = Some(Recovery::start(folder.join("unsaved")));
        let keeper = Keeper::start(move |preferences: Preferences| preferences.write(&folder));
        self.keeper = Some((keeper, self.preferences.clone()));
        self
    }

    /// Has the frames and pictures that reach the window passed on, from now on.
    pub fn observe(&mut self, observer: impl FnMut(&[Frame], &HashMap<String, DisplayPicture>) + 'static) {
        self.observer = Some(Box::new(observer));
    }

    /// The session as the window last heard of it.
    pub fn snapshot(&self) -> &Snapshot {
        &self.parts.remote.snapshot
    }

    /// Whether every edit has been answered and every picture is final.
    pub fn is_settled(&self) -> bool {
        self.parts.remote.is_settled()
    }

    /// Adds a frame to the plots, as if the session had drawn it. One with an earlier number starts them afresh.
    pub fn record(&mut self, frame: &Frame) {
        self.parts.history.record(frame);
    }

    fn carry_out(&mut self, action: Action, context: &Context) {
        let (Parts { remote, panes, .. }, desk) = (&mut self.parts, &mut self.desk);
        match action {
            Action::Open => desk.sheet = Some(Sheet::Open(Opener::new(context))),
            Action::Save => desk.save(remote),
            Action::SaveAs => desk.sheet = Some(Sheet::SaveAs(SaveAs::new(&remote.snapshot.document))),
            Action::Screenshot => {
                desk.sheet = Some(Sheet::Screenshot(Shoot::new(&remote.snapshot, &panes.selected)))
            }
            Action::Quit => desk.leave(Departure::Quit, context, remote),
            Action::Undo => _ = remote.send(Request::Travel(Travel::Undo)),
            Action::Redo => _ = remote.send(Request::Travel(Travel::Redo)),
            Action::Duplicate => viewports::duplicate(remote, &panes.selected),
            Action::Enlarge => self.dock.toggle_enlarged(Pane::Viewport(panes.selected.clone())),
            Action::Play if remote.snapshot.stepping.is_some() => _ = remote.send(Request::PlaySteps(None)),
            Action::Play
                if remote.snapshot.playback.frames == 1 && time::has_steps(remote, &panes.selected) =>
            {
                time::toggle(remote, &panes.selected)
            }
            Action::Play => _ = remote.send(Request::Play(!remote.snapshot.playback.playing)),
            Action::Record if remote.snapshot.recorded_frames.is_some() => {
                _ = remote.send(Request::Record(None))
            }
            Action::Record => desk.sheet = Some(Sheet::Record(RecordAs::new(&remote.snapshot.document))),
            Action::Help => desk.sheet = Some(Sheet::Help),
        }
    }

    fn follow_scene(&mut self, context: &Context) {
        let (document, is_unsaved) =
            (&self.parts.remote.snapshot.document, self.parts.remote.has_unsaved_work());
        if self.titled.as_ref().is_none_or(|(path, _)| path != document.path()) {
            self.preferences.note_opened(document.path());
        }
        let titled = Some((document.path().into(), is_unsaved));
        if self.titled != titled {
            let mark = if is_unsaved { "*" } else { "" };
            context.send_viewport_cmd(ViewportCommand::Title(format!(
                "{mark}{} - voxbench",
                name_of(document.path())
            )));
            self.titled = titled;
        }
    }

    fn remember(&mut self, context: &Context) {
        let Some((keeper, kept)) = &mut self.keeper else { return };
        self.preferences.theme = context.options(|options| options.theme_preference);
        self.preferences.zoom = context.zoom_factor();
        if self.preferences.layout != self.dock.layout {
            self.preferences.layout.clone_from(&self.dock.layout);
        }
        if self.preferences != *kept {
            kept.clone_from(&self.preferences);
            keeper.store(kept.clone());
        }
        keeper.take_failure().into_iter().for_each(|error| self.parts.remote.notify(error.to_string()));
    }
}

impl eframe::App for Window {
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        if self.titled.is_none() {
            context.set_theme(self.preferences.theme);
            context.set_zoom_factor(self.preferences.zoom);
        }
        let before = self.snapshot().opened;
        let (frames, pictures) = self.parts.remote.receive();
        if self.titled.is_none() || self.snapshot().opened != before {
            self.parts.start_afresh();
            self.parts.panes.navigation.link_if_alike(&self.parts.remote.snapshot.status);
        }
        let Parts { remote, panes, history, colors, delay, .. } = &mut self.parts;
        delay.follow(context, remote.is_behind(), !frames.is_empty());
        self.observer.iter_mut().for_each(|observer| observer(&frames, &pictures));
        let status = &remote.snapshot.status;
        frames.iter().for_each(|frame| history.record(frame));
        history.keep_viewports(|name| status.viewports.contains_key(name));
        colors.assign(status.viewports.keys(), context.theme());
        panes.receive(context, status, pictures);
        self.desk.receive(context, remote);
        self.follow_scene(context);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        if let Some(run) = &mut self.desk.run {
            let back = format!("Back to {}", name_of(self.parts.remote.snapshot.document.path()));
            let is_left = Panel::top("run").show(ui, |ui| ui.button(back).clicked()).inner;
            run.ui(ui, frame);
            self.desk.run.take_if(|_| is_left);
            return;
        }
        let is_asking = self.desk.sheet.is_some() || self.snapshot().editing.conflict;
        let pressed = if is_asking { None } else { Action::pressed(ui.ctx()) };
        let chosen =
            Panel::top("toolbar").show(ui, |ui| toolbar::show(ui, &mut self.parts, &mut self.dock)).inner;
        chosen.or(pressed).into_iter().for_each(|action| self.carry_out(action, ui.ctx()));
        let Self { parts, dock, desk, preferences, .. } = self;
        let middle = CentralPanel::default().frame(egui::Frame::new().fill(ui.visuals().panel_fill));
        let pictures = middle.show(ui, |ui| dock.show(ui, parts)).inner;
        if !dock.shows(PROBLEMS) {
            problems::show_strip(ui.ctx(), pictures, &mut parts.remote);
        }
        cards::show(ui.ctx(), pictures, &mut parts.remote, desk);
        desk.show(ui.ctx(), &mut parts.remote, &preferences.recent);
        // A sheet is invisible on its first pass and still there on its last, and painting costs more than a pass.
        if is_asking != (desk.sheet.is_some() || parts.remote.snapshot.editing.conflict) {
            ui.ctx().request_discard("a sheet opened or closed");
        }
        if !ui.input(|input| input.pointer.any_down() || input.is_scrolling()) {
            self.parts.remote.end_gesture();
            self.remember(ui.ctx());
        }
    }
}
