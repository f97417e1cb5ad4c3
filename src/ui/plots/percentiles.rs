//! The table of how the times of the frames on show are spread.

use std::ops::RangeInclusive;

use eframe::egui::{Grid, RichText, ScrollArea, Ui};

use super::legend::{self, Mark};
use crate::measure::Distribution;
use crate::ui::colors::Colors;
use crate::ui::history::{History, Times};

/// More frames than this are ranked only once an end of them has moved by a share of their number,
/// and then at one row for each pass of the interface.
const QUICKLY_RANKED: f64 = 1000.0;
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

/// The row at a place in the table, which has one for each viewport and quantity.
fn row(history: &History, frames: &RangeInclusive<f64>, place: usize) -> Option<Row> {
    let (viewport, series) = history.times.iter().nth(place / QUANTITIES.len())?;
    let (quantity, of) = QUANTITIES[place % QUANTITIES.len()];
    let Distribution { count, mean, min, p50, p90, p95, p99, max } =
        Distribution::of(series.within(frames).filter_map(|(_, times)| of(times)).collect())?;
    Some(Row { viewport: viewport.clone(), quantity, count, ms: [mean, min, p50, p90, p95, p99, max] })
}

fn places(history: &History) -> usize {
    history.times.len() * QUANTITIES.len()
}

pub fn rows(history: &History, frames: &RangeInclusive<f64>) -> Vec<Row> {
    (0..places(history)).filter_map(|place| row(history, frames, place)).collect()
}

#[derive(Default)]
pub struct Percentiles {
    /// The first and the last frame that `rows` cover.
    ends: [f64; 2],
    rows: Vec<Row>,
    /// The ends of the table that will replace this one, and the places that are done.
    next: Option<([f64; 2], Vec<Option<Row>>)>,
}

impl Percentiles {
    fn catch_up(&mut self, wanted: [f64; 2], history: &History) {
        let span = wanted[1] - wanted[0];
        let is_near = (0..2).all(|end| (self.ends[end] - wanted[end]).abs() <= STALE_SHARE * span);
        self.rows.retain(|row| history.times.contains_key(&row.viewport));
        if span <= QUICKLY_RANKED {
            *self = Self { ends: wanted, rows: rows(history, &(wanted[0]..=wanted[1])), next: None };
        } else if !is_near || self.next.is_some() {
            let (ends, mut done) = self.next.take().unwrap_or((wanted, Vec::new()));
            done.push(row(history, &(ends[0]..=ends[1]), done.len()));
            match done.len() < places(history) {
                true => self.next = Some((ends, done)),
                false => (self.ends, self.rows) = (ends, done.into_iter().flatten().collect()),
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, frames: &RangeInclusive<f64>, history: &History, colors: &Colors) {
        let newest = history.frames.saturating_sub(1);
        let wanted =
            [frames.start().ceil() as u64, newest.min(*frames.end() as u64)].map(|frame| frame as f64);
        let was_behind = self.next.is_some();
        self.catch_up(wanted, history);
        if was_behind || self.next.is_some() {
            ui.ctx().request_repaint();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{self, Frame};

    #[test]
    fn a_long_table_is_ranked_a_row_at_a_time_and_replaced_as_a_whole() {
        let (mut history, mut table) = (History::default(), Percentiles::default());
        for index in 0..=2000 {
            let (viewport, strategy) = ("main".into(), "full".into());
            let row = session::Row { viewport, strategy, gpu_ms: index as f64, ..Default::default() };
            history.record(&Frame { index, rows: vec![row], events: Vec::new() });
        }
        let medians = [100.0, 2000.0, 2000.0, 2000.0].map(|last| {
            table.catch_up([0.0, last], &history);
            (table.ends[1], table.rows[0].ms[2])
        });
        assert_eq!(medians, [(100.0, 50.0), (100.0, 50.0), (100.0, 50.0), (2000.0, 1000.0)]);
    }
}
