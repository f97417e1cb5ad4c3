//! The report of a what-if.

use indexmap::IndexMap;
use serde_json::Value;

use super::{Outcome, ViewportOutcome};
use crate::measure::report::Report;
use crate::measure::report::figure::Figure;
use crate::measure::report::html::{details, element, table};
use crate::measure::report::scale::{Scale, short};
use crate::measure::report::xy_plot::{Axis, Dot, Dots, Look, xy_plot};
use crate::measure::table::word;
use crate::scene::Bytes;

const MIB: f64 = 1024.0 * 1024.0;

pub fn page(outcomes: &[Outcome], settings: &Value) -> Report {
    let mut report = Report::new(format!("Budgets for {}", word(&settings["scene_path"])));
    let facts = format!(
        "voxbench {} · frames: {} · worked out without a GPU, at full step and scale",
        word(&settings["version"]),
        settings["frames"]
    );
    report.add(&element("p", &facts));
    if outcomes.iter().flat_map(|outcome| outcome.viewports.values()).any(|viewport| viewport.is_estimate) {
        let warning = "Rows marked as estimates depend on where rays end, which takes a GPU to know. For bricks, \
                       rays are taken to pass through everything in view, so a real run usually needs less.";
        report.add(&element("aside", warning));
    }

    report
        .section("Uploads", "All viewports together. A small budget can upload less because it shows less.");
    let uploads =
        outcomes.iter().map(|play| (word(play.eviction), play.budget, play.uploaded_bytes() as f64 / MIB));
    report.figure("uploads", against_budget("uploaded (MiB)", "uploaded_mib", uploads));

    let note = "The factor by which voxels are coarser than the data, as the mean over the frames that can be drawn; \
                1 is full resolution.";
    report.section("Quality", note);
    let factors = per_viewport(outcomes, ViewportOutcome::mean_quality_factor);
    report
        .figure("quality", against_budget("coarser than the data (factor)", "mean_quality_factor", factors));
    let lossless = per_viewport(outcomes, |viewport| Some(lossless_percent(viewport)));
    report.figure("lossless", against_budget("lossless frames (%)", "percent", lossless));

    report.section("Results", "");
    report.add(&results(outcomes));
    report.section("Provenance", "");
    report.add(&details("The device's limits", &element("pre", &format!("{:#}", settings["device"]))));
    report.add(&details("The scene", &element("pre", &format!("{:#}", settings["scene"]))));
    report
}

fn lossless_percent(viewport: &ViewportOutcome) -> f64 {
    100.0 * viewport.lossless_frames as f64 / viewport.frames as f64
}

/// Policies get series of their own only where they make a difference.
fn per_viewport(
    outcomes: &[Outcome],
    value: fn(&ViewportOutcome) -> Option<f64>,
) -> impl Iterator<Item = (String, Bytes, f64)> {
    let values = move |play: &Outcome| play.viewports.values().map(value).collect::<Vec<_>>();
    let budgets = || outcomes.chunk_by(|a, b| a.budget == b.budget);
    let agree = budgets().all(|plays| plays.iter().all(|play| values(play) == values(&plays[0])));
    let plays = budgets().flat_map(move |plays| if agree { &plays[..1] } else { plays });
    plays.flat_map(move |play| {
        play.viewports.iter().filter_map(move |(name, viewport)| {
            let label = if agree { name.clone() } else { format!("{name}, {}", word(play.eviction)) };
            Some((label, play.budget, value(viewport)?))
        })
    })
}

fn against_budget(
    label: &str,
    column: &'static str,
    values: impl Iterator<Item = (String, Bytes, f64)>,
) -> Figure {
    let mut series = IndexMap::<String, Vec<Dot>>::new();
    for (label, budget, value) in values {
        let dot = Dot { at: (budget.0 as f64 / MIB, value), name: budget.to_string(), ..Dot::default() };
        series.entry(label).or_default().push(dot);
    }
    let places = series.values().flatten().map(|dot| dot.at);
    let budgets = Scale::fitting(places.clone().map(|at| at.0), 2.0);
    let y = Axis { label: label.into(), column, scale: Scale::linear(places.map(|at| at.1)) };
    let sets: Vec<Dots> =
        series.into_iter().map(|(label, dots)| Dots { label, dots, look: Look::MarksOnLine }).collect();
    xy_plot(Axis { label: "budget (MiB)".into(), column: "budget_mib", scale: budgets }, y, &sets)
}

fn results(outcomes: &[Outcome]) -> String {
    let header = [
        "budget",
        "policy",
        "evictions",
        "viewport",
        "uploaded",
        "lossless (%)",
        "mean factor",
        "strategies",
    ];
    let rows = outcomes.iter().flat_map(|play| {
        play.viewports.iter().map(|(name, viewport)| {
            let undrawn = match viewport.frames - viewport.drawn_frames {
                0 => String::new(),
                frames => format!(" (nothing fits in {frames} frames)"),
            };
            vec![
                play.budget.to_string(),
                word(play.eviction),
                play.evictions.to_string(),
                name.clone(),
                format!(
                    "{}{}",
                    Bytes(viewport.uploaded_bytes),
                    if viewport.is_estimate { " (estimate)" } else { "" }
                ),
                short(lossless_percent(viewport)),
                viewport.mean_quality_factor().map_or("–".into(), short),
                viewport.strategy_names() + &undrawn,
            ]
        })
    });
    table("results", &header, rows)
}
