//! The strip that says what is wrong. It lies over the viewports: taking room would change their times.

use eframe::egui::{Align2, Area, Context, Frame, Id, Label, Rect, RichText, ScrollArea, Stroke, Ui};

use super::colors::ALARM;
use super::remote::Remote;

const MARGIN: f32 = 6.0;

pub fn show(context: &Context, viewports: Rect, remote: &mut Remote) {
    let snapshot = &remote.snapshot;
    let stale = snapshot.stale.iter().map(ToString::to_string);
    let lasting: Vec<_> = stale.chain(snapshot.status.problems.iter().cloned()).collect();
    if lasting.is_empty() && remote.notices.is_empty() {
        return;
    }
    let room = viewports.shrink(MARGIN);
    let strip = Area::new(Id::unique("problems")).pivot(Align2::LEFT_BOTTOM).fixed_pos(room.left_bottom());
    strip.fade_in(false).show(context, |ui| {
        let frame = Frame::popup(ui.style()).stroke(Stroke::new(1.0, ALARM));
        frame.show(ui, |ui| {
            ui.set_width(room.width() - frame.total_margin().sum().x);
            let height = room.height() * 0.45;
            let list = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            list.auto_shrink([false, true]).show(ui, |ui| {
                lasting.iter().for_each(|problem| show_message(ui, problem));
                remote.notices.retain(|notice| {
                    let row = ui.horizontal_top(|ui| {
                        let dismissed = ui.small_button("Dismiss").clicked();
                        show_message(ui, notice);
                        dismissed
                    });
                    !row.inner
                });
            });
        });
    });
}

fn show_message(ui: &mut Ui, message: &str) {
    let color = ui.visuals().strong_text_color();
    ui.add(Label::new(RichText::new(message.trim_end()).monospace().color(color)).wrap());
}
