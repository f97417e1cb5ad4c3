//! The plot of resident bytes, stacked by texture set, against the budget.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{Align2, FontId, Rect, Ui, vec2};
use egui_plot::{Line, LineStyle};

use super::axis::{FrameAxis, Scale};
use super::legend::{self, Mark};
use super::stack;
use crate::scene::Bytes;
use crate::ui::colors::{ALARM, Colors, NEUTRAL};
use crate::ui::history::{History, Memory, Resident};

pub const MIB: f64 = 1024.0 * 1024.0;
/// A budget further above the usage than this is left off the scale, or it would flatten the usage.
const MOST_HEADROOM: f64 = 5.0;
const LOWEST_NAMED_BAND: f32 = 10.0;

pub fn show(ui: &mut Ui, axis: &mut FrameAxis, history: &History, colors: &Colors) {
    let read = history.memory.at(axis.read_at());
    let key = read.into_iter().flat_map(|memory| {
        [
            (Mark::Bar, NEUTRAL.gamma_multiply(0.6), format!("resident {}", Bytes(memory.resident))),
            (Mark::Dashes, ALARM, format!("budget {}", Bytes(memory.budget))),
        ]
    });
    legend::show(ui, "MiB, by set", key);

    let (mut outline, end) = (history.memory.outline(&axis.frames()), history.frames as f64);
    outline.dedup_by(|(_, a), (_, b)| a.budget == b.budget && Arc::ptr_eq(&a.sets, &b.sets));
    let most = outline.iter().map(|(_, memory)| memory.resident as f64 / MIB).fold(0.0, f64::max);
    let budgets = outline.iter().map(|(_, memory)| memory.budget as f64 / MIB);
    let scale = Scale::up_to(budgets.clone().filter(|&mib| mib <= MOST_HEADROOM * most).chain([most]), "MiB");
    // Dashes are counted along the whole line, however far outside the plot it runs.
    let (ceiling, frames) = (2.0 * scale.range.end(), axis.frames());
    let starts = outline.iter().map(|(frame, _)| *frame).chain([end]);
    let starts = starts.map(|frame| frame.clamp(*frames.start(), *frames.end()));
    let steps = starts.clone().zip(starts.skip(1)).zip(budgets);
    let budget: Vec<_> =
        steps.flat_map(|((from, to), mib)| [from, to].map(|frame| [frame, mib.min(ceiling)])).collect();
    let shown = axis.plot(ui, scale, |plot| {
        plot.line(Line::new("budget", budget).color(ALARM).width(1.5).style(LineStyle::dashed_dense()));
    });

    let bands = stack::paint(ui, &shown.transform, (&outline, end), |memory| {
        memory
            .sets
            .iter()
            .map(|set| (set.bytes as f64 / MIB, colors.of(&set.viewport).gamma_multiply(0.45), &**set))
    });
    name_bands(ui, &bands);
    if let Some(memory) = read.filter(|memory| !memory.sets.is_empty()) {
        shown.response.on_hover_ui_at_pointer(|ui| list(ui, memory, colors));
    }
}

/// Writes each set's name into the widest part of its band, if there is room.
fn name_bands(ui: &Ui, bands: &[(Rect, &Resident)]) {
    let mut widest = HashMap::<&str, Rect>::new();
    for (band, set) in
        bands.iter().filter(|(band, _)| band.height() >= LOWEST_NAMED_BAND && band.width() > 40.0)
    {
        let kept = widest.entry(&set.name).or_insert(*band);
        *kept = if band.width() > kept.width() { *band } else { *kept };
    }
    for (name, band) in widest {
        let (font, color) = (FontId::proportional(10.5), ui.visuals().strong_text_color());
        ui.painter_at(band).text(band.left_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, name, font, color);
    }
}

fn list(ui: &mut Ui, memory: &Memory, colors: &Colors) {
    for set in memory.sets.iter().rev() {
        ui.horizontal(|ui| {
            colors.dot(ui, &set.viewport);
            ui.label(format!("{}: {}", set.name, Bytes(set.bytes)));
        });
    }
}
