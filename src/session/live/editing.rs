//! The worker's part in editing: edits, undo, saving, and a file that changes underneath.

use std::path::Path;

use super::player::Player;
use super::revisions::{Choice, Revisions, Travel};
use super::worker::Worker;
use crate::files::write_atomically;
use crate::scene::{Command, Document, Timeline};
use crate::session::volumes::ChangedFiles;
use crate::{Error, Result};

/// What a dotted key sets in a viewport, such as `camera`.
fn part_of_viewport<'a>(key: &'a str, document: &Document) -> Option<&'a str> {
    let (below, names) = (key.strip_prefix("viewports.")?, document.tree()["viewports"].as_object()?.keys());
    let parts = names.filter_map(|name| below.strip_prefix(name.as_str())?.strip_prefix('.'));
    parts.min_by_key(|part| part.len())?.split('.').next()
}

impl Worker {
    /// The scene with all edits and its timeline.
    pub(super) fn scene(&self) -> Document {
        self.session.document().whole()
    }

    pub(super) fn edit(&mut self, command: &Command) -> Result<()> {
        let Command::Set { values, .. } = command else { return self.apply(command) };
        let before = self.scene();
        let sets_only = |parts: &[&str]| {
            values.keys().all(|key| part_of_viewport(key, &before).is_some_and(|part| parts.contains(&part)))
        };
        // The pane decides the size, and no user.
        if sets_only(&["size"]) {
            return self.session.apply(command);
        }
        let moves_in_time = values.keys().all(|key| key.starts_with("volumes.") && key.ends_with(".time"));
        let is_work = !sets_only(&["camera", "size"]) && !moves_in_time;
        if values.keys().any(|key| key.split('.').next() == Some("timeline")) {
            let mut edited = before.clone();
            values.iter().try_for_each(|(key, value)| edited.set(key, value.clone(), None))?;
            self.switch_to(&edited, ChangedFiles::Keep)?;
        } else {
            let was_loading = self.session.is_loading();
            self.session.apply(command)?;
            if self.session.is_loading() && !was_loading && !moves_in_time {
                self.keep_at_hand(before.clone());
            }
        }
        self.overwritten.yield_to(values);
        if self.scene().tree() != before.tree() {
            self.revisions.note(before, is_work);
        }
        Ok(())
    }

    /// Switches to another version of the scene, whose viewports stay as large as they are.
    fn revise(&mut self, mut document: Document, changed: ChangedFiles) -> Result<()> {
        document.copy_sizes(self.session.document().tree(), |size| !size.is_null())?;
        self.switch_to(&document, changed)
    }

    pub(super) fn rewrite(&mut self, text: &str) -> Result<()> {
        let before = self.scene();
        self.revise(before.with_text(text)?, ChangedFiles::Keep)?;
        self.revisions.note_alone(before);
        Ok(())
    }

    pub(super) fn travel(&mut self, travel: Travel) -> Result<()> {
        let (Some(next), left) = (self.revisions.next(travel), self.scene()) else { return Ok(()) };
        let mut document = Document::clone(&next.document);
        // It may be from before the scene was saved under another name.
        if (document.path(), document.is_on_disk()) != (left.path(), left.is_on_disk()) {
            document = document.as_file(left.path())?;
        }
        if next.has_old_text {
            document = left.as_written().saying(document.tree())?;
        }
        self.revise(document, ChangedFiles::Keep)?;
        self.player.play(false);
        self.revisions.travel(travel, left);
        Ok(())
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        self.rewind();
        let before = self.scene();
        let is_own = before.is_on_disk() && path.canonicalize().ok() == before.path().canonicalize().ok();
        if is_own && std::fs::read(path).is_ok_and(|text| text != self.revisions.on_disk.text().as_bytes()) {
            self.revisions.conflict = true;
            return Ok(());
        }
        let mut wanted = before.clone();
        wanted.copy_sizes(before.as_written().tree(), |size| !size.is_null())?;
        let refused = |cause| Error::input(format!("the scene was not saved: {cause}"));
        let file = wanted.as_file(path).map_err(refused)?;
        // Only a scene that opens is written, but a volume that has gone meanwhile must not cost the edits.
        self.revise(file.clone(), ChangedFiles::Keep).map_err(refused)?;
        if let Err(cause) = write_atomically(path, file.text().as_bytes()) {
            self.switch_to(&before, ChangedFiles::Keep)?;
            return Err(refused(cause));
        }
        self.revisions.note_file(&file, true);
        (self.scene_problem, self.fallback) = (None, None);
        self.watch_scene();
        let folders = |document| self.options.locations.clone().for_scene(document).plugin_folders;
        let advice = match folders(&before).iter().any(|folder| !folders(&file).contains(folder)) {
            true => format!("; open it with --plugins {}", before.folder().display()),
            false => String::new(),
        };
        self.outbox.tell(format!("Saved {}{advice}", path.display()));
        Ok(())
    }

    /// Follows the scene's file, unless that would touch unsaved edits.
    pub(super) fn reload_scene(&mut self) -> Result<()> {
        let fresh = Document::read(self.session.document().path())?;
        if fresh.text() == self.revisions.on_disk.text() {
            // The files that it names may have changed.
            self.revisions.conflict = false;
            return self.switch_to(&self.scene(), ChangedFiles::Reopen);
        }
        if self.revisions.state().unsaved {
            self.revisions.conflict = true;
            return Ok(());
        }
        self.take_in(&fresh, Choice::Both)
    }

    pub(super) fn resolve(&mut self, choice: Choice) -> Result<()> {
        self.revisions.conflict = false;
        self.take_in(&Document::read(self.session.document().path())?, choice)?;
        self.scene_problem = None;
        Ok(())
    }

    fn take_in(&mut self, fresh: &Document, choice: Choice) -> Result<()> {
        let (before, was_unsaved) = (self.scene(), self.revisions.state().unsaved);
        let merged = before.carried_over(&self.revisions.on_disk, fresh);
        match choice {
            Choice::File => self.revise(with_cameras_only(&merged)?, ChangedFiles::Reopen)?,
            Choice::Edits => self.switch_to(&fresh.saying(before.tree())?, ChangedFiles::Reopen)?,
            Choice::Both => {
                // An edit that the new text contradicts would otherwise block every save.
                if let Err(conflict) = self.switch_to(&merged, ChangedFiles::Reopen) {
                    self.switch_to(&with_cameras_only(&merged)?, ChangedFiles::Reopen)?;
                    let dropped =
                        "the saved scene does not fit the edits made here, so only the cameras are kept";
                    self.outbox.report(Error::input(format!("{dropped}: {conflict}")));
                }
            }
        }
        self.revisions.note_alone(before);
        self.revisions.outdate_texts();
        self.revisions.note_file(fresh, choice == Choice::File || !was_unsaved);
        Ok(())
    }

    /// Takes up unsaved `text`, which was made from the scene at `path` when that said `base`.
    pub(super) fn recover(&mut self, path: &Path, base: &str, text: &str) -> Result<()> {
        let file = Document::open(path).map(Document::for_window).or_else(|_| Document::parse(base, path))?;
        let base = if file.is_on_disk() { file.with_text(base)? } else { file.clone() };
        self.open_scene(&file.with_text(text)?)?;
        self.revisions = Revisions::new(&base);
        self.revisions.note_alone(base);
        self.revisions.conflict = file.text() != self.revisions.on_disk.text();
        Ok(())
    }

    /// Replaces the scene by another version of itself, keeping the old one at hand.
    fn switch_to(&mut self, document: &Document, changed: ChangedFiles) -> Result<()> {
        let (timeline, before) = (Timeline::read(document)?, self.scene());
        let is_sound = self.session.load_failures().next().is_none();
        self.session.replace_with(document, changed)?;
        if is_sound {
            self.keep_at_hand(before);
        }
        if timeline != self.player.timeline {
            self.player = Player::new(timeline);
        }
        Ok(())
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
