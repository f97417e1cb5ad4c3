//! Passing news over the viewports: a load with its progress, work to restore, a file about to be dropped.

use eframe::egui::{Align2, Area, Context, Frame, Id, ProgressBar, Rect, Ui, vec2};

use super::desk::{Departure, Desk, name_of};
use super::remote::Remote;
use crate::session::Request;

pub fn show(context: &Context, viewports: Rect, remote: &mut Remote, desk: &mut Desk) {
    let card = |name: &str, content: &mut dyn FnMut(&mut Ui)| {
        let area = Area::new(Id::unique(name)).pivot(Align2::CENTER_TOP).fade_in(false);
        area.fixed_pos(viewports.center_top() + vec2(0.0, 32.0)).show(context, |ui| {
            Frame::popup(ui.style()).inner_margin(8.0).show(ui, |ui| ui.horizontal(content));
        });
    };
    let snapshot = remote.snapshot.clone();
    let offered = desk.recovery.as_ref().and_then(|recovery| recovery.offered()).map(name_of);
    if context.input(|input| !input.raw.hovered_files.is_empty()) {
        card("drop", &mut |ui| _ = ui.strong("Drop to open"));
    } else if remote.opening().is_some() || !snapshot.reading.is_empty() {
        card("loading", &mut |ui| {
            let sum =
                |index: usize| snapshot.reading.values().map(|slices| u64::from(slices[index])).sum::<u64>();
            let (share, text) = match remote.opening() {
                Some(path) => (0.0, format!("Opening {}…", name_of(path))),
                None => (sum(0) as f32 / sum(1) as f32, format!("Reading slice {} of {}", sum(0), sum(1))),
            };
            ui.add(ProgressBar::new(share).text(text).desired_width(260.0).corner_radius(3.0));
            if ui.button("Stop").on_hover_text("Go back to the scene before").clicked() {
                remote.send(Request::StopOpening);
            }
        });
    } else if let Some(name) = offered {
        card("recovery", &mut |ui| {
            ui.strong(format!("Changes to {name} were never saved."));
            if ui.button("Restore").clicked() {
                desk.leave(Departure::Restore, context, remote);
            }
            let Some(recovery) = &mut desk.recovery else { return };
            if ui.button("Delete them").clicked() {
                recovery.discard_offered().unwrap_or_else(|error| remote.notify(error.to_string()));
            }
            if ui.button("Later").on_hover_text("Ask again at the next start").clicked() {
                recovery.postpone();
            }
        });
    }
}
