//! `voxbench replay`.

use std::path::PathBuf;
use std::time::Duration;

use super::{Context, console, interrupt};
use crate::measure::report::scale::short;
use crate::measure::{Distribution, Method, Replay, RunFolder, Summary};
use crate::scene::Milliseconds;
use crate::strategy::EventKind;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  voxbench replay head -o run
  voxbench replay my.yaml -o run-64 --set 'device.budget=64 MiB'
  voxbench replay my.yaml -o run --force --warmup 30 --repeats 5
  voxbench replay my.yaml -o film --pictures";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene file, a volume or a built-in scene
    scene: PathBuf,
    /// The folder for frames.csv, events.csv, summary.json and report.html
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Draw this many frames first, and throw them away
    #[arg(long, value_name = "FRAMES", default_value_t = Method::default().warmup)]
    warmup: u32,
    /// Play the timeline this many times, and take the percentiles over all
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// Keep every frame of every viewport as a PNG file in DIR/pictures
    #[arg(long)]
    pictures: bool,
    /// Wait this long between frames, as a display would; the wait goes into `wait_ms`
    #[arg(long, value_name = "TIME", value_parser = duration)]
    interval: Option<Duration>,
    /// Replace an earlier run's files in the folder
    #[arg(long)]
    force: bool,
}

fn duration(text: &str) -> Result<Duration> {
    let Milliseconds(ms) = serde_json::from_value(text.into()).map_err(Error::input)?;
    Duration::try_from_secs_f64(ms / 1e3).map_err(|_| Error::input("it is too long"))
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<String> {
    let folder = RunFolder::new(&arguments.output, arguments.force)?;
    let replay = Replay::open(&context.open(&arguments.scene)?, context.terminal_options())?;
    replay.timeline().unreached().into_iter().for_each(console::warn);
    let Arguments { warmup, repeats, pictures, .. } = *arguments;
    interrupt::cancel_on_ctrl_c(&context.options.cancel)?;
    let frames = replay.frames();
    let bar = console::progress_bar("replay", frames.saturating_mul(repeats), "frames");
    let outcome =
        replay.with(Method { warmup, repeats, pictures }).run(&folder, arguments.interval, |frame| {
            let is_first_repeat = bar.position() < frames.into();
            for problem in
                frame.events.iter().filter(|event| is_first_repeat && event.kind == EventKind::Problem)
            {
                bar.suspend(|| console::say(format!("frame {}: {}", frame.index, problem.reason)));
            }
            bar.inc(1);
        });
    let finished = bar.position();
    drop(bar);
    let summary = outcome.inspect_err(|error| say_what_is_kept(error, finished, Some(&folder)))?;
    for (viewport, refusal) in &summary.refusals {
        console::warn(format!("viewport `{viewport}`, {refusal}"));
    }
    let only_first =
        "the timeline has one frame, whose time includes the upload; add --set timeline.frames=100";
    for caveat in (frames == 1).then_some(only_first).into_iter().chain(summary.clock.caveat()) {
        console::say(format!("note: {caveat}"));
    }
    console::print(&(medians(&summary) + &format!("{}\n", folder.report().display())))?;
    match summary.totals.events.get(&EventKind::Problem) {
        Some(count) => Err(Error::input(format!("the replay finished with {count} `problem` event(s)"))),
        None => Ok(String::new()),
    }
}

/// Tells what is left of a run that ended early.
pub fn say_what_is_kept(error: &Error, frames: u64, folder: Option<&RunFolder>) {
    let kept = folder
        .filter(|_| frames > 0)
        .map(|folder| format!("the {frames} finished frame(s) are kept in {}", folder.path().display()));
    match (error, kept) {
        (Error::Cancelled, Some(kept)) => {
            console::say(format!("interrupted: {kept}, with their summary and report"))
        }
        (Error::Cancelled, None) => console::say(format!("interrupted after {frames} frame(s)")),
        (_, kept) => kept.into_iter().for_each(|kept| console::say(format!("note: {kept}"))),
    }
}

fn medians(summary: &Summary) -> String {
    console::labelled(summary.viewports.iter().map(|(name, viewport)| {
        let times = viewport.gpu_ms.map(|gpu| {
            let medians = summary.repeats.iter().filter_map(|repeat| Some(repeat.get(name)?.p50));
            let spread = Distribution::of(medians.collect()).map(|medians| {
                format!(
                    "; medians of {} repeats: {} to {} ms",
                    medians.count,
                    short(medians.min),
                    short(medians.max)
                )
            });
            let spread = spread.unwrap_or_default();
            format!(
                "GPU time: median {} ms, p95 {} ms (n = {}){spread}",
                short(gpu.p50),
                short(gpu.p95),
                gpu.count
            )
        });
        (name, times.unwrap_or("never drawn".into()))
    }))
}
