//! The plots of frame time, and of predicted against actual time.

use eframe::egui::Ui;
use egui_plot::{FilledArea, Line, LineStyle, MarkerShape, Points, VLine};

use super::axis::{FrameAxis, Scale};
use super::legend::{self, Mark};
use crate::pacing::Clock;
use crate::ui::colors::{Colors, NEUTRAL, of_predictor};
use crate::ui::history::{History, Times};

/// The band reaches this many standard deviations to each side.
const BAND: f64 = 2.0;
/// Edits closer together than a plot has room for share a mark.
const MOST_EDITS: f64 = 60.0;

type Outline = Vec<(f64, Times)>;

fn outlines<'a>(history: &'a History, axis: &FrameAxis) -> Vec<(&'a str, Outline)> {
    let viewports = history.times.iter();
    viewports.map(|(name, series)| (&**name, series.outline(&axis.frames()))).collect()
}

fn points(outline: &[(f64, Times)], value: impl Fn(&Times) -> Option<f64>) -> Vec<[f64; 2]> {
    outline.iter().filter_map(|(frame, times)| Some([*frame, value(times)?])).collect()
}

pub fn frame_time(ui: &mut Ui, axis: &mut FrameAxis, history: &History, colors: &Colors) {
    let unit = match history.clock {
        Clock::Timestamps => "ms, GPU timestamps",
        Clock::Wall => "ms, host clock",
        Clock::WallFallback => "ms, host clock (invalid timestamps)",
    };
    let key = history.times.iter().map(|(name, series)| {
        let read = series.at(axis.read_at()).map(|times| format!("{name} {:.1}", times.actual));
        (Mark::Line, colors.of(name), read.unwrap_or_else(|| name.clone()))
    });
    legend::show(ui, unit, key);
    let outlines = outlines(history, axis);
    let heights = outlines.iter().flat_map(|(_, outline)| outline).map(|(_, times)| times.actual);
    axis.plot(ui, Scale::up_to(heights, "ms"), |plot| {
        for (name, outline) in &outlines {
            let (line, color) = (points(outline, |times| Some(times.actual)), colors.of(name));
            // A still scene has one frame, which a line would not show.
            plot.points(Points::new(*name, Vec::from_iter(line.last().copied())).color(color).radius(2.0));
            plot.line(Line::new(*name, line).color(color).width(1.5));
        }
    });
}

/// A few slow frames would hide the forecast's errors in all the others. The plot of frame time shows them.
pub fn without_spikes(mut heights: Vec<f64>) -> impl Iterator<Item = f64> {
    heights.sort_by(f64::total_cmp);
    let ceiling = heights.get(heights.len() * 9 / 10).map_or(0.0, |usual| 2.0 * usual);
    heights.into_iter().map(move |height| height.min(ceiling))
}

pub fn prediction(ui: &mut Ui, axis: &mut FrameAxis, history: &History, colors: &Colors) {
    prediction_of(ui, axis, history, colors, None);
}

/// Of one viewport, or else of all.
pub fn prediction_of(
    ui: &mut Ui,
    axis: &mut FrameAxis,
    history: &History,
    colors: &Colors,
    only: Option<&str>,
) {
    let (frames, mut outlines) = (axis.frames(), outlines(history, axis));
    outlines.retain(|(name, _)| only.is_none_or(|only| only == *name));
    let own = only.map_or(NEUTRAL, |name| colors.of(name));
    let key = [
        (Mark::Dot, own, "actual"),
        (Mark::Line, own, "predicted"),
        (Mark::Bar, own.gamma_multiply(0.3), "± 2 s.d."),
        (Mark::Dashes, NEUTRAL, "target"),
        (Mark::Triangle, NEUTRAL, "edit"),
    ];
    // Among the lines of several viewports they could not be told apart.
    let alone = if let [(viewport, _)] = outlines[..] { Some(viewport) } else { None };
    let watched = || alone.into_iter().flat_map(|viewport| history.watched_in(viewport));
    let watched_key = watched().map(|(index, name, _)| (Mark::Line, of_predictor(index), name));
    legend::show(ui, "ms", key.into_iter().chain(watched_key));
    let heights = outlines.iter().flat_map(|(_, outline)| outline).flat_map(|(_, times)| {
        [Some(times.actual), times.predicted.map(|(ms, _)| ms), times.target].into_iter().flatten()
    });
    let scale = Scale::up_to(without_spikes(heights.collect()), "ms");
    let top = *scale.range.end();
    axis.plot(ui, scale, |plot| {
        let mut edits: Vec<_> = history.edits.iter().filter(|(frame, _)| frames.contains(frame)).collect();
        edits.dedup_by_key(|(frame, _)| (MOST_EDITS * frame / (frames.end() - frames.start())) as u64);
        for (frame, what) in edits {
            plot.vline(VLine::new("", *frame).color(NEUTRAL.gamma_multiply(0.35)).allow_hover(false));
            let marker = Points::new(what, vec![[*frame, 0.03 * top]]).shape(MarkerShape::Up);
            plot.points(marker.color(NEUTRAL).radius(4.5));
        }
        for (name, outline) in &outlines {
            for (index, predictor, series) in watched() {
                let line = series.outline(&frames).into_iter().map(|(frame, [_, ms])| [frame, ms]);
                let line = Line::new(format!("{name}, by {predictor}"), line.collect::<Vec<_>>());
                plot.line(line.color(of_predictor(index).gamma_multiply(0.8)).width(1.0));
            }
            let color = colors.of(name);
            let edge =
                |side: f64| points(outline, |times| times.predicted.map(|(ms, sigma)| ms + side * sigma));
            let column = |side, index: usize| edge(side).iter().map(|point| point[index]).collect::<Vec<_>>();
            let band = FilledArea::new("", &column(0.0, 0), &column(-BAND, 1), &column(BAND, 1));
            plot.add(band.fill_color(color.gamma_multiply(0.18)).allow_hover(false));
            plot.line(Line::new(format!("{name}, predicted"), edge(0.0)).color(color).width(1.0));
            for held in outline.chunk_by(|(_, a), (_, b)| a.target.is_some() == b.target.is_some()) {
                let target = Line::new(format!("{name}, target"), points(held, |times| times.target));
                plot.line(target.color(NEUTRAL).width(1.0).style(LineStyle::dashed_dense()));
            }
            let actual = Points::new(format!("{name}, actual"), points(outline, |times| Some(times.actual)));
            plot.points(actual.color(color).radius(1.6));
        }
    });
}
