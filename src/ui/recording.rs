//! The button that records, and the sheet that names the file.

use std::path::PathBuf;

use eframe::egui::{Button, RichText, Ui};

use super::actions::Action;
use super::browser::PathField;
use super::colors::ALARM;
use super::outputs::{WIDTH, ask_for_scene_file, suggestion};
use crate::scene::Document;
use crate::session::Snapshot;

pub fn show_button(ui: &mut Ui, snapshot: &Snapshot) -> Option<Action> {
    let button = match snapshot.recorded_frames {
        None => ui.button("Record…").on_hover_text("Write what you do into a scene that can be replayed"),
        Some(_) => ui.add(Button::new(RichText::new("Stop recording").color(ALARM).strong())),
    };
    if let Some(frames) = snapshot.recorded_frames {
        ui.label(frames.to_string()).on_hover_text("Frames recorded");
    }
    button.clicked().then_some(Action::Record)
}

pub struct RecordAs(PathField);

impl RecordAs {
    pub fn new(document: &Document) -> Self {
        let named = |number: u32| suggestion(document, &format!("-recording-{number}.yaml"));
        Self(PathField::focused(&(1..).map(named).find(|path| !path.exists()).unwrap_or_default()))
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        ui.set_width(WIDTH);
        ui.label("The scene and what you do to it go into this file, which can then be replayed.");
        ask_for_scene_file(ui, &mut self.0, "Start")
    }
}
