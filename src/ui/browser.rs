//! Naming a file: in a field, or in the system's dialog.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Button, Key, TextEdit, Ui};

use super::colors::ALARM;

/// rfd answers alike when the user cancels and when there is no dialog, but no user is this quick.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);
const NO_DIALOG: &str = "No dialog opened (Linux needs xdg-desktop-portal or zenity). Type the path instead.";

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    File,
    Folder,
    NewFile,
}

/// A field for a path, with buttons that browse for one.
#[derive(Default)]
pub struct PathField {
    typed: String,
    /// Gives the choice, or whether there was a dialog at all.
    dialog: Option<Receiver<Result<PathBuf, bool>>>,
    lacks_dialog: bool,
    wants_focus: bool,
}

impl PathField {
    /// One that takes the keyboard at once.
    pub fn focused(path: &Path) -> Self {
        Self { typed: path.display().to_string(), wants_focus: true, ..Self::default() }
    }

    pub fn take_focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn path(&self) -> Option<PathBuf> {
        let typed = Some(self.typed.trim()).filter(|typed| !typed.is_empty())?;
        let at_home = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        at_home.or(Some(typed.into()))
    }

    /// Returns the path once it has been entered, or a dialog has chosen one that exists.
    pub fn show(&mut self, ui: &mut Ui, name: &str, hint: &str, wanted: &[Wanted]) -> Option<PathBuf> {
        let row = ui.horizontal(|ui| {
            let width = ui.available_width() - 76.0 * wanted.len() as f32;
            let field = ui.add(TextEdit::singleline(&mut self.typed).hint_text(hint).desired_width(width));
            if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                field.request_focus();
                // A typed path then replaces the suggested one.
                let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
                let end = CCursor::new(self.typed.chars().count());
                state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), end)));
                state.store(ui.ctx(), field.id);
            }
            for &wanted in wanted {
                let title = ["File…", "Folder…", "Browse…"][wanted as usize];
                if ui
                    .add_enabled(self.dialog.is_none(), Button::new(title).min_size([62.0, 0.0].into()))
                    .clicked()
                {
                    self.start_dialog(ui, wanted);
                }
            }
            let field = field.accessible_name(name);
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if is_entered {
                // The path may yet be refused, and want mending.
                field.request_focus();
            }
            is_entered
        });
        if self.lacks_dialog {
            ui.colored_label(ALARM, NO_DIALOG);
        }
        let Some(answer) = self.dialog.as_ref().and_then(|dialog| dialog.try_recv().ok()) else {
            return self.path().filter(|_| row.inner);
        };
        (self.dialog, self.lacks_dialog) = (None, answer == Err(false));
        let chosen = answer.ok()?;
        self.typed = chosen.display().to_string();
        (wanted != [Wanted::NewFile]).then_some(chosen)
    }

    /// Waits for the dialog on another thread, so that the window goes on.
    fn start_dialog(&mut self, ui: &Ui, wanted: Wanted) {
        let ((sender, answer), context, start) = (channel(), ui.ctx().clone(), Instant::now());
        let (dialog, path) = (rfd::AsyncFileDialog::new(), self.path().unwrap_or_default());
        let dialog = dialog.set_directory(crate::files::folder_of(&path));
        let choice: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match wanted {
            Wanted::File => Box::pin(dialog.pick_file()),
            Wanted::Folder => Box::pin(dialog.pick_folder()),
            Wanted::NewFile => Box::pin(
                dialog.set_file_name(path.file_name().unwrap_or_default().to_string_lossy()).save_file(),
            ),
        };
        std::thread::spawn(move || {
            let chosen = pollster::block_on(choice).map(|file| file.path().into());
            _ = sender.send(chosen.ok_or_else(|| start.elapsed() >= QUICKEST_CANCEL));
            context.request_repaint();
        });
        self.dialog = Some(answer);
    }
}
