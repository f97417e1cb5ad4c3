//! The plots of past frames, on one frame axis.

mod axis;
mod budget;
mod export;
mod lanes;
mod legend;
mod passes;
mod percentiles;
pub mod ray;
mod scatter;
mod stack;
mod times;

use eframe::egui::{Align, Button, Layout, Rect, RichText, Ui, UiBuilder, vec2};
use serde::{Deserialize, Serialize};

use self::axis::FrameAxis;
pub use self::axis::{fixed_plot, plain_axis};
use self::export::Export;
use self::percentiles::Percentiles;
use super::colors::Colors;
use super::controls::panel;
use super::file_field::FileField;
use super::history::History;

#[derive(Default)]
pub struct Plots {
    axis: FrameAxis,
    percentiles: Percentiles,
    exported: FileField,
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
    /// The selected viewport's time, split by pass.
    Passes,
    Percentiles,
}

impl PlotKind {
    pub const ALL: &[Self] = &[
        Self::FrameTime,
        Self::Prediction,
        Self::Budget,
        Self::Evictions,
        Self::Passes,
        Self::Percentiles,
        Self::Forecast,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::FrameTime => "Frame time",
            Self::Prediction => "Predicted against actual",
            Self::Budget => "Budget usage",
            Self::Evictions => "Eviction events",
            Self::Forecast => "Forecast",
            Self::Passes => "Time by pass",
            Self::Percentiles => "Percentiles",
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
        axis.update(ui, history.frames);
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(kind.title()).max_rect(area));
        let whole = &mut cell_of(ui, 0, area);
        match kind {
            PlotKind::FrameTime => times::frame_time(whole, axis, history, colors),
            PlotKind::Prediction => times::prediction(whole, axis, history, colors),
            PlotKind::Budget => budget::show(whole, axis, history, colors),
            PlotKind::Evictions => lanes::show(whole, axis, history, colors),
            PlotKind::Passes => passes::show(whole, axis, history, colors, selected),
            PlotKind::Percentiles => self.percentiles.show(whole, &axis.frames(), history, colors),
            PlotKind::Forecast => {
                let (left, right) = area.split_left_right_at_fraction(0.66);
                times::prediction_of(&mut cell_of(ui, 1, left), axis, history, colors, Some(selected));
                scatter::show(&mut cell_of(ui, 2, right), &axis.frames(), history, colors, selected);
            }
        }
        let export = Export { kind, history, colors, selected, frames: axis.frames() };
        cell_of(ui, 3, area)
            .with_layout(Layout::right_to_left(Align::Min), |ui| self.show_tools(ui, &export));
    }

    fn show_tools(&mut self, ui: &mut Ui, export: &Export) {
        ui.spacing_mut().button_padding = vec2(3.0, 0.0);
        ui.spacing_mut().item_spacing.x = 1.0;
        let title = export.kind.title();
        let save = ui
            .add(Button::selectable(false, RichText::new("Export").size(11.0)))
            .accessible_name(format!("Export {title}"));
        panel(&save.on_hover_text("Export as CSV or SVG"), |ui| {
            ui.label(match export.kind {
                PlotKind::Percentiles => "The table, as .csv",
                _ => "All frames that are kept: .csv for the numbers, .svg for the picture",
            });
            let name = format!("{}.csv", title.to_lowercase().replace(' ', "-"));
            self.exported.show_writing(ui, &name, |path| export.text_for(path));
        });
        let pause = ui
            .add(Button::selectable(self.axis.is_paused(), RichText::new("Hold").size(11.0)))
            .accessible_name(format!("Hold {title}"));
        if pause.on_hover_text("Hold all plots still; frames are still recorded").clicked() {
            self.axis.toggle_pause();
        }
    }
}

fn cell_of(ui: &mut Ui, index: usize, cell: Rect) -> Ui {
    let mut ui = ui.new_child(UiBuilder::new().id_salt(index).max_rect(cell.shrink2(vec2(4.0, 2.0))));
    ui.shrink_clip_rect(cell);
    ui.spacing_mut().item_spacing = vec2(5.0, 1.0);
    ui.spacing_mut().interact_size.y = 15.0;
    ui
}
