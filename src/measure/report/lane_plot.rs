//! A lane per texture set: a bar while it is resident, and a mark where it was evicted or refused.

use plotters::prelude::*;
use serde_json::json;

use super::axes::{self, COLORS, INK, LINE_HEIGHT};
use super::figure::Figure;
use super::lanes::{Lanes, Mark};
use super::scale::Scale;
use crate::measure::table::csv_text;
use crate::scene::Bytes;
use crate::strategy::EventKind;

const KEY: &str = "frame (bar: resident, dot: evicted, ring: refused)";

fn describe(Mark { event, more }: &Mark) -> String {
    let size = event.bytes.map(|bytes| format!(" ({})", Bytes(bytes))).unwrap_or_default();
    let more = if *more > 0 { format!("\nand {more} more like it") } else { String::new() };
    format!("frame {}: {}{size}\n{}{more}", event.frame, event.set, event.reason)
}

/// The plot, whose marks give their reasons as tooltips, and a row for each bar and mark.
pub fn lane_figure(frames: u32, lanes: &Lanes) -> Figure {
    let rows = lanes.by_set.iter().flat_map(|(set, lane)| {
        let stays = lane.stays.iter().map(move |(start, end)| {
            vec![json!(set), json!("resident"), json!(start), json!(end), json!(null)]
        });
        stays.chain(lane.marks.iter().map(move |Mark { event, more }| {
            vec![json!(set), json!(event.kind), json!(event.frame), json!(null), json!(1 + more)]
        }))
    });
    Figure { svg: lane_plot(frames, lanes), csv: csv_text(&["set", "kind", "frame", "until", "count"], rows) }
}

fn lane_plot(frames: u32, lanes: &Lanes) -> String {
    let count = lanes.by_set.len().max(1) as u32;
    axes::svg(LINE_HEIGHT * count, |area| {
        let mut chart =
            axes::chart(area, (axes::frame_axis(frames).0, KEY), (Scale::bare(count.into()), ""))?;
        let mut tooltips = Vec::new();
        for (line, (set, lane)) in lanes.by_set.iter().enumerate() {
            let middle = f64::from(count) - line as f64 - 0.5;
            chart.draw_series(lane.stays.iter().map(|&(start, end)| {
                let end = end.map_or(axes::last_frame(frames), |end| end as f64);
                Rectangle::new(
                    [(start as f64, middle + 0.25), (end, middle - 0.25)],
                    COLORS[0].mix(0.3).filled(),
                )
            }))?;
            for mark in &lane.marks {
                let at = (mark.event.frame as f64, middle);
                let style = if mark.event.kind == EventKind::Evict { COLORS[1].filled() } else { INK.into() };
                chart.draw_series([Circle::new(at, 5, style)])?;
                tooltips.push((chart.backend_coord(&at), describe(mark)));
            }
            tooltips.push(axes::label(area, set, axes::legend_line(line))?);
        }
        Ok(tooltips)
    })
}
