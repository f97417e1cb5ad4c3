//! What is wrong with the scene, its shaders and scripts, or the device.

use eframe::egui::{Align2, Area, Context, Frame, Id, Label, Rect, RichText, ScrollArea, Stroke, Ui};

use super::colors::ALARM;
use super::remote::Remote;

const MARGIN: f32 = 6.0;

/// Those that stay until their cause is mended.
fn lasting(remote: &Remote) -> impl Iterator<Item = String> {
    let snapshot = &remote.snapshot;
    snapshot.stale.iter().map(ToString::to_string).chain(snapshot.status.problems.iter().cloned())
}

pub fn count(remote: &Remote) -> usize {
    lasting(remote).count() + remote.notices.len()
}

/// The tile.
pub fn show(ui: &mut Ui, remote: &mut Remote) {
    if count(remote) == 0 {
        ui.weak(
            "Nothing is wrong. Errors in scenes, shaders and scripts, and of the device, are listed here.",
        );
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| list(ui, remote));
}

/// Stands in for the tile while that is hidden. It lies over the viewports: taking room would change their times.
pub fn show_strip(context: &Context, viewports: Rect, remote: &mut Remote) {
    if count(remote) == 0 {
        return;
    }
    let room = viewports.shrink(MARGIN);
    let strip = Area::new(Id::unique("problems")).pivot(Align2::LEFT_BOTTOM).fixed_pos(room.left_bottom());
    strip.fade_in(false).show(context, |ui| {
        let frame = Frame::popup(ui.style()).stroke(Stroke::new(1.0, ALARM));
        frame.show(ui, |ui| {
            ui.set_width(room.width() - frame.total_margin().sum().x);
            let height = room.height() * 0.45;
            let rows = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            rows.auto_shrink([false, true]).show(ui, |ui| list(ui, remote));
        });
    });
}

fn list(ui: &mut Ui, remote: &mut Remote) {
    lasting(remote).for_each(|problem| _ = row(ui, &problem, false));
    remote.notices.retain(|notice| !row(ui, notice, true));
}

/// Returns whether it was dismissed.
fn row(ui: &mut Ui, message: &str, is_past: bool) -> bool {
    let row = ui.horizontal_top(|ui| {
        if ui.small_button("Copy").clicked() {
            ui.copy_text(message.into());
        }
        let dismissed = is_past && ui.small_button("Dismiss").clicked();
        let color = ui.visuals().strong_text_color();
        ui.add(Label::new(RichText::new(message.trim_end()).monospace().color(color)).wrap());
        dismissed
    });
    row.inner
}
