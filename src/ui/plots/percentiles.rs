//! The table of how the times of the frames on show are spread.

use std::ops::RangeInclusive;

use eframe::egui::{Grid, RichText, ScrollArea, Ui};

use super::legend::{self, Mark};
use crate::measure::Distribution;
use crate::ui::colors::Colors;
use crate::ui::history::{History, Times};

/// Sorting more frames than this is put off until an end of them has moved by a share of their number.
const QUICKLY_SORTED: f64 = 1000.0;
const STALE_SHARE: f64 = 0.01;

type Quantity = (&'static str, fn(&Times) -> Option<f64>);

const QUANTITIES: [Quantity; 3] = [
    ("GPU", |times| Some(times.actual)),
    ("wall", |times| Some(times.wall)),
    ("forecast error", |times| Some((times.predicted?.0 - times.actual).abs())),
];
pub const COLUMNS: [&str; 7] = ["mean", "min", "p50", "p90", "p95", "p99", "max"];

pub struct Row {
    pub viewport: String,
    pub quantity: &'static str,
    pub count: usize,
    /// In the order of [`COLUMNS`].
    pub ms: [f64; 7],
}

pub fn rows(history: &History, frames: &RangeInclusive<f64>) -> Vec<Row> {
    let pairs = history.times.iter().flat_map(|viewport| QUANTITIES.map(|quantity| (viewport, quantity)));
    let rows = pairs.filter_map(|((viewport, series), (quantity, of))| {
        let Distribution { count, mean, min, p50, p90, p95, p99, max } =
            Distribution::of(series.within(frames).filter_map(|(_, times)| of(times)).collect())?;
        Some(Row { viewport: viewport.clone(), quantity, count, ms: [mean, min, p50, p90, p95, p99, max] })
    });
    rows.collect()
}

#[derive(Default)]
pub struct Percentiles {
    /// The first and the last frame that `rows` cover.
    ends: [f64; 2],
    rows: Vec<Row>,
}

impl Percentiles {
    pub fn show(&mut self, ui: &mut Ui, frames: &RangeInclusive<f64>, history: &History, colors: &Colors) {
        let newest = history.frames.saturating_sub(1);
        let wanted =
            [frames.start().ceil() as u64, newest.min(*frames.end() as u64)].map(|frame| frame as f64);
        let span = wanted[1] - wanted[0];
        let is_near = (0..2).all(|end| (self.ends[end] - wanted[end]).abs() <= STALE_SHARE * span);
        let are_all_there = self.rows.iter().all(|row| history.times.contains_key(&row.viewport));
        if span <= QUICKLY_SORTED || !is_near || !are_all_there {
            (self.ends, self.rows) = (wanted, rows(history, &(wanted[0]..=wanted[1])));
        }
        let [first, last] = self.ends;
        let no_key: [(Mark, _, &str); 0] = [];
        legend::show(ui, &format!("ms, over frames {first} to {last}"), no_key);
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let table = Grid::new("percentiles").striped(true).spacing([8.0, 4.0]).num_columns(11);
            table.show(ui, |ui| self.show_rows(ui, colors));
        });
    }

    fn show_rows(&self, ui: &mut Ui, colors: &Colors) {
        let cell = |text: &str| RichText::new(format!("{text:>9}")).monospace();
        ui.weak("viewport");
        ui.weak("time");
        ["frames"].into_iter().chain(COLUMNS).for_each(|name| _ = ui.label(cell(name).weak()));
        ui.end_row();
        for Row { viewport, quantity, count, ms } in &self.rows {
            ui.colored_label(colors.of(viewport), viewport);
            ui.label(*quantity);
            ui.label(cell(&count.to_string()));
            ms.iter().for_each(|ms| _ = ui.label(cell(&format!("{ms:.2}"))));
            ui.end_row();
        }
    }
}
