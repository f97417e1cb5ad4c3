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
use voxbench::measure::{Distribution, Provenance, Replay, RunFolder};
use voxbench::scene::{Document, Timeline};
use voxbench::session::{Draw, Options, Session};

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
    #[arg(long, default_value_t = 1000)]
    frames: u32,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

/// The median and its 95% confidence interval, which the ranks give whatever the distribution.
fn median(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    let (middle, reach) = (values.len() / 2, (0.98 * (values.len() as f64).sqrt()).ceil() as usize);
    [middle, middle.saturating_sub(reach), (middle + reach).min(values.len() - 1)].map(|rank| values[rank])
}

/// For each frame, the milliseconds of the replay and of the two bare sessions.
fn times(document: &Document) -> Result<(Vec<[f64; 3]>, String)> {
    let gpu = GpuOptions { no_optional_features: true, ..GpuOptions::default() };
    let open = || Session::open(document, Options { gpu: gpu.clone(), ..Options::default() });
    let (mut bare, mut commands) = ([open()?, open()?], Timeline::read(document)?.commands());
    let (folder, mut times, mut start) = (tempfile::tempdir()?, Vec::new(), Instant::now());
    let replay = Replay::open(document, Options::default())?;
    let summary = replay.run(&RunFolder::new(folder.path(), false)?, None, |_| {
        let measured = start.elapsed();
        let commands = commands.next().expect("the timelines are the same");
        let [first, second] = bare.each_mut().map(|session| {
            let start = Instant::now();
            let applied = commands.iter().try_for_each(|command| session.apply(command));
            applied.and_then(|()| session.draw(Draw::All)).expect("the replay has drawn this frame");
            start.elapsed()
        });
        times.push([measured, first, second].map(|time| time.as_secs_f64() * 1e3));
        start = Instant::now();
    })?;
    let Provenance { adapter, driver, .. } = summary.provenance;
    Ok((times.into_iter().skip(SKIPPED_FRAMES).collect(), format!("{}, {driver}", adapter.name)))
}

fn main() -> Result<()> {
    let Arguments { volume, sizes, step, frames, .. } = Arguments::parse();
    let head = json!({"generate": "phantom", "dims": [256, 256, 256], "type": "uint8"});
    let volume = volume.map_or(head, |path| json!({"path": path}));
    println!("| pixels | bare frame | measuring adds | share (95% interval) | bare against bare | adapter |");
    println!("|---|---|---|---|---|---|");
    for size in sizes {
        let scene = json!({
            "volumes": {"volume": volume},
            "viewports": {"main": {"size": [size, size], "params": {"step": step}}},
            "timeline": {"frames": frames, "events": [{"until": frames, "orbit": 360}]},
        });
        let (times, adapter) = times(&Document::parse(&scene.to_string(), "measuring".as_ref())?)?;
        let column = |value: fn([f64; 3]) -> f64| times.iter().copied().map(value).collect::<Vec<_>>();
        let frame_ms = Distribution::of(column(|[_, bare, _]| bare)).context("too few frames")?.p50;
        let [added_ms, ..] = median(column(|[measured, bare, _]| measured - bare));
        let [added, noise] =
            [column(|[measured, bare, _]| measured / bare), column(|[_, bare, again]| again / bare)]
                .map(|ratios| median(ratios).map(|ratio| 100.0 * (ratio - 1.0)))
                .map(|[middle, low, high]| format!("{middle:+.2}% ({low:+.2} to {high:+.2})"));
        println!("| {size}² | {frame_ms:.3} ms | {:.0} µs | {added} | {noise} | {adapter} |", added_ms * 1e3);
    }
    Ok(())
}
