//! The report's sections.

use html_escape::encode_double_quoted_attribute;
use serde::Serialize;

use super::axes::{COLORS, INK};
use super::curve::frames_per_bucket;
use super::html::{details, element, table};
use super::lane_plot::{KEY, lane_plot};
use super::line_plot::{Role, Series, Unit, line_plot};
use super::{Thumbnail, Trace};
use crate::measure::{Distribution, Provenance, Summary};
use crate::scene::Bytes;
use crate::strategy::EventKind;

const STYLE: &str = include_str!("style.css");
const TIME: Unit = Unit { quantity: "time", symbol: "ms", size: 1.0 };
const STEP: Unit = Unit { quantity: "step", symbol: "voxels", size: 1.0 };
const MEMORY: Unit = Unit { quantity: "texture sets", symbol: "MiB", size: 1024.0 * 1024.0 };

/// The whole report.
pub fn page(summary: &Summary, trace: &Trace, thumbnails: &[Thumbnail]) -> String {
    let title = format!("Replay of {}", summary.provenance.scene_path);
    let body = [
        element("h1", &title),
        overview(summary),
        pictures(thumbnails),
        percentiles(summary),
        frame_time(trace),
        budget(trace),
        evictions(trace),
        forecasts(trace),
        pacing(summary, trace),
        provenance(summary),
        events(trace),
    ];
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n{}<style>\n{STYLE}</style>\n</head>\n\
         <body>\n{}</body>\n</html>\n",
        element("title", &title),
        body.concat()
    )
}

/// An enum's name in the other files of the run.
fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().into()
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
    let problems = count(EventKind::Problem);
    let warnings = [
        summary.stopped.as_ref().map(|cause| format!("The run stopped early: {cause}")),
        (problems > 0).then(|| format!("The run had problems ({problems}); see its events.")),
    ];
    element("p", &facts) + &warnings.iter().flatten().map(|text| element("aside", text)).collect::<String>()
}

fn pictures(thumbnails: &[Thumbnail]) -> String {
    let figures = thumbnails.iter().map(|Thumbnail { viewport, caption, address }| {
        let alt = encode_double_quoted_attribute(viewport);
        let caption = element("b", viewport) + &element("span", caption);
        format!("<figure><img src=\"{address}\" alt=\"The last frame of {alt}\"><figcaption>{caption}</figcaption></figure>")
    });
    format!("<div class=\"pictures\">{}</div>\n", figures.collect::<String>())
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
            let cells =
                cells.map(|value| value.map_or("–".into(), |value| format!("{:.2}", value * factor)));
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

fn frame_time(trace: &Trace) -> String {
    let series = trace.viewports.iter().zip(COLORS.into_iter().cycle()).flat_map(|((name, times), color)| {
        [("GPU", &times.gpu, Role::Time), ("wall", &times.wall, Role::Companion)]
            .map(|(clock, curve, role)| Series { label: format!("{name}, {clock}"), curve, color, role })
    });
    let thinned = match frames_per_bucket(trace.frames) {
        1 => String::new(),
        frames => format!(" All curves show the lowest and highest value of every {frames} frames."),
    };
    element("h2", "Frame time")
        + &element(
            "p",
            &format!("A triangle marks a time above the scale; point at it for its value.{thinned}"),
        )
        + &line_plot(trace.frames, TIME, series.collect())
}

fn budget(trace: &Trace) -> String {
    let series = vec![
        Series {
            label: "resident".into(),
            curve: &trace.resident_bytes,
            color: COLORS[0],
            role: Role::Level,
        },
        Series { label: "budget".into(), curve: &trace.budget_bytes, color: INK, role: Role::Limit },
    ];
    element("h2", "Budget usage") + &line_plot(trace.frames, MEMORY, series)
}

fn evictions(trace: &Trace) -> String {
    element("h2", "Evictions")
        + &format!("<p>{KEY} &ensp; Point at a mark for its reason.</p>\n")
        + &lane_plot(trace.frames, &trace.lanes)
}

fn forecasts(trace: &Trace) -> String {
    let plots = trace.viewports.iter().map(|(name, times)| {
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
        element("h3", name) + &line_plot(trace.frames, TIME, series.into_iter().chain(watched).collect())
    });
    element("h2", "Predicted against actual time") + &plots.collect::<String>()
}

/// Empty where no viewport had a target.
fn pacing(summary: &Summary, trace: &Trace) -> String {
    let number = |value: Option<f64>| value.map_or("–".into(), |value| format!("{value:.2}"));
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
        return String::new();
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
    element("h2", "Holding the target")
        + &table("numbers", &header, rows)
        + &line_plot(trace.frames, STEP, steps.collect())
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
