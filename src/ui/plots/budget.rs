//! The plot of resident bytes, stacked by texture set, against the budget.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, FontId, Rect, Ui, Vec2, vec2};
use egui_plot::{Line, LineStyle};

use super::axis::{FrameAxis, Scale};
use super::legend::{self, Mark};
use super::stack;
use crate::scene::Bytes;
use crate::ui::colors::{ALARM, Colors, NEUTRAL};
use crate::ui::history::{History, Memory};

pub const MIB: f64 = 1024.0 * 1024.0;
/// A budget further above the usage than this is left off the scale, or it would flatten the usage.
const MOST_HEADROOM: f64 = 5.0;
const SMALLEST_NAMED_BAND: Vec2 = vec2(40.0, 10.0);
const NAME_MARGIN: f32 = 4.0;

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
            .map(|set| (set.bytes as f64 / MIB, colors.of(&set.viewport).gamma_multiply(0.45), &*set.name))
    });
    for (name, room) in rooms_for_names(&bands, *shown.transform.frame()) {
        let (font, color) = (FontId::proportional(10.5), ui.visuals().strong_text_color());
        let mut words = LayoutJob::simple_singleline(name.into(), font, color);
        words.wrap = TextWrapping::truncate_at_width(room.width() - 2.0 * NAME_MARGIN);
        let words = ui.painter().layout_job(words);
        let place =
            Align2::LEFT_CENTER.anchor_size(room.left_center() + vec2(NAME_MARGIN, 0.0), words.size());
        ui.painter().galley(place.min, words, color);
    }
    if let Some(memory) = read.filter(|memory| !memory.sets.is_empty()) {
        shown.response.on_hover_ui_at_pointer(|ui| list(ui, memory, colors));
    }
}

/// The widest part of each set's band, if a name fits there. The newest bands have the rest of the plot too.
fn rooms_for_names<'a>(bands: &[(Rect, &'a str)], plot: Rect) -> HashMap<&'a str, Rect> {
    let newest = bands.last().map(|(band, _)| band.right());
    let mut widest = HashMap::new();
    for &(band, name) in bands {
        let room = if Some(band.right()) == newest { band.with_max_x(plot.right()) } else { band };
        if room.width() >= SMALLEST_NAMED_BAND.x && room.height() >= SMALLEST_NAMED_BAND.y {
            let kept = widest.entry(name).or_insert(room);
            *kept = if room.width() > kept.width() { room } else { *kept };
        }
    }
    widest
}

fn list(ui: &mut Ui, memory: &Memory, colors: &Colors) {
    for set in memory.sets.iter().rev() {
        ui.horizontal(|ui| {
            colors.dot(ui, &set.viewport);
            ui.label(format!("{}: {}", set.name, Bytes(set.bytes)));
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newest_bands_lend_their_names_the_empty_rest_of_the_plot() {
        let across = |left, right| Rect::from_x_y_ranges(left..=right, 0.0..=20.0);
        let bands = [(across(0.0, 10.0), "brief"), (across(10.0, 70.0), "old"), (across(70.0, 80.0), "new")];
        let expected = [("old", across(10.0, 70.0)), ("new", across(70.0, 400.0))];
        assert_eq!(rooms_for_names(&bands, across(0.0, 400.0)), expected.into());
    }
}
