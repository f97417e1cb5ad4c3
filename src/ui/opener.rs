//! The ways to name what to open: a dialog, a dropped file, a typed path, a built-in scene.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use eframe::egui::{Button, Context, Key, TextEdit, Ui};

use super::remote::Remote;
use crate::scene::built_in_scenes;
use crate::session::Request;

/// rfd answers alike when the user cancels and when there is no dialog, but no user is this quick.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

enum Answer {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

#[derive(Default)]
pub struct Opener {
    typed: String,
    dialog: Option<Receiver<Answer>>,
}

fn open(remote: &mut Remote, path: impl Into<PathBuf>) {
    remote.notices.clear();
    remote.send(Request::Open(path.into()));
}

impl Opener {
    /// Opens what has been dropped on the window or chosen in the dialog.
    pub fn receive(&mut self, context: &Context, remote: &mut Remote) {
        if let Some(path) = context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned())) {
            open(remote, path);
        }
        let Some(answer) = self.dialog.as_ref().and_then(|dialog| dialog.try_recv().ok()) else { return };
        self.dialog = None;
        match answer {
            Answer::Chosen(path) => open(remote, path),
            Answer::Cancelled => {}
            Answer::NoDialog => remote.notify(
                "no file dialog opened (Linux needs xdg-desktop-portal or zenity); drop a file or type its path"
                    .into(),
            ),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, remote: &mut Remote) {
        if ui.add_enabled(self.dialog.is_none(), Button::new("Open…")).clicked() {
            self.dialog = Some(start_dialog(ui.ctx().clone()));
        }
        ui.menu_button("Examples", |ui| {
            for (name, text) in built_in_scenes() {
                let about = text.lines().map_while(|line| line.strip_prefix("# ")).collect::<Vec<_>>();
                if ui.button(name).on_hover_text(about.join(" ")).clicked() {
                    open(remote, name);
                    remote.send(Request::Play(true));
                }
            }
        });
        let field = TextEdit::singleline(&mut self.typed).hint_text("Type a path, or drop a file");
        let field = ui.add(field.desired_width(240.0)).accessible_name("Path");
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if entered && !self.typed.trim().is_empty() {
            let typed = self.typed.trim();
            let at_home = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
            open(remote, at_home.unwrap_or(typed.into()));
        }
    }
}

/// Waits for the dialog on another thread, so that the window goes on.
fn start_dialog(context: Context) -> Receiver<Answer> {
    let (sender, answer) = channel();
    let (start, dialog) = (Instant::now(), rfd::AsyncFileDialog::new().set_title("Open a scene or volume"));
    let choice = dialog.pick_file();
    std::thread::spawn(move || {
        _ = sender.send(match pollster::block_on(choice) {
            Some(file) => Answer::Chosen(file.path().into()),
            None if start.elapsed() < QUICKEST_CANCEL => Answer::NoDialog,
            None => Answer::Cancelled,
        });
        context.request_repaint();
    });
    answer
}
