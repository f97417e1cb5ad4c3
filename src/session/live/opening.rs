//! The worker's part in opening a scene, and in going back if its volumes are broken or take too long.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;

use super::inbox::Message;
use super::player::Player;
use super::revisions::Revisions;
use super::studies::Findings;
use super::versions::Saves;
use super::worker::{Health, Worker};
use crate::formats::presets;
use crate::plugin::Locations;
use crate::scene::{Command, DEFAULT_SCENE, Document, Timeline, TransferSpec};
use crate::session::watch::Watch;
use crate::session::{OnProgress, Options, Session};
use crate::{Error, Result};

/// A scene to go back to.
pub(super) struct Fallback {
    document: Document,
    revisions: Revisions,
    locations: Locations,
}

/// How many slices of each volume have been read, and how many it has.
#[derive(Clone, Default)]
pub(super) struct Progress(Arc<Mutex<IndexMap<String, [u32; 2]>>>);

impl Progress {
    fn with<T>(&self, then: impl FnOnce(&mut IndexMap<String, [u32; 2]>) -> T) -> T {
        then(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn listener(&self) -> OnProgress {
        let progress = self.clone();
        Arc::new(move |name, read, all| _ = progress.with(|volumes| volumes.insert(name.into(), [read, all])))
    }
}

impl Worker {
    pub(super) fn open_path(&mut self, path: &Path) -> Result<()> {
        if !presets::is_preset_file(path) {
            return self.open_scene(&Document::open(path)?.for_window());
        }
        let transfer = serde_json::json!(TransferSpec::for_file(path)?);
        let viewports = self.session.scene().viewports.keys();
        let values = viewports.map(|name| (format!("viewports.{name}.transfer"), transfer.clone()));
        self.revisions.end_step();
        self.edit(&Command::Set { values: values.collect(), asked_by: None })
    }

    pub(super) fn open_scene(&mut self, document: &Document) -> Result<()> {
        let left = self.session.load_failures().next().is_none().then(|| self.fallback_to(self.scene()));
        let locations = self.options.locations.clone();
        self.enter(Fallback { document: document.clone(), revisions: Revisions::new(document), locations })?;
        // Unsaved edits that were made during a load are more worth going back to than what came before.
        let is_better = |left: &Fallback| left.revisions.state().unsaved || self.fallback.is_none();
        self.fallback = left.filter(is_better).or(self.fallback.take());
        Ok(())
    }

    /// Each scene has a session of its own, so its plots, forecasts and render types owe nothing to the last.
    fn enter(&mut self, Fallback { document, revisions, locations }: Fallback) -> Result<()> {
        let timeline = Timeline::read(&document)?;
        self.session = Session::open(&document, Options { locations, ..self.options.clone() })?;
        (self.opened, self.overwritten) = (self.opened + 1, Default::default());
        self.outbox.lock().pictures.clear();
        self.device = Health::Sound;
        (self.player, self.revisions, self.scene_problem) = (Player::new(timeline), revisions, None);
        self.saves = Saves::default();
        self.findings = Findings { interest: self.findings.interest.clone(), ..Findings::default() };
        self.progress.with(IndexMap::clear);
        self.is_opening = true;
        self.watch_scene();
        self.watch_plugins();
        Ok(())
    }

    fn fallback_to(&self, document: Document) -> Fallback {
        Fallback {
            document,
            revisions: self.revisions.clone(),
            locations: self.session.options.locations.clone(),
        }
    }

    /// Keeps the scene as it was before a change that may have started to read volumes.
    pub(super) fn keep_at_hand(&mut self, before: Document) {
        if self.fallback.is_none()
            && (self.session.is_loading() || self.session.load_failures().next().is_some())
        {
            (self.fallback, self.is_opening) = (Some(self.fallback_to(before)), true);
        }
    }

    /// Goes back to the earlier scene if a volume of the new one has turned out to be broken.
    pub(super) fn fall_back_if_unreadable(&mut self) -> bool {
        let Some(cause) = self.session.load_failures().next() else {
            if !self.session.is_loading() {
                (self.fallback, self.is_opening) = (None, false);
                self.progress.with(IndexMap::clear);
            }
            return false;
        };
        let Some(fallback) = self.fallback.take() else { return false };
        self.outbox.report(Error::input(cause));
        self.enter(fallback).map_err(|error| self.outbox.report(error)).is_ok()
    }

    pub(super) fn stop_opening(&mut self) -> Result<()> {
        match self.fallback.take() {
            Some(fallback) => self.enter(fallback),
            None if self.reading().is_empty() || self.revisions.state().unsaved => Ok(()),
            None => self.open_path(Path::new(DEFAULT_SCENE)).map(|()| self.fallback = None),
        }
    }

    /// The volumes that are being read for a newly opened scene. Later time steps are not listed.
    pub(super) fn reading(&self) -> IndexMap<String, [u32; 2]> {
        let mut volumes = self.progress.with(|volumes| volumes.clone());
        volumes.retain(|_, [read, all]| read < all && self.is_opening && self.session.is_loading());
        volumes
    }

    pub(super) fn watch_scene(&mut self) {
        let (document, sender) = (self.session.document(), self.inbox.sender());
        let watch = || Watch::file(document.path(), move || _ = sender.send(Message::SceneSaved));
        self.scene_watch =
            document.is_on_disk().then(watch).and_then(|watch| watch.map_err(|e| self.outbox.report(e)).ok());
    }

    pub(super) fn watch_plugins(&mut self) {
        let (folders, sender) = (self.session.options.locations.folders(), self.inbox.sender());
        let watch = Watch::plugins(&folders, move || _ = sender.send(Message::PluginsSaved));
        self.plugin_watch = watch.map_err(|error| self.outbox.report(error)).ok();
    }
}
