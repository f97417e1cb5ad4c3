//! What measuring adds to a frame: a replay against sessions that take no timestamps and record nothing.
//!
//! Each frame is drawn by the replay and by two bare sessions in turn. The difference between the bare
//! ones is the noise.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use serde_json::json;
use voxbench::gpu::GpuOptions;
use voxbench::measure::compare::Interval;
use voxbench::measure::{Provenance, Replay, RunFolder};
use voxbench::scene::{Document, Timeline};
use voxbench::session::{Draw, Frame, Options, Session};

const SKIPPED_FRAMES: usize = 10;

#[derive(Parser)]
struct Arguments {
    /// An 8-bit volume, which every device filters alike. The default is a generated head of 256³.
    volume: Option<PathBuf>,
    /// The picture's widths and heights.
    #[arg(long, value_delimiter = ',', default_value = "512,1024,2048")]
    sizes: Vec<u32>,
    /// The distance between samples.
    #[arg(long, default_value_t = 0.5)]
    step: f64,
    /// The frames of one orbit.
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(16..=1000))]
    frames: u32,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

/// One frame on one side, in milliseconds.
#[derive(Clone, Copy)]
struct Took {
    whole: f64,
    /// Outside the drawing, and so free of the GPU's noise.
    between: f64,
}

impl Took {
    fn since(start: Instant, frame: &Frame) -> Self {
        let whole = start.elapsed().as_secs_f64() * 1e3;
        Self { whole, between: whole - frame.rows[0].wall_ms }
    }
}

/// Each frame in the replay and in the two bare sessions, and the adapter.
fn times(document: &Document) -> Result<(Vec<[Took; 3]>, String)> {
    let gpu = GpuOptions { no_optional_features: true, ..GpuOptions::default() };
    let open = || Session::open(document, Options { gpu: gpu.clone(), ..Options::default() });
    let (mut bare, mut commands) = ([open()?, open()?], Timeline::read(document)?.commands());
    let (folder, mut times, mut start) = (tempfile::tempdir()?, Vec::new(), Instant::now());
    let replay = Replay::open(document, Options::default())?;
    let summary = replay.run(&RunFolder::new(folder.path(), false)?, None, |frame| {
        let measured = Took::since(start, frame);
        let commands = commands.next().expect("the timelines are the same");
        let [first, second] = bare.each_mut().map(|session| {
            let start = Instant::now();
            let applied = commands.iter().try_for_each(|command| session.apply(command));
            let frame = applied.and_then(|()| session.draw(Draw::All));
            Took::since(start, &frame.expect("the replay has drawn this frame"))
        });
        times.push([measured, first, second]);
        start = Instant::now();
    })?;
    let Provenance { adapter, driver, .. } = summary.provenance;
    Ok((times.into_iter().skip(SKIPPED_FRAMES).collect(), format!("{}, {driver}", adapter.name)))
}

fn main() -> Result<()> {
    let Arguments { volume, sizes, step, frames, .. } = Arguments::parse();
    let head = json!({"generate": "phantom", "dims": [256, 256, 256], "type": "uint8"});
    let volume = volume.map_or(head, |path| json!({"path": path}));
    println!(
        "| pixels | bare frame | records alone | all of measuring (95% interval) | bare against bare | adapter |"
    );
    println!("|---|---|---|---|---|---|");
    for size in sizes {
        let scene = json!({
            "volumes": {"volume": volume},
            "viewports": {"main": {"size": [size, size], "params": {"step": step}}},
            "timeline": {"frames": frames, "events": [{"until": frames, "orbit": 360}]},
        });
        let (times, adapter) = times(&Document::parse(&scene.to_string(), "measuring".as_ref())?)?;
        let column = |value: fn([Took; 3]) -> f64| {
            Interval::of(times.iter().copied().map(value).collect()).context("too few frames")
        };
        let frame_ms = column(|[_, bare, _]| bare.whole)?.median;
        let added_ms = column(|[measured, bare, _]| measured.between - bare.between)?.median;
        let [added, noise] = [
            column(|[measured, bare, _]| measured.whole / bare.whole)?,
            column(|[_, bare, again]| again.whole / bare.whole)?,
        ]
        .map(|Interval { median, low, high }| [median, low, high].map(|ratio| 100.0 * (ratio - 1.0)))
        .map(|[middle, low, high]| format!("{middle:+.2}% ({low:+.2} to {high:+.2})"));
        let records = format!("{:.0} µs, {:+.2}%", added_ms * 1e3, 100.0 * added_ms / frame_ms);
        println!("| {size}² | {frame_ms:.3} ms | {records} | {added} | {noise} | {adapter} |");
    }
    Ok(())
}
