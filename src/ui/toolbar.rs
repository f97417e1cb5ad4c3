//! The row at the top: menus, the cameras, debug views, the timeline, the adapter.

use eframe::egui::containers::menu::menu_style;
use eframe::egui::{Align, Button, Label, Layout, RichText, ThemePreference, Ui, gui_zoom, vec2};

use super::actions::Action;
use super::colors::ALARM;
use super::delay::Delay;
use super::dock::Dock;
use super::remote::Remote;
use super::tiles::Parts;
use crate::session::Playback;

/// Returns what the user has asked for.
pub fn show(ui: &mut Ui, parts: &mut Parts, dock: &mut Dock) -> Option<Action> {
    let Parts { remote, panes, delay, .. } = parts;
    ui.add_space(2.0);
    let row = ui.horizontal(|ui| {
        let mut action = ui.scope(|ui| show_menus(ui, remote, dock)).inner;
        ui.separator();
        if ui.button("Open…").on_hover_text("A file, a folder or an example").clicked() {
            action = Some(Action::Open);
        }
        ui.separator();
        panes.navigation.show_controls(ui, remote, &panes.selected);
        ui.separator();
        panes.overlays.show_chooser(ui, &panes.selected);
        ui.separator();
        action = show_playback(ui, remote, &panes.selected).or(action);
        action = super::recording::show_button(ui, &remote.snapshot).or(action);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| show_status(ui, remote, delay));
        action
    });
    ui.add_space(1.0);
    row.inner
}

fn show_menus(ui: &mut Ui, remote: &Remote, dock: &mut Dock) -> Option<Action> {
    menu_style(ui.style_mut());
    ui.spacing_mut().button_padding.x = 5.0;
    ui.spacing_mut().item_spacing.x = 2.0;
    let editing = remote.snapshot.editing;
    let mut chosen = None;
    let mut offer = |ui: &mut Ui, actions: &[Action]| {
        for action in actions {
            let enabled = match action {
                Action::Undo => editing.can_undo,
                Action::Redo => editing.can_redo,
                _ => true,
            };
            chosen = action.offer(ui, enabled).or(chosen);
        }
    };
    ui.menu_button("File", |ui| {
        offer(ui, &[Action::Open, Action::Save, Action::SaveAs, Action::Screenshot, Action::Quit]);
    });
    ui.menu_button("Edit", |ui| offer(ui, &[Action::Undo, Action::Redo, Action::Duplicate]));
    ui.menu_button("View", |ui| {
        for title in dock.tools.iter().map(|tool| tool.title).collect::<Vec<_>>() {
            if ui.button(title).accessible_name(format!("Show {title}")).clicked() {
                dock.reveal(title);
            }
        }
        ui.separator();
        offer(ui, &[Action::Enlarge]);
        if ui.button("Reset the layout").clicked() {
            dock.reset();
        }
        ui.separator();
        show_looks(ui);
    });
    ui.menu_button("Help", |ui| offer(ui, &[Action::Help]));
    chosen
}

fn show_looks(ui: &mut Ui) {
    let current = ui.options(|options| options.theme_preference);
    ui.horizontal(|ui| {
        for theme in [ThemePreference::Dark, ThemePreference::Light, ThemePreference::System] {
            if ui.selectable_label(theme == current, format!("{theme:?}")).clicked() {
                ui.set_theme(theme);
            }
        }
    });
    gui_zoom::zoom_menu_buttons(ui);
}

fn show_playback(ui: &mut Ui, remote: &Remote, selected: &str) -> Option<Action> {
    let Playback { playing, played, frames } = remote.snapshot.playback;
    let playing = playing || remote.snapshot.stepping.is_some();
    let can_play = playing || frames > 1 || super::viewing::time::has_steps(remote, selected);
    let button = Button::new(if playing { "Pause" } else { "Play" }).min_size(vec2(48.0, 0.0));
    let clicked = ui
        .add_enabled(can_play, button)
        .on_disabled_hover_text("There is no timeline and no time series")
        .clicked();
    if frames > 1 {
        ui.label(format!("{played} / {frames}")).on_hover_text("Frames of the scene's timeline");
    }
    clicked.then_some(Action::Play)
}

fn show_status(ui: &mut Ui, remote: &Remote, delay: &Delay) {
    let adapter = &remote.snapshot.adapter;
    if remote.has_unsaved_work() {
        ui.strong("Unsaved");
    }
    if delay.is_noticeable {
        ui.colored_label(ALARM, "Drawing…").on_hover_text("The pictures do not show the last change yet");
    }
    let usual = || RichText::new(format!("{}, {} ({})", adapter.name, adapter.backend, adapter.class)).weak();
    ui.add(
        Label::new(remote.note.as_ref().map_or_else(usual, |note| RichText::new(note).strong())).truncate(),
    );
}
