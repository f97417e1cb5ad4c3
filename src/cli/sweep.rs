//! `voxbench sweep` and `voxbench merge`.

use std::path::PathBuf;

use super::{Context, console, interrupt};
use crate::measure::{self, Experiment, Shard, Standing, Sweep};
use crate::scene::Document;
use crate::session::Setup;
use crate::{Error, Result};

const EXAMPLES: &str = "\
An experiment:
  version: 1
  scene: head
  factors:
    viewports.full.params.step: [0.5, 1, 2]
    device.eviction: [least-recently-used, cost-aware]
  repeats: 3

Examples:
  voxbench sweep steps.yaml -o steps                 run it, or go on where it stopped
  voxbench sweep steps.yaml -o steps --shard 2/4     a quarter of it; `merge` joins the parts";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An experiment file
    experiment: PathBuf,
    /// The folder for results.csv and report.html; a sweep that it holds is resumed
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Make only part I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Make the runs that failed again
    #[arg(long)]
    retry: bool,
}

#[derive(clap::Args)]
pub struct MergeArguments {
    /// The folder of a sweep, which gets results.csv and report.html
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Folders of the same experiment, whose runs are copied into the first
    #[arg(value_name = "MORE")]
    others: Vec<PathBuf>,
}

/// Reads an experiment and checks every combination, each also by `then`.
pub fn checked(
    file: Document,
    context: &Context,
    mut then: impl FnMut(&Setup) -> Result<()>,
) -> Result<Experiment> {
    let mut experiment = Experiment::read(file, |scene| context.edit(scene))?;
    let bar = console::progress_bar("check", experiment.combinations(), "combinations");
    experiment.check(&context.options.locations, |setup| then(setup).map(|()| bar.inc(1)))?;
    drop(bar);
    experiment.warnings().for_each(console::warn);
    Ok(experiment)
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<String> {
    let Arguments { experiment, output, shard, retry } = arguments;
    let experiment = checked(Document::read(experiment)?, context, |_| Ok(()))?;
    let mut sweep =
        Sweep::open(&experiment, context.options.clone(), output, shard.unwrap_or(Shard::ALL), *retry)?;
    interrupt::cancel_on_ctrl_c(&context.options.cancel)?;
    let bar = console::progress_bar("sweep", sweep.left() as u32, "runs");
    let ended = bar.wrap_iter(0..sweep.left()).try_for_each(|_| {
        sweep.step()?.into_iter().for_each(|message| bar.suspend(|| console::say(message)));
        Ok(())
    });
    drop(bar);
    let (device_failed, standing) = (sweep.device_failed(), sweep.finish());
    let told = standing.and_then(|standing| tell(&standing)).map_err(|error| match error {
        Error::Failed(flaw) if device_failed => Error::Gpu(flaw),
        other => other,
    });
    if ended == Err(Error::Cancelled) {
        console::say("interrupted: the finished runs are kept, and the same command goes on from here");
    }
    ended.and(told)
}

pub fn merge(MergeArguments { folder, others }: &MergeArguments) -> Result<String> {
    tell(&measure::merge(folder, others)?)
}

/// Prints where the results are, and fails unless they are all there and sound.
fn tell(Standing { finished, failed, missing, changed, files }: &Standing) -> Result<String> {
    console::say(format!("runs: {finished} finished, {failed} of them failed, {missing} missing"));
    console::print(&files.iter().map(|file| format!("{}\n", file.display())).collect::<String>())?;
    let flaw = match changed.first() {
        Some(name) => format!("the runs do not compare: {name} was not the same for all"),
        None if *missing > 0 => format!("{missing} run(s) are missing; `sweep` on this folder makes them"),
        None if *failed > 0 => {
            format!("{failed} run(s) failed; the column `error` says why, and `sweep --retry` tries again")
        }
        None => return Ok(String::new()),
    };
    Err(Error::Failed(flaw))
}
