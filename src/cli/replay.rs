//! `voxbench replay`.

use std::path::PathBuf;
use std::time::Duration;

use super::{Context, console};
use crate::measure::{Replay, RunFolder, Summary};
use crate::scene::Milliseconds;
use crate::strategy::EventKind;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  voxbench replay head -o run
  voxbench replay my.yaml -o run-64 --set 'device.budget=64 MiB'
  voxbench replay my.yaml -o run --force --interval 16ms";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene file, a volume or a built-in scene
    scene: PathBuf,
    /// The folder for frames.csv, events.csv, summary.json and report.html
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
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
    let bar = console::progress_bar("replay", replay.frames(), "frames");
    let summary = replay.run(&folder, arguments.interval, |frame| {
        for problem in frame.events.iter().filter(|event| event.kind == EventKind::Problem) {
            bar.suspend(|| console::say(format!("frame {}: {}", frame.index, problem.reason)));
        }
        bar.inc(1);
    })?;
    drop(bar);
    console::print(&(medians(&summary) + &format!("{}\n", folder.report().display())))?;
    match summary.totals.events.get(&EventKind::Problem) {
        Some(count) => Err(Error::input(format!("the replay finished with {count} `problem` event(s)"))),
        None => Ok(String::new()),
    }
}

fn medians(summary: &Summary) -> String {
    console::labelled(summary.viewports.iter().map(|(name, viewport)| {
        let times = viewport.gpu_ms.map(|gpu| {
            format!("GPU time: median {:.2} ms, p95 {:.2} ms (n = {})", gpu.p50, gpu.p95, gpu.count)
        });
        (name, times.unwrap_or("never drawn".into()))
    }))
}
