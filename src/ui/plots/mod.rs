//! The plots of past frames, on one frame axis.

mod axis;
mod budget;
mod lanes;
mod legend;
pub mod ray;
mod scatter;
mod times;

use eframe::egui::{Rect, Ui, UiBuilder, vec2};

use self::axis::FrameAxis;
use super::colors::Colors;
use super::history::History;

#[derive(Default)]
pub struct Plots {
    axis: FrameAxis,
}

type Draw = fn(&mut Ui, &mut FrameAxis, &History, &Colors);

impl Plots {
    /// Times on the left and memory on the right, where the lanes get the most room.
    pub fn show(&mut self, ui: &mut Ui, history: &History, colors: &Colors) {
        self.axis.update(history.frames);
        let area = ui.available_rect_before_wrap();
        let (left, right) = area.split_left_right_at_fraction(0.5);
        let (time, prediction) = left.split_top_bottom_at_fraction(0.47);
        let (budget, lanes) = right.split_top_bottom_at_fraction(0.33);
        let plots: [(Rect, Draw); 4] = [
            (time, times::frame_time),
            (prediction, times::prediction),
            (budget, budget::show),
            (lanes, lanes::show),
        ];
        for (index, (cell, draw)) in plots.into_iter().enumerate() {
            draw(&mut cell_of(ui, index, cell), &mut self.axis, history, colors);
        }
    }

    /// One viewport's forecasts, by frame and against its times.
    pub fn show_forecast(&mut self, ui: &mut Ui, history: &History, colors: &Colors, viewport: &str) {
        self.axis.update(history.frames);
        let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.66);
        times::prediction_of(&mut cell_of(ui, 0, left), &mut self.axis, history, colors, Some(viewport));
        scatter::show(&mut cell_of(ui, 1, right), &self.axis.frames(), history, colors, viewport);
    }
}

fn cell_of(ui: &mut Ui, index: usize, cell: Rect) -> Ui {
    let mut ui = ui.new_child(UiBuilder::new().id_salt(index).max_rect(cell.shrink2(vec2(4.0, 2.0))));
    ui.shrink_clip_rect(cell);
    ui.spacing_mut().item_spacing = vec2(5.0, 1.0);
    ui
}
