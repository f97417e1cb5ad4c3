//! The report of a replay.

use super::axes::{COLORS, INK};
use super::curve::frames_per_bucket;
use super::histogram::distribution_plot;
use super::html::{details, element, table};
use super::lane_plot::lane_figure;
use super::line_plot::{Role, Series, Unit, line_figure};
use super::scale::short;
use super::thumbnail::gallery;
use super::{Report, Thumbnail, Trace};
use crate::measure::table::word;
use crate::measure::{Distribution, Provenance, Summary};
use crate::scene::Bytes;
use crate::strategy::EventKind;

pub const TIME: Unit = Unit { quantity: "time", symbol: "ms", size: 1.0 };
const STEP: Unit = Unit { quantity: "step", symbol: "voxels", size: 1.0 };
const MEMORY: Unit = Unit { quantity: "texture sets", symbol: "MiB", size: 1024.0 * 1024.0 };

/// The whole report.
pub fn page(summary: &Summary, trace: &Trace, thumbnails: &[Thumbnail]) -> Report {
    let mut report = Report::new(format!("Replay of {}", summary.provenance.scene_path));
    report.add(&[overview(summary), gallery(thumbnails), percentiles(summary)].concat());
    for section in [frame_time, distribution, budget, evictions, forecasts] {
        section(&mut report, trace);
    }
    pacing(&mut report, summary, trace);
    report.add(&[provenance(summary), events(trace)].concat());
    report
}

fn overview(summary: &Summary) -> String {
    let count = |kind| summary.totals.events.get(&kind).copied().unwrap_or(0);
    let facts = format!(
        "{} · frames: {} · most resident: {} · uploaded: {} · evictions: {}",
        summary.provenance.adapter.name,
        summary.frames,
        Bytes(summary.totals.peak_resident_bytes),
        Bytes(summary.totals.uploaded_bytes),
        count(EventKind::Evict),
    );
    let held =
        summary.viewports.iter().map(|(name, viewport)| format!("{name} {}", Bytes(viewport.peak_bytes)));
    let held = format!("Most held by each viewport: {}", held.collect::<Vec<_>>().join(" · "));
    let problems = count(EventKind::Problem);
    let warnings = [
        summary
            .reproduces
            .as_ref()
            .map(|run| format!("The times are those of the run {run}, and not measured afresh.")),
        (summary.repeats.len() > 1)
            .then(|| "The percentiles are over all repeats, and the plots of the first.".into()),
        summary.stopped.as_ref().map(|cause| format!("The run stopped early: {cause}")),
        (problems > 0).then(|| format!("The run had problems ({problems}); see its events.")),
    ];
    element("p", &facts)
        + &element("p", &held)
        + &warnings.iter().flatten().map(|text| element("aside", text)).collect::<String>()
}

fn percentiles(summary: &Summary) -> String {
    let header = ["viewport", "measure", "min", "median", "p90", "p95", "p99", "max", "mean", "frame 0"];
    let rows = summary.viewports.iter().flat_map(|(name, viewport)| {
        let first = viewport.first_frame;
        let measures = [
            ("GPU time (ms)", viewport.gpu_ms, 1.0, first.map(|first| first.gpu_ms)),
            ("wall time (ms)", viewport.wall_ms, 1.0, first.map(|first| first.wall_ms)),
            ("forecast error (%)", viewport.forecast.relative_error, 100.0, None),
        ];
        measures.into_iter().zip([name.as_str(), "", ""]).map(|((measure, spread, factor, first), name)| {
            let values =
                spread.map_or([None; 7], |Distribution { min, p50, p90, p95, p99, max, mean, .. }| {
                    [min, p50, p90, p95, p99, max, mean].map(Some)
                });
            let cells = values.into_iter().chain([first]);
            let cells = cells.map(|value| value.map_or("–".into(), |value| short(value * factor)));
            [name.into(), measure.into()].into_iter().chain(cells).collect()
        })
    });
    let note = match summary.frames {
        1 => "The run has only frame 0, whose times include uploading the data and building helper grids.",
        _ => {
            "Frame 0 uploads the data and builds helper grids, so the percentiles and the plots of time leave it out."
        }
    };
    element("h2", "Percentiles") + &element("p", note) + &table("numbers", &header, rows)
}

fn frame_time(report: &mut Report, trace: &Trace) {
    let series = trace.viewports.iter().zip(COLORS.into_iter().cycle()).flat_map(|((name, times), color)| {
        [("GPU", &times.gpu, Role::Time), ("wall", &times.wall, Role::Companion)]
            .map(|(clock, curve, role)| Series { label: format!("{name}, {clock}"), curve, color, role })
    });
    let thinned = match frames_per_bucket(trace.frames) {
        1 => String::new(),
        frames => format!(" All curves show the lowest and highest value of every {frames} frames."),
    };
    let note = format!("A triangle marks a time above the scale; point at it for its value.{thinned}");
    report.section("Frame time", &note);
    report.figure("frame-time", line_figure(trace.frames, TIME, series.collect()));
}

fn distribution(report: &mut Report, trace: &Trace) {
    report.section("Distribution of GPU time", "");
    let spreads = trace.viewports.iter().map(|(name, times)| (name.clone(), &times.spread));
    report.figure("distribution", distribution_plot(spreads));
}

fn budget(report: &mut Report, trace: &Trace) {
    let series = vec![
        Series {
            label: "resident".into(),
            curve: &trace.resident_bytes,
            color: COLORS[0],
            role: Role::Level,
        },
        Series { label: "budget".into(), curve: &trace.budget_bytes, color: INK, role: Role::Limit },
    ];
    report.section("Budget usage", "");
    report.figure("budget", line_figure(trace.frames, MEMORY, series));
}

fn evictions(report: &mut Report, trace: &Trace) {
    report.section("Evictions", "Point at a mark for its reason.");
    report.figure("evictions", lane_figure(trace.frames, &trace.lanes));
}

fn forecasts(report: &mut Report, trace: &Trace) {
    report.section("Predicted against actual time", "");
    for (number, (name, times)) in (1..).zip(&trace.viewports) {
        let series = [
            ("actual GPU time", &times.gpu, COLORS[0], Role::Time),
            ("predicted", &times.predicted, COLORS[4], Role::Time),
            ("target", &times.target, INK, Role::Limit),
        ];
        let series =
            series.map(|(label, curve, color, role)| Series { label: label.into(), curve, color, role });
        let watched =
            times.watched.iter().zip(COLORS[1..4].iter().cycle()).map(|((predictor, curve), &color)| {
                Series { label: format!("by {predictor}"), curve, color, role: Role::Companion }
            });
        report.add(&element("h3", name));
        let figure = line_figure(trace.frames, TIME, series.into_iter().chain(watched).collect());
        report.figure(&format!("forecast-{number}"), figure);
    }
}

/// Left out where no viewport had a target.
fn pacing(report: &mut Report, summary: &Summary, trace: &Trace) {
    let number = |value: Option<f64>| value.map_or("–".into(), short);
    let rows = summary.viewports.iter().filter_map(|(name, viewport)| {
        let (target, mean) =
            (viewport.target?, |spread: Option<Distribution>| spread.map(|spread| spread.mean));
        let figures = [
            target.rmse_ms,
            Some(target.worst_overshoot_ms),
            mean(viewport.step),
            mean(viewport.scale),
            viewport.forecast.rmse_ms,
        ];
        Some(
            [name.clone(), target.frames_out_of_reach.to_string()]
                .into_iter()
                .chain(figures.map(number))
                .collect(),
        )
    });
    let rows: Vec<Vec<String>> = rows.collect();
    if rows.is_empty() {
        return;
    }
    let header = [
        "viewport",
        "frames out of reach",
        "RMSE from target (ms)",
        "worst overshoot (ms)",
        "mean step",
        "mean scale",
        "forecast RMSE (ms)",
    ];
    let steps = trace.viewports.iter().zip(COLORS.into_iter().cycle()).map(|((name, times), color)| Series {
        label: name.clone(),
        curve: &times.step,
        color,
        role: Role::Time,
    });
    report.section("Holding the target", "");
    report.add(&table("numbers", &header, rows));
    report.figure("step", line_figure(trace.frames, STEP, steps.collect()));
}

fn events(trace: &Trace) -> String {
    let rows = trace.events.iter().map(|event| {
        let size = event.bytes.map(|bytes| Bytes(bytes).to_string()).unwrap_or_default();
        vec![
            event.frame.to_string(),
            word(event.kind),
            event.viewport.clone(),
            event.set.clone(),
            size,
            event.reason.clone(),
        ]
    });
    let note = match trace.unlisted_events {
        0 => "Provisions and rebuilds are in events.csv.".into(),
        count => format!("Provisions, rebuilds and {count} later events are in events.csv."),
    };
    element("h2", "Events")
        + &element("p", &note)
        + &table("events", &["frame", "kind", "viewport", "set", "size", "reason"], rows)
}

fn provenance(summary: &Summary) -> String {
    let Provenance { version, adapter, driver, scene, data, shaders, .. } = &summary.provenance;
    let facts = [
        ("voxbench", (*version).into()),
        ("adapter", format!("{} ({}, {})", adapter.name, adapter.class, adapter.backend)),
        ("driver", driver.clone()),
        ("clock", word(summary.clock)),
        ("warm-up frames", summary.warmup.to_string()),
        ("repeats", summary.repeats.len().max(1).to_string()),
        ("wait between frames", summary.interval_ms.map_or("none".into(), |ms| format!("{ms} ms"))),
    ];
    let data = data.iter().map(|entry| {
        let name = format!("{}, time step {}: {}", entry.volume, entry.time, entry.covers);
        vec![name, entry.hash.clone().unwrap_or_default()]
    });
    let shaders = shaders.iter().map(|(module, hash)| vec![module.clone(), hash.clone()]);
    element("h2", "Provenance")
        + &table("facts", &[], facts.map(|(name, value)| vec![name.into(), value]))
        + &details("Hashes of the data", &table("hashes", &[], data))
        + &details("Hashes of the shaders", &table("hashes", &[], shaders))
        + &details("The resolved scene", &element("pre", &format!("{scene:#}")))
}
