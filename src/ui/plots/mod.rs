//! The plots of past frames, on one frame axis.

mod axis;
mod budget;
mod lanes;
mod legend;
pub mod ray;
mod scatter;
mod times;

use eframe::egui::{Rect, Ui, UiBuilder, vec2};
use serde::{Deserialize, Serialize};

use self::axis::FrameAxis;
use super::colors::Colors;
use super::history::History;

#[derive(Default)]
pub struct Plots {
    axis: FrameAxis,
}

/// One of the plots, which can stand anywhere in the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlotKind {
    FrameTime,
    Prediction,
    Budget,
    Evictions,
    /// The selected viewport's forecasts, by frame and against its times.
    Forecast,
}

impl PlotKind {
    pub const ALL: &[Self] =
        &[Self::FrameTime, Self::Prediction, Self::Budget, Self::Evictions, Self::Forecast];

    pub fn title(self) -> &'static str {
        match self {
            Self::FrameTime => "Frame time",
            Self::Prediction => "Predicted against actual",
            Self::Budget => "Budget usage",
            Self::Evictions => "Eviction events",
            Self::Forecast => "Forecast",
        }
    }
}

impl Plots {
    /// Fills the rest of `ui` with one plot, its key and its tools.
    pub fn show_plot(
        &mut self,
        ui: &mut Ui,
        kind: PlotKind,
        history: &History,
        colors: &Colors,
        selected: &str,
    ) {
        let (area, axis) = (ui.available_rect_before_wrap(), &mut self.axis);
        axis.update(history.frames);
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(kind.title()).max_rect(area));
        let whole = &mut cell_of(ui, 0, area);
        match kind {
            PlotKind::FrameTime => times::frame_time(whole, axis, history, colors),
            PlotKind::Prediction => times::prediction(whole, axis, history, colors),
            PlotKind::Budget => budget::show(whole, axis, history, colors),
            PlotKind::Evictions => lanes::show(whole, axis, history, colors),
            PlotKind::Forecast => {
                let (left, right) = area.split_left_right_at_fraction(0.66);
                times::prediction_of(&mut cell_of(ui, 1, left), axis, history, colors, Some(selected));
                scatter::show(&mut cell_of(ui, 2, right), &axis.frames(), history, colors, selected);
            }
        }
    }
}

fn cell_of(ui: &mut Ui, index: usize, cell: Rect) -> Ui {
    let mut ui = ui.new_child(UiBuilder::new().id_salt(index).max_rect(cell.shrink2(vec2(4.0, 2.0))));
    ui.shrink_clip_rect(cell);
    ui.spacing_mut().item_spacing = vec2(5.0, 1.0);
    ui
}
