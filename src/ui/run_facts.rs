//! What a stored run says of one frame: its rows and its events.

use eframe::egui::{Grid, Label, RichText, ScrollArea, Ui};

use super::colors::{ALARM, Colors};
use crate::measure::table::word;
use crate::scene::Bytes;
use crate::session::{Frame, Row};
use crate::strategy::{Event, EventKind};

pub fn show(ui: &mut Ui, frame: &Frame, colors: &Colors) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for row in &frame.rows {
            ui.horizontal(|ui| {
                colors.dot(ui, &row.viewport);
                ui.add(Label::new(RichText::new(&row.viewport).strong()).truncate());
            });
            show_row(ui, row);
            ui.separator();
        }
        ui.strong(if frame.events.is_empty() { "No events on this frame" } else { "Events" });
        frame.events.iter().for_each(|event| show_event(ui, event));
    });
}

fn show_row(ui: &mut Ui, row: &Row) {
    let ms = |ms: f64| format!("{ms:.2} ms");
    let facts = [
        ("Strategy", Some(row.strategy.clone()).filter(|name| !name.is_empty()).or(Some("none".into()))),
        ("GPU time", Some(ms(row.gpu_ms))),
        ("Predicted", row.predicted_ms.map(ms)),
        ("Target", row.target_ms.map(ms)),
        ("Wall time", Some(ms(row.wall_ms))),
        ("Step", row.step.map(|step| format!("{step:.3} voxels"))),
        ("Scale", row.scale.map(|scale| format!("{:.0}%", 100.0 * scale))),
        ("Samples", row.samples.map(|samples| samples.to_string())),
        ("Uploaded", Some(Bytes(row.uploaded_bytes).to_string())),
        ("Quality", row.quality.map(word)),
    ];
    Grid::new(&row.viewport).num_columns(2).min_col_width(70.0).min_row_height(0.0).spacing([8.0, 2.0]).show(
        ui,
        |ui| {
            for (name, value) in facts {
                ui.weak(name);
                ui.add(Label::new(value.unwrap_or("–".into())).truncate());
                ui.end_row();
            }
        },
    );
    // One line whatever it says, so that nothing below it jumps from frame to frame.
    ui.add(Label::new(RichText::new(&row.quality_causes).weak()).truncate());
}

fn show_event(ui: &mut Ui, event: &Event) {
    let parts = [
        word(event.kind),
        event.set.clone(),
        event.bytes.map(|bytes| Bytes(bytes).to_string()).unwrap_or_default(),
    ];
    let title =
        RichText::new(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · "));
    let is_trouble = matches!(event.kind, EventKind::Problem | EventKind::Thrash | EventKind::Refuse);
    ui.label(if is_trouble { title.color(ALARM) } else { title });
    ui.add(Label::new(RichText::new(&event.reason).weak()).wrap());
}
