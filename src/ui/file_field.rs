//! One file to read or write from a panel, and what became of it.

use std::path::Path;

use eframe::egui::{Button, Ui};

use super::browser::{PathField, Wanted};
use super::colors::ALARM;
use super::outputs::ask_for_target;
use crate::Result;
use crate::files::write_atomically;

#[derive(Default)]
pub struct FileField {
    field: PathField,
    /// The name that the field started from.
    suggested: String,
    outcome: Option<Result<String>>,
    /// The last pass in which it was on show.
    shown: u64,
}

impl FileField {
    /// Hands the chosen file to `read`.
    pub fn show_reading(&mut self, ui: &mut Ui, read: impl FnOnce(&Path) -> Result<()>) {
        self.start_if_reopened(ui);
        let entered = self.field.show(ui, "File", "The file's path", &[Wanted::File]);
        let is_clicked = ui.add_enabled(self.field.path().is_some(), Button::new("Read")).clicked();
        if let Some(path) = entered.or(self.field.path().filter(|_| is_clicked)) {
            self.outcome = Some(read(&path).map(|()| format!("Read {}", path.display())));
        }
        self.show_outcome(ui);
    }

    /// Writes what `content` makes for the chosen file.
    pub fn show_writing(&mut self, ui: &mut Ui, name: &str, content: impl FnOnce(&Path) -> Result<String>) {
        if self.suggested != name {
            *self = Self {
                field: PathField::focused(Path::new(name)),
                suggested: name.into(),
                ..Self::default()
            };
        }
        self.start_if_reopened(ui);
        // The field would now warn of the very file that was written.
        if let Some(Ok(done)) = &self.outcome {
            ui.strong(done);
            return;
        }
        if let Some(path) = ask_for_target(ui, &mut self.field, "Export", |_| None) {
            let written = content(&path).and_then(|text| write_atomically(&path, text.as_bytes()));
            self.outcome = Some(written.map(|()| format!("Wrote {}", path.display())));
        }
        self.show_outcome(ui);
    }

    fn start_if_reopened(&mut self, ui: &Ui) {
        let pass = ui.ctx().cumulative_pass_nr();
        if std::mem::replace(&mut self.shown, pass) + 1 < pass {
            self.outcome = None;
            self.field.take_focus();
        }
    }

    fn show_outcome(&self, ui: &mut Ui) {
        match &self.outcome {
            Some(Ok(done)) => _ = ui.weak(done),
            Some(Err(cause)) => _ = ui.colored_label(ALARM, cause.to_string()),
            None => {}
        }
    }
}
