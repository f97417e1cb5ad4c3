//! The verdict on a viewport's picture, and the reasons for it.

use eframe::egui::{Align2, Color32, Rect, RichText, Ui, vec2};

use super::colors::{ALARM, GOOD, NEUTRAL};
use super::tag;
use crate::session::{Need, Snapshot, ViewportStatus};
use crate::strategy::State;

/// The room that the causes leave for the scale bar.
const GUIDES_WIDTH: f32 = 140.0;

fn causes(viewport: &ViewportStatus) -> impl Iterator<Item = &str> {
    viewport.verdict.iter().flat_map(|verdict| &verdict.causes).chain(&viewport.warnings).map(String::as_str)
}

/// One word, with the whole story on hovering.
pub fn show(ui: &mut Ui, snapshot: &Snapshot, viewport: &ViewportStatus) {
    let problem = viewport.problem.clone().or(snapshot.stale.as_ref().map(ToString::to_string));
    let awaited = (snapshot.need >= Need::Data).then_some(State::Loading);
    let (word, color, meaning) = match viewport.verdict.as_ref().map(|verdict| verdict.state).or(awaited) {
        _ if problem.is_some() => ("stale", ALARM, "This is the last good picture."),
        Some(State::Lossless) => ("lossless", GOOD, "Drawn from all the data, as the scene asks."),
        Some(State::Reduced) => ("reduced", Color32::from_rgb(230, 205, 120), "Something was given up."),
        Some(State::Loading) => ("loading", Color32::from_rgb(150, 190, 240), "Better data is on its way."),
        None => ("empty", NEUTRAL, "Nothing has been drawn."),
    };
    let ink = color.lerp_to_gamma(Color32::BLACK, if ui.visuals().dark_mode { 0.0 } else { 0.45 });
    let text = RichText::new(format!(" {word} ")).color(ink).background_color(color.gamma_multiply(0.15));
    ui.label(text).on_hover_ui(|ui| {
        ui.strong(meaning);
        let notes = problem.iter().chain(&viewport.notes).map(String::as_str);
        causes(viewport).chain(notes).for_each(|line| _ = ui.label(line));
    });
}

/// Writes what was given up into a corner of the picture.
pub fn paint_causes(ui: &Ui, picture: Rect, viewport: &ViewportStatus) {
    let text = causes(viewport).collect::<Vec<_>>().join("; ");
    if !text.is_empty() {
        let corner = (Align2::LEFT_BOTTOM, picture.left_bottom() + vec2(6.0, -5.0));
        tag::paint(&ui.painter_at(picture), corner, (picture.width() - GUIDES_WIDTH).max(60.0), text);
    }
}
