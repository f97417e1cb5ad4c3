//! Opening, saving and closing, and the questions that keep work from being lost on the way.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Button, Context, Frame, Id, Layout, Modal, Ui, UiBuilder, ViewportCommand};

use super::actions::show_help;
use super::drafts::{self, Drafts};
use super::opener::Opener;
use super::outputs::{SaveAs, Shoot};
use super::recording::RecordAs;
use super::recovery::Recovery;
use super::remote::Remote;
use super::run_window::RunWindow;
use crate::formats::presets;
use crate::measure::StoredRun;
use crate::session::{Choice, Options, Request, Ticket};

/// Something that leaves the current scene behind.
pub enum Departure {
    Open(PathBuf),
    Restore,
    Quit,
}

pub enum Sheet {
    Open(Opener),
    SaveAs(SaveAs),
    Screenshot(Shoot),
    Record(RecordAs),
    Help,
    Unsaved,
}

/// A save first applies what has been typed.
enum Saving {
    Applying(PathBuf),
    Writing,
}

#[derive(Default)]
pub struct Desk {
    pub recovery: Option<Recovery>,
    pub sheet: Option<Sheet>,
    /// A stored run that is shown in place of the scene, which stays open behind it.
    pub run: Option<RunWindow>,
    /// What waits for the user's answer, or for `saving`.
    departure: Option<Departure>,
    saving: Option<(Ticket, Saving)>,
    is_closing: bool,
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

/// A box over everything else. Returns whether the user wants it gone.
fn modal(context: &Context, title: &str, closer: Option<&str>, content: impl FnOnce(&mut Ui)) -> bool {
    let frame = Frame::popup(&context.global_style()).inner_margin(14.0);
    let shown = Modal::new(Id::unique(title)).frame(frame).show(context, |ui| {
        ui.spacing_mut().item_spacing.y = 7.0;
        ui.heading(title);
        content(ui);
        closer.is_some_and(|closer| {
            // It shares the last row.
            let corner = UiBuilder::new().max_rect(ui.min_rect()).layout(Layout::right_to_left(Align::Max));
            ui.new_child(corner).button(closer).clicked()
        })
    });
    shown.inner || closer.is_some() && shown.should_close()
}

impl Desk {
    /// Goes ahead, or first asks about unsaved work.
    pub fn leave(&mut self, departure: Departure, context: &Context, remote: &mut Remote) {
        (self.run, self.sheet, self.departure) = (None, None, None);
        match departure {
            Departure::Open(folder) if StoredRun::is_at(&folder) => self.show_run(&folder, context, remote),
            Departure::Open(path) if presets::is_preset_file(&path) => remote.open(path),
            _ if remote.has_unsaved_work() => {
                (self.sheet, self.departure) = (Some(Sheet::Unsaved), Some(departure))
            }
            _ => self.depart(departure, context, remote),
        }
    }

    fn show_run(&mut self, folder: &Path, context: &Context, remote: &mut Remote) {
        // Closing a run cancels its drawing, which must not reach the scene's session.
        let options = Options { cancel: Default::default(), ..remote.options.clone() };
        let opened = StoredRun::open(folder)
            .and_then(|run| RunWindow::new(run.clone(), run.document()?, options, context));
        self.run = opened.map_err(|error| remote.notify(error.to_string())).ok();
        remote.send(Request::Play(false));
    }

    fn depart(&mut self, departure: Departure, context: &Context, remote: &mut Remote) {
        (self.sheet, self.saving, remote.drafts) = (None, None, Drafts::default());
        match departure {
            Departure::Open(path) => remote.open(path),
            Departure::Restore => self.recovery.iter_mut().for_each(|recovery| recovery.restore(remote)),
            Departure::Quit => {
                self.recovery.take().iter_mut().for_each(Recovery::discard);
                self.is_closing = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    /// Saves to the scene's file, or asks for one.
    pub fn save(&mut self, remote: &mut Remote) {
        let document = &remote.snapshot.document;
        match document.is_on_disk() {
            true => self.save_as(document.path().into(), remote),
            false => self.sheet = Some(Sheet::SaveAs(SaveAs::new(document))),
        }
    }

    fn save_as(&mut self, path: PathBuf, remote: &mut Remote) {
        self.sheet = None;
        match drafts::apply_all(remote) {
            Some(ticket) => self.saving = Some((ticket, Saving::Applying(path))),
            None => self.write(path, remote),
        }
    }

    fn write(&mut self, path: PathBuf, remote: &mut Remote) {
        for field in Vec::from_iter(remote.drafts.keys().cloned()) {
            remote.notify(format!("what was typed in {field} is not saved, since it has not been applied"));
        }
        self.saving = Some((remote.send(Request::Save(path)), Saving::Writing));
    }

    /// Deals with a dropped file, the window's close button, and a save that has ended.
    pub fn receive(&mut self, context: &Context, remote: &mut Remote) {
        let (dropped, wants_to_close, is_dragging) = context.input(|input| {
            let dropped = input.raw.dropped_files.first().map(|file| file.path().to_owned());
            (dropped, input.viewport().close_requested(), input.pointer.any_down())
        });
        if let Some(recovery) = self.recovery.as_mut().filter(|_| !is_dragging) {
            recovery.follow(remote).unwrap_or_else(|error| remote.notify(error.to_string()));
        }
        dropped.into_iter().for_each(|path| self.leave(Departure::Open(path), context, remote));
        if wants_to_close && !self.is_closing && remote.has_unsaved_work() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leave(Departure::Quit, context, remote);
        }
        match self.saving.take_if(|(ticket, _)| *ticket <= remote.snapshot.answered) {
            Some((_, Saving::Applying(path))) => self.write(path, remote),
            Some(_) if !remote.has_unsaved_work() => self
                .departure
                .take()
                .into_iter()
                .for_each(|departure| self.depart(departure, context, remote)),
            // The save has failed, and must not end the window when a later one succeeds.
            Some(_) if self.sheet.is_none() => self.departure = None,
            _ => {}
        }
    }

    pub fn show(&mut self, context: &Context, remote: &mut Remote, recent: &[PathBuf]) {
        if remote.snapshot.editing.conflict && !matches!(self.sheet, Some(Sheet::Unsaved | Sheet::SaveAs(_)))
        {
            return self.show_conflict(context, remote);
        }
        let (mut opened, mut saved, mut shot, mut recorded) = (None, None, None, None);
        let cancel = Some("Cancel");
        let is_dismissed = match &mut self.sheet {
            None => false,
            Some(Sheet::Open(opener)) => {
                modal(context, "Open", cancel, |ui| opened = opener.show(ui, recent))
            }
            Some(Sheet::SaveAs(sheet)) => {
                modal(context, "Save the scene", cancel, |ui| saved = sheet.show(ui))
            }
            Some(Sheet::Screenshot(sheet)) => {
                modal(context, "Screenshot", cancel, |ui| shot = sheet.show(ui))
            }
            Some(Sheet::Record(sheet)) => modal(context, "Record", cancel, |ui| recorded = sheet.show(ui)),
            Some(Sheet::Help) => modal(context, "Keys and mouse", Some("Done"), show_help),
            Some(Sheet::Unsaved) => {
                modal(context, "Unsaved changes", cancel, |ui| self.ask_to_save(ui, remote))
            }
        };
        if is_dismissed {
            (self.sheet, self.departure) = (None, None);
        }
        opened.into_iter().for_each(|path| self.leave(Departure::Open(path), context, remote));
        saved.into_iter().for_each(|path| self.save_as(path, remote));
        if recorded.is_some() {
            remote.send(Request::Record(recorded));
            (self.sheet, remote.note) = (None, None);
        }
        if let Some(shot) = shot {
            remote.note = Some(format!("Drawing {}…", name_of(&shot.path)));
            remote.send(Request::Screenshot(shot));
            self.sheet = None;
        }
    }

    fn ask_to_save(&mut self, ui: &mut Ui, remote: &mut Remote) {
        ui.set_width(360.0);
        ui.label(format!(
            "{} has changes that are in no file yet.",
            name_of(remote.snapshot.document.path())
        ));
        for field in remote.drafts.keys() {
            ui.label(format!("They include what was typed in {field}."));
        }
        ui.horizontal(|ui| {
            if ui.button("Save").clicked() {
                self.save(remote);
            }
            if ui.button("Discard the changes").clicked() {
                self.departure
                    .take()
                    .into_iter()
                    .for_each(|departure| self.depart(departure, ui.ctx(), remote));
            }
        });
    }

    fn show_conflict(&mut self, context: &Context, remote: &mut Remote) {
        modal(context, "The file has changed", None, |ui| {
            ui.set_width(470.0);
            let name = name_of(remote.snapshot.document.path());
            ui.label(format!("Another program saved {name}, and there are unsaved changes here. Undo takes any choice back."));
            for (choice, title, meaning) in [
                (Choice::Both, "Keep both", "Where both changed one value, the file's counts."),
                (Choice::Edits, "Keep mine", "Saving will then replace the file's values."),
                (Choice::File, "Take the file", "The changes made here are dropped."),
            ] {
                ui.horizontal(|ui| {
                    if ui.add_sized([100.0, 20.0], Button::new(title)).clicked() {
                        remote.send(Request::Resolve(choice));
                    }
                    ui.weak(meaning);
                });
            }
        });
    }
}
