//! A plot as a file: its numbers as CSV, or its picture as SVG, drawn as a replay's report draws it.

use std::ops::RangeInclusive;
use std::path::Path;

use eframe::egui::Color32;
use indexmap::IndexMap;
use plotters::style::RGBColor;
use serde_json::{Value, json};

use super::budget::MIB;
use super::passes::PASSES;
use super::{PlotKind, percentiles};
use crate::measure::report::axes::{COLORS, INK};
use crate::measure::report::curve::Curve;
use crate::measure::report::lane_plot::lane_figure;
use crate::measure::report::lanes::Lanes;
use crate::measure::report::line_plot::{Role, Series, Unit, line_plot};
use crate::measure::table::csv_text;
use crate::strategy::Event;
use crate::ui::colors::Colors;
use crate::ui::history::{History, Memory, Times};
use crate::{Error, Result};

const TIME: Unit = Unit { quantity: "GPU time", symbol: "ms", size: 1.0 };
const MEMORY: Unit = Unit { quantity: "memory", symbol: "MiB", size: MIB };

/// Every frame of one curve that the history still has.
struct Trace {
    label: String,
    color: RGBColor,
    role: Role,
    points: Vec<(f64, f64)>,
}

pub struct Export<'a> {
    pub kind: PlotKind,
    pub history: &'a History,
    pub colors: &'a Colors,
    pub selected: &'a str,
    /// Those on show.
    pub frames: RangeInclusive<f64>,
}

fn rgb(color: Color32) -> RGBColor {
    RGBColor(color.r(), color.g(), color.b())
}

impl Export<'_> {
    /// The file's ending decides the format.
    pub fn text_for(&self, path: &Path) -> Result<String> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let frames = u32::try_from(self.history.frames).unwrap_or(u32::MAX);
        Ok(match (ending.to_str(), self.kind) {
            (Some("csv"), PlotKind::Percentiles) => self.percentiles(),
            (_, PlotKind::Percentiles) => return Err(Error::in_file(path, "the name must end in .csv")),
            (Some("csv"), PlotKind::Evictions) => {
                let row = |it: &Event| json!([it.frame, it.kind, it.set, it.bytes, it.viewport, it.reason]);
                let rows =
                    self.history.events().into_iter().filter_map(|event| row(event).as_array().cloned());
                csv_text(&["frame", "kind", "set", "bytes", "viewport", "reason"], rows)
            }
            (Some("svg"), PlotKind::Evictions) => {
                let mut lanes = Lanes::new(frames);
                self.history.events().into_iter().for_each(|event| lanes.add(event));
                lane_figure(frames, &lanes).svg
            }
            (Some("csv"), _) => self.table(),
            (Some("svg"), _) => self.picture(frames),
            _ => return Err(Error::in_file(path, "the name must end in .csv or .svg")),
        })
    }

    fn percentiles(&self) -> String {
        let columns = percentiles::COLUMNS.map(|name| format!("{name}_ms"));
        let header: Vec<_> =
            ["viewport", "time", "frames"].map(String::from).into_iter().chain(columns).collect();
        let rows = percentiles::rows(self.history, &self.frames).into_iter().map(|row| {
            [json!(row.viewport), json!(row.quantity), json!(row.count)]
                .into_iter()
                .chain(row.ms.map(Value::from))
                .collect()
        });
        csv_text(&header, rows)
    }

    fn table(&self) -> String {
        let (is_memory, traces) = (self.kind == PlotKind::Budget, self.traces());
        let rows = traces.iter().flat_map(|trace| {
            let cell = move |value: f64| if is_memory { json!(value as u64) } else { json!(value) };
            trace
                .points
                .iter()
                .map(move |&(frame, value)| vec![json!(trace.label), json!(frame as u64), cell(value)])
        });
        csv_text(&["series", "frame", if is_memory { "bytes" } else { "ms" }], rows)
    }

    fn picture(&self, frames: u32) -> String {
        let thinned = |trace: &Trace| {
            let mut curve = Curve::new(frames);
            trace.points.iter().for_each(|&(frame, value)| curve.add(frame as u64, Some(value)));
            curve
        };
        let traces = self.traces();
        let curves: Vec<_> = traces.iter().map(thinned).collect();
        let series = traces.into_iter().zip(&curves);
        let series =
            series.map(|(Trace { label, color, role, .. }, curve)| Series { label, curve, color, role });
        line_plot(frames, if self.kind == PlotKind::Budget { MEMORY } else { TIME }, series.collect())
    }

    fn traces(&self) -> Vec<Trace> {
        if self.kind == PlotKind::Budget {
            return self.memory();
        }
        let is_of_one = matches!(self.kind, PlotKind::Forecast | PlotKind::Passes);
        let mut traces = Vec::new();
        for (name, series) in
            self.history.times.iter().filter(|(name, _)| !is_of_one || *name == self.selected)
        {
            let own = rgb(self.colors.of(name));
            let mut add = |part: &str, color, role, of: &dyn Fn(&Times) -> Option<f64>| {
                let points = series.all().filter_map(|(frame, times)| Some((*frame, of(times)?))).collect();
                traces.push(Trace { label: format!("{name}{part}"), color, role, points });
            };
            add("", own, Role::Time, &|times| Some(times.actual));
            if self.kind == PlotKind::Passes {
                for ((pass, ms), color) in PASSES.into_iter().zip([COLORS[2], INK, COLORS[1]]) {
                    add(&format!(", {pass}"), color, Role::Time, &|times| Some(ms(times)));
                }
            } else if self.kind != PlotKind::FrameTime {
                add(", predicted", own, Role::Companion, &|times| Some(times.predicted?.0));
                add(", target", own, Role::Limit, &|times| times.target);
                traces.extend(self.history.watched_in(name).map(|(index, predictor, series)| Trace {
                    label: format!("{name}, by {predictor}"),
                    color: rgb(crate::ui::colors::of_predictor(index)),
                    role: Role::Companion,
                    points: series.all().map(|(frame, [_, ms])| (*frame, *ms)).collect(),
                }));
            }
        }
        traces
    }

    /// The total, the budget, and each set in the frames in which it was resident.
    fn memory(&self) -> Vec<Trace> {
        let (samples, mut sets) = (self.history.memory.all(), IndexMap::<&str, Vec<(f64, f64)>>::new());
        for (frame, set) in
            samples.clone().flat_map(|(frame, memory)| memory.sets.iter().map(|set| (*frame, set)))
        {
            let points = sets.entry(&set.name).or_default();
            let namesakes = points.pop_if(|(last, _)| *last == frame).map_or(0.0, |(_, bytes)| bytes);
            points.push((frame, namesakes + set.bytes as f64));
        }
        let whole = |label: &str, color, role, of: fn(&Memory) -> u64| Trace {
            label: label.into(),
            color,
            role,
            points: samples.clone().map(|(frame, memory)| (*frame, of(memory) as f64)).collect(),
        };
        let totals = [
            whole("resident", INK, Role::Level, |it| it.resident),
            whole("budget", INK, Role::Limit, |it| it.budget),
        ];
        let sets = sets.into_iter().zip(COLORS.into_iter().cycle());
        let sets = sets.map(|((name, points), color)| Trace {
            label: format!("set {name}"),
            color,
            role: Role::Level,
            points,
        });
        totals.into_iter().chain(sets).collect()
    }
}
