//! The plot of one viewport's GPU time, split by pass.

use eframe::egui::{Color32, Ui};

use super::axis::{FrameAxis, Scale};
use super::legend::{self, Mark};
use super::stack;
use crate::ui::colors::{ALARM, Colors, NEUTRAL};
use crate::ui::history::{History, Times};

pub type Pass = (&'static str, fn(&Times) -> f64);

/// From the bottom up. They add up to the GPU time.
pub const PASSES: [Pass; 3] = [
    ("march", |times| (times.actual - times.fill - times.probe).max(0.0)),
    ("probes", |times| times.probe),
    ("filling sets", |times| times.fill),
];

fn shades(own: Color32) -> [Color32; 3] {
    [own, NEUTRAL, ALARM].map(|color| color.gamma_multiply(0.7))
}

pub fn show(ui: &mut Ui, axis: &mut FrameAxis, history: &History, colors: &Colors, viewport: &str) {
    let (series, shades) = (history.times.get(viewport), shades(colors.of(viewport)));
    let read = series.and_then(|series| series.at(axis.read_at())).into_iter();
    let key = read.flat_map(|times| {
        PASSES
            .into_iter()
            .zip(shades)
            .map(|((name, ms), color)| (Mark::Bar, color, format!("{name} {:.2}", ms(times))))
    });
    legend::show(ui, &format!("ms, of {viewport}"), key);
    let outline = series.map(|series| series.outline(&axis.frames())).unwrap_or_default();
    let shown = axis.plot(ui, Scale::up_to(outline.iter().map(|(_, times)| times.actual), "ms"), |_| ());
    let end = outline.last().map_or(0.0, |(frame, _)| frame + 1.0);
    stack::paint(ui, &shown.transform, (&outline, end), |times| {
        PASSES.into_iter().zip(shades).map(|((_, ms), color)| (ms(times), color, ()))
    });
}
