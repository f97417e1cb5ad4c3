//! What each save did to a viewport's time and picture.

use std::path::Path;

use eframe::egui::{Button, Grid, RichText, ScrollArea, Ui};

use super::colors::{ALARM, GOOD};
use super::heatmap::short;
use super::overlays::Overlays;
use crate::session::{Effect, Snapshot, Version};

/// Such as `31.0 to 42.5 ms, +37%`.
fn time_change(effect: &Effect) -> RichText {
    let [before, after] = effect.medians_ms();
    let text = format!(
        "{} to {} ms, {:+.1}%",
        short(before as f32),
        short(after as f32),
        100.0 * (after / before - 1.0)
    );
    match effect {
        _ if effect.is_within_noise() => format!("{text}, within noise").into(),
        Effect { before_ms, .. } if before_ms.len() == 1 => format!("{text}, against one frame").into(),
        _ => RichText::new(text).color(if after < before { GOOD } else { ALARM }),
    }
}

fn picture_change(effect: &Effect) -> String {
    let describe = |(psnr, largest)| format!("PSNR {psnr:.1} dB, largest error {}", short(largest));
    effect.difference.map_or("identical".into(), describe)
}

/// The newest save's effect in one line.
pub fn summary(version: &Version) -> String {
    match &version.effect {
        Ok(effect) => {
            format!("Version {}: {}; {}", version.number, time_change(effect).text(), picture_change(effect))
        }
        Err(reason) => format!("Version {}: not compared, as {reason}", version.number),
    }
}

pub fn show(ui: &mut Ui, snapshot: &Snapshot, overlays: &mut Overlays, viewport: &str) {
    let Some(versions) = snapshot.findings.versions.get(viewport) else {
        ui.label("Save a shader or a plug-in's file that this viewport uses, and its effect is listed here.");
        return;
    };
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        Grid::new("versions").striped(true).spacing([18.0, 4.0]).show(ui, |ui| {
            for title in ["Version", "Saved", "GPU time at full quality", "Picture against the one before"] {
                ui.strong(title);
            }
            ui.end_row();
            for version in versions.iter().rev() {
                let is_pinned =
                    overlays.pinned(viewport).is_some_and(|pinned| pinned.number == version.number);
                if ui.add(Button::new(format!("Pin {} as A", version.number)).selected(is_pinned)).clicked() {
                    overlays.pin(viewport, (!is_pinned).then(|| version.clone()));
                }
                show_row(ui, version);
                ui.end_row();
            }
        });
    });
}

fn show_row(ui: &mut Ui, version: &Version) {
    let names =
        version.files.iter().map(|file| Path::new(file).file_name().unwrap_or_default().to_string_lossy());
    match version.files.as_slice() {
        [] => ui.label("nothing yet"),
        files => ui.label(names.collect::<Vec<_>>().join(", ")).on_hover_text(files.join("\n")),
    };
    match &version.effect {
        Ok(effect) => {
            let repeats = format!("Before: {:.2?} ms\nAfter: {:.2?} ms", effect.before_ms, effect.after_ms);
            ui.label(time_change(effect)).on_hover_text(repeats);
            ui.label(picture_change(effect));
        }
        Err(reason) => {
            ui.label(format!("{} ms", short(version.ms as f32)));
            ui.weak(format!("not compared: {reason}"));
        }
    }
}
