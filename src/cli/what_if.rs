//! `voxbench what-if`.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::{Context, console};
use crate::measure::table::word;
use crate::measure::{Outcome, StoredRun, WhatIf};
use crate::scene::{Bytes, Document, Eviction, read_value};
use crate::strategy::Abilities;
use crate::{Error, Result};

const MAX_BUDGETS: usize = 256;
const EXAMPLES: &str = "\
Examples:
  voxbench what-if squeeze -o budgets
  voxbench what-if run -o budgets --budgets 16MiB,32MiB,64MiB --policies cost-aware";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene, such as a recording, or the folder of a replay
    #[arg(value_name = "SCENE or RUN")]
    trace: PathBuf,
    /// The folder for results.csv, report.html and its figures
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The budgets [default: eight powers of two, up to one that holds everything]
    #[arg(long, value_name = "SIZE,...", value_delimiter = ',', value_parser = parsed::<Bytes>)]
    budgets: Vec<Bytes>,
    /// Of least-recently-used, largest-first and cost-aware [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = parsed::<Eviction>)]
    policies: Vec<Eviction>,
    /// Replace an earlier what-if in the folder
    #[arg(long)]
    force: bool,
}

fn parsed<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    read_value("", &text.trim().into()).map_err(|(_, cause)| cause)
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<String> {
    let Arguments { trace, output, budgets, policies, force } = arguments;
    if budgets.len() > MAX_BUDGETS || budgets.contains(&Bytes(0)) {
        return Err(Error::input(format!("--budgets takes up to {MAX_BUDGETS} sizes, each above 0")));
    }
    WhatIf::check_folder(output, *force)?;
    let (document, abilities) = open(trace, context)?;
    let mut what_if = WhatIf::open(&document, context.terminal_options(), abilities)?;
    let mut budgets = if budgets.is_empty() { what_if.usual_budgets()? } else { budgets.clone() };
    budgets.sort();
    budgets.dedup();
    let policies =
        WhatIf::POLICIES.into_iter().filter(|policy| policies.is_empty() || policies.contains(policy));
    let plays: Vec<_> =
        budgets.iter().flat_map(|&budget| policies.clone().map(move |policy| (budget, policy))).collect();

    let bar = console::progress_bar("what-if", plays.len() as u32, "plays");
    let outcomes = bar.wrap_iter(plays.into_iter()).map(|(budget, policy)| what_if.play(budget, policy));
    let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
    what_if.save(&outcomes, output)?;
    Ok(outcomes.iter().map(line).collect::<String>() + &format!("{}\n", output.join("report.html").display()))
}

fn open(trace: &Path, context: &Context) -> Result<(Document, Option<Abilities>)> {
    if !StoredRun::is_at(trace) {
        return Ok((context.open(trace)?, None));
    }
    let run = StoredRun::open(trace)?;
    Ok((context.edit(run.document()?)?, Some(run.abilities())))
}

fn line(outcome: &Outcome) -> String {
    let viewports = outcome.viewports.iter().map(|(name, viewport)| {
        let quality = match viewport.mean_quality_factor() {
            _ if viewport.lossless_frames == viewport.frames => "lossless".into(),
            Some(factor) if viewport.drawn_frames == viewport.frames => match factor < 1.005 {
                true => format!("lossless in {} of {} frames", viewport.lossless_frames, viewport.frames),
                false => format!("{factor:.2}x coarser"),
            },
            _ => format!("drawn in {} of {} frames", viewport.drawn_frames, viewport.frames),
        };
        format!("{name}: {quality}{}", if viewport.is_estimate { " (estimate)" } else { "" })
    });
    format!(
        "{:>10}  {:<19}  {:>10} uploaded  {}\n",
        outcome.budget.to_string(),
        word(outcome.eviction),
        Bytes(outcome.uploaded_bytes()).to_string(),
        viewports.collect::<Vec<_>>().join(", ")
    )
}
