//! Each frame's forecasts against its measured time.

use std::ops::RangeInclusive;

use eframe::egui::{Color32, Ui};
use egui_plot::{HoverPosition, Line, LineStyle, PlotBounds, Points};

use super::axis::{Scale, fixed_plot, plain_axis};
use super::legend::{self, Mark};
use super::times::without_spikes;
use crate::measure::Distribution;
use crate::ui::colors::{Colors, NEUTRAL, of_predictor};
use crate::ui::history::History;

/// One predictor's frames, as actual and predicted time.
struct Cloud<'a> {
    name: &'a str,
    color: Color32,
    points: Vec<[f64; 2]>,
}

impl Cloud<'_> {
    fn median_error(&self) -> Option<f64> {
        let timed = self.points.iter().filter(|[actual, _]| *actual > 0.0);
        Some(Distribution::of(timed.map(|[actual, ms]| (ms / actual - 1.0).abs()).collect())?.p50)
    }
}

pub fn show(ui: &mut Ui, frames: &RangeInclusive<f64>, history: &History, colors: &Colors, viewport: &str) {
    let own = history.times.get(viewport).into_iter().flat_map(|series| series.sample(frames));
    let points = own.filter_map(|times| Some([times.actual, times.predicted?.0])).collect();
    let mut clouds = vec![Cloud { name: "steering", color: colors.of(viewport), points }];
    clouds.extend(history.watched_in(viewport).map(|(index, name, series)| Cloud {
        name,
        color: of_predictor(index),
        points: series.sample(frames).copied().collect(),
    }));
    let key = clouds.iter().filter_map(|cloud| {
        Some((Mark::Dot, cloud.color, format!("{} {:.1}%", cloud.name, 100.0 * cloud.median_error()?)))
    });
    legend::show(ui, "Scatter; median error:", key);
    let times = clouds.iter().flat_map(|cloud| cloud.points.as_flattened()).copied();
    let top = *Scale::up_to(without_spikes(times.collect()), "ms").range.end();
    let describe = |hovered: &HoverPosition| match hovered {
        HoverPosition::NearDataPoint { plot_name, position, .. } => {
            Some(format!("{plot_name}\n{:.2} ms predicted, {:.2} ms actual", position.y, position.x))
        }
        _ => None,
    };
    let [x, y] = [(egui_plot::Axis::X, "actual, ms"), (egui_plot::Axis::Y, "predicted, ms")]
        .map(|(axis, label)| vec![plain_axis(egui_plot::AxisHints::new(axis)).label(label)]);
    fixed_plot(ui, 36.0).custom_x_axes(x).custom_y_axes(y).label_formatter(describe).show(ui, |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max([0.0; 2], [top; 2]));
        let diagonal = Line::new("", vec![[0.0; 2], [top; 2]]).allow_hover(false);
        plot.line(diagonal.color(NEUTRAL).width(1.0).style(LineStyle::dashed_dense()));
        for Cloud { name, color, points } in clouds.into_iter().rev() {
            plot.points(Points::new(name, points).color(color).radius(1.8));
        }
    });
}
