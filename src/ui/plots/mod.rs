//! The four plots, on one frame axis.

mod axis;
mod budget;
mod lanes;
mod legend;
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
            let mut ui = ui.new_child(UiBuilder::new().id_salt(index).max_rect(cell.shrink2(vec2(4.0, 2.0))));
            ui.shrink_clip_rect(cell);
            ui.spacing_mut().item_spacing = vec2(5.0, 1.0);
            draw(&mut ui, &mut self.axis, history, colors);
        }
        ui.advance_cursor_after_rect(area);
    }
}
