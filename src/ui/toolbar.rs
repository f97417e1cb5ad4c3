//! The row at the top: opening, the timeline, the cameras, debug views, the adapter.

use eframe::egui::{Align, Button, Label, Layout, RichText, Ui, vec2};

use super::opener::Opener;
use super::panes::Panes;
use super::remote::Remote;
use crate::session::{Playback, Request};

pub fn show(ui: &mut Ui, remote: &mut Remote, opener: &mut Opener, panes: &mut Panes) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        opener.show(ui, remote);
        ui.separator();
        panes.navigation.show_controls(ui, remote, &panes.selected);
        ui.separator();
        panes.overlays.show_chooser(ui, &panes.selected);
        ui.separator();
        show_playback(ui, remote);
        let adapter = &remote.snapshot.adapter;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let text = format!("{}, {} ({})", adapter.name, adapter.backend, adapter.class);
            ui.add(Label::new(RichText::new(text).weak()).truncate());
        });
    });
    ui.add_space(1.0);
}

fn show_playback(ui: &mut Ui, remote: &mut Remote) {
    let Playback { playing, played, frames } = remote.snapshot.playback;
    let button = Button::new(if playing { "Pause" } else { "Play" }).min_size(vec2(48.0, 0.0));
    if ui.add_enabled(frames > 1, button).on_disabled_hover_text("The scene has no timeline").clicked() {
        remote.send(Request::Play(!playing));
    }
    if frames > 1 {
        ui.label(format!("{played} / {frames}")).on_hover_text("Frames of the scene's timeline");
    }
}
