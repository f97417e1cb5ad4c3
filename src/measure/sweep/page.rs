//! The report of a sweep: a part for each adapter.

use indexmap::IndexSet;

use super::cells::Cell;
use super::design::Design;
use super::figures::{effect, front};
use super::folder::Manifest;
use super::record::{Adapter, Record};
use super::results::Results;
use crate::measure::report::axes::COLORS;
use crate::measure::report::histogram::distribution_plot;
use crate::measure::report::html::{details, element, table};
use crate::measure::report::line_plot::{Role, Series, line_figure};
use crate::measure::report::page::TIME;
use crate::measure::report::scale::short;
use crate::measure::report::thumbnail::gallery;
use crate::measure::report::{Report, Thumbnail};
use crate::scene::Bytes;

const MAX_ROWS: usize = 200;
const MAX_THUMBNAILS: usize = 24;
const MAX_CURVE_PLOTS: usize = 2;

pub fn page(manifest: &Manifest, results: &Results) -> Report {
    let design = &results.design;
    let mut report = Report::new(format!("Sweep of {}", manifest.experiment));
    let facts = format!(
        "combinations: {} · repeats: {} · warm-up frames: {} · adapters: {}",
        design.combinations(),
        design.repeats,
        manifest.warmup,
        results.by_adapter().count()
    );
    report.add(&element("p", &facts));
    if results.missing() > 0 {
        report
            .add(&element("aside", &format!("{} of {} runs are missing.", results.missing(), design.runs())));
    }
    for name in results.changed.iter().take(MAX_ROWS) {
        report.add(&element("aside", &format!("The runs do not compare: {name} was not the same for all.")));
    }
    for warning in design.overridden_in(&manifest.scene) {
        report.add(&element("aside", &format!("Not every frame has its run's levels: {warning}.")));
    }
    results.by_adapter().for_each(|(adapter, records)| part(&mut report, design, adapter, records));

    report.section("Provenance", "");
    let inputs = results.inputs.iter().take(MAX_ROWS).map(|(name, hash)| vec![name.clone(), hash.clone()]);
    report.add(&details("Version, and hashes of data and shaders", &table("hashes", &[], inputs)));
    report.add(&details("The scene before the factors", &element("pre", &format!("{:#}", manifest.scene))));
    report.add(&details("The reference", &element("pre", &format!("{:#}", manifest.reference))));
    report
}

fn part(report: &mut Report, design: &Design, adapter: &Adapter, records: &[Record]) {
    let (Adapter { name, backend, driver, gpus }, id) = (adapter, adapter.id());
    let hosts: IndexSet<&str> = records.iter().map(|record| record.host.as_str()).collect();
    let hosts = Vec::from_iter(hosts).join(", ");
    let count = format!("{} of {}", records.len(), design.runs());
    report.section(name, &format!("{backend} · {driver} · GPUs: {gpus} · runs: {count} · on {hosts}"));
    failures(report, design, records);
    let cells = Cell::all(design, records);
    if cells.is_empty() {
        return;
    }

    refusals(report, &cells);
    // A point would bear the name of a strategy that did not draw it.
    let plotted: Vec<Cell> = cells.iter().filter(|cell| cell.refusal().is_none()).cloned().collect();
    if !plotted.is_empty() {
        comparisons(report, &id, design, &plotted);
    }
    let note = format!("Medians over the repeats; results.csv has every run.{}", cut_note(cells.len()));
    report.subsection("Results", &note);
    report.add(&numbers(design, &cells));
    if !plotted.is_empty() {
        single_runs(report, &id, &plotted, records);
    }
}

/// Error against time, and time against each factor.
fn comparisons(report: &mut Report, id: &str, design: &Design, cells: &[Cell]) {
    match front(design, cells) {
        Some((figure, front)) => {
            let best: Vec<&str> = front.iter().take(MAX_THUMBNAILS).map(|dot| dot.name.as_str()).collect();
            let note = format!(
                "Nothing is both faster and closer to its reference than these: {}.",
                best.join("; ")
            );
            report.subsection("Error against time", &note);
            let flaws: IndexSet<&str> =
                cells.iter().map(|cell| cell.repeats[0].reference_flaws.as_str()).collect();
            for flaw in flaws.into_iter().filter(|flaw| !flaw.is_empty()).take(MAX_THUMBNAILS) {
                report.add(&element(
                    "aside",
                    &format!("Some errors are against a reference that is flawed: {flaw}."),
                ));
            }
            report.figure(&format!("{id}-front"), figure);
        }
        None => {
            report.add(&element("p", "Add `reference: {}` to an experiment to plot its error against time."))
        }
    }
    let note = "Whiskers span the repeats or, on a line over all other factors, their combinations.";
    report.subsection("Time against each factor", note);
    for (index, factor) in design.factors.iter().enumerate().filter(|(_, factor)| factor.levels.len() > 1) {
        report.figure(&format!("{id}-factor-{}", index + 1), effect(index, factor, cells));
    }
}

fn cut_note(rows: usize) -> String {
    if rows > MAX_ROWS { format!(" These are the first {MAX_ROWS} of {rows}.") } else { String::new() }
}

fn failures(report: &mut Report, design: &Design, records: &[Record]) {
    let failed =
        || records.iter().filter_map(|record| Some((design.split(record.run), record.error.as_ref()?)));
    let count = failed().count();
    if count > 0 {
        let warning = format!("{count} run(s) failed, and are in no figure.{}", cut_note(count));
        let rows = failed().take(MAX_ROWS).map(|((combination, repeat), cause)| {
            vec![format!("{}, repeat {repeat}", design.describe(combination)), cause.clone()]
        });
        report.add(&(element("aside", &warning) + &details("The failures", &table("facts", &[], rows))));
    }
}

fn refusals(report: &mut Report, cells: &[Cell]) {
    let refused = || cells.iter().filter_map(|cell| Some(vec![cell.name(), cell.refusal()?.into()]));
    let count = refused().count();
    if count > 0 {
        let warning = format!(
            "{count} result(s) are in no figure, since another strategy drew than the one that was named.{}",
            cut_note(count)
        );
        let rows = table("facts", &[], refused().take(MAX_ROWS));
        report.add(&(element("aside", &warning) + &details("The refusals", &rows)));
    }
}

fn numbers(design: &Design, cells: &[Cell]) -> String {
    let factors = design.factors.iter().map(|factor| factor.short_name());
    let measures =
        ["viewport", "runs", "median (ms)", "p95 (ms)", "FLIP", "PSNR (dB)", "resident", "strategies"];
    let header: Vec<&str> = ["#"].into_iter().chain(factors).chain(measures).collect();
    let rows = cells.iter().take(MAX_ROWS).map(|cell| {
        let number = |value: Option<f64>| value.map_or("–".into(), short);
        let psnr = cell.median(|run| run.psnr.as_f64().or(run.psnr.is_string().then_some(f64::INFINITY)));
        let measures = [
            cell.viewport.into(),
            cell.repeats.len().to_string(),
            short(cell.time.p50),
            number(cell.median(|run| run.gpu_ms_p95)),
            number(cell.median(|run| run.flip)),
            if psnr.is_some_and(|psnr| !psnr.is_finite()) { "∞".into() } else { number(psnr) },
            Bytes(cell.repeats[0].peak_resident_bytes).to_string(),
            cell.repeats[0].strategies.clone(),
        ];
        let levels = cell.labels.iter().cloned();
        [cell.combination.to_string()].into_iter().chain(levels).chain(measures).collect()
    });
    table("results", &header, rows)
}

/// The curves and pictures that the first runs keep.
fn single_runs(report: &mut Report, id: &str, cells: &[Cell], records: &[Record]) {
    let first_run = |cell: &Cell| {
        records.binary_search_by_key(&cell.combination, |record| record.run).ok().map(|index| &records[index])
    };
    let traces = cells.iter().filter_map(|cell| Some((cell, first_run(cell)?.traces.get(cell.viewport)?)));
    let traces: Vec<_> = traces.take(MAX_CURVE_PLOTS * COLORS.len()).collect();
    let note = format!("The first repeat of {} of the rows above, without frame 0.", traces.len());
    report.subsection("Frame time and its distribution", &note);
    for (number, traces) in (1..).zip(traces.chunks(COLORS.len())) {
        let frames = traces.iter().map(|(cell, _)| cell.repeats[0].frames as u32).max().unwrap_or(1);
        let series = traces.iter().zip(COLORS).map(|((cell, (curve, _)), color)| Series {
            label: cell.name(),
            curve,
            color,
            role: Role::Time,
        });
        report.figure(&format!("{id}-frame-time-{number}"), line_figure(frames, TIME, series.collect()));
        let spreads = traces.iter().map(|(cell, (_, spread))| (cell.name(), spread));
        report.figure(&format!("{id}-distribution-{number}"), distribution_plot(spreads));
    }

    let thumbnails = cells.iter().filter_map(|cell| {
        let thumbnail =
            first_run(cell)?.thumbnails.iter().find(|thumbnail| thumbnail.viewport == cell.viewport)?;
        let mut named = thumbnail.clone();
        named.viewport = cell.name();
        Some(named)
    });
    report.subsection("Last frames", "");
    report.add(&gallery(&thumbnails.take(MAX_THUMBNAILS).collect::<Vec<Thumbnail>>()));
}
