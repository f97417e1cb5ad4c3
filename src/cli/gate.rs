//! `voxbench gate`.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::json;

use super::compare::{Files, versioned};
use super::{Context, console};
use crate::measure::compare::{Counter, Gate, Limits, Passage, not_negative};
use crate::measure::{Reproduction, StoredRun};
use crate::scene::Timeline;
use crate::{Error, Result, suggest};

const MIN_PSNR: f64 = 50.0;
const MAX_ERROR: f64 = 0.05;

const EXAMPLES: &str = "\
Unless they are stated, --min-psnr is 50 and --max-error is 0.05.

Examples:
  voxbench replay my.yaml -o golden --pictures
  voxbench gate golden
  voxbench gate golden --scene my.yaml --min-psnr 45 --counter skips=20 -o failure";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The folder that `replay --pictures` wrote
    #[arg(value_name = "RUN_DIR")]
    run: PathBuf,
    /// Draw this scene in place of the one that the run stored
    #[arg(long)]
    scene: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// A folder for compare.json, and for the pictures of the frame that fails
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace earlier files in that folder
    #[arg(long, requires = "output")]
    force: bool,
    /// Leave the pictures out
    #[arg(long, conflicts_with = "Limits")]
    counters_only: bool,
    #[command(flatten)]
    limits: Limits,
    /// By how much each counter may grow on a frame
    #[arg(long, value_name = "PERCENT", default_value_t = 1.0, value_parser = not_negative)]
    max_growth: f64,
    /// The same for one of samples, shaded, skips, uploaded_bytes, resident_bytes and evictions; `inf` leaves it out
    #[arg(long, value_name = "NAME=PERCENT", value_parser = counter)]
    counter: Vec<(Counter, f64)>,
}

fn counter(text: &str) -> Result<(Counter, f64), String> {
    let (name, percent) = text.split_once('=').ok_or("write it like samples=5")?;
    let names = Counter::value_variants()
        .iter()
        .filter_map(|counter| Some(counter.to_possible_value()?.get_name().to_owned()));
    let unknown = |_| format!("there is no counter `{name}`; {}", suggest(name, names));
    Ok((Counter::from_str(name, false).map_err(unknown)?, not_negative(percent)?))
}

impl Arguments {
    fn gate(&self) -> Gate {
        let Limits { min_psnr, max_error, .. } = self.limits;
        let limits = Limits {
            min_psnr: min_psnr.or(Some(MIN_PSNR)),
            max_error: max_error.or(Some(MAX_ERROR)),
            ..self.limits
        };
        let all = Counter::value_variants().iter().map(|&counter| (counter, self.max_growth));
        Gate {
            pictures: (!self.counters_only).then_some(limits),
            growth: all.chain(self.counter.clone()).collect(),
        }
    }
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<String> {
    let (run, gate) = (StoredRun::open(&arguments.run)?, arguments.gate());
    gate.check(&run)?;
    let files =
        arguments.output.as_deref().map(|folder| Files::new(folder, arguments.force, &[])).transpose()?;
    let document =
        arguments.scene.as_ref().map_or_else(|| context.edit(run.document()?), |path| context.open(path))?;
    let (stored, frames) = (run.frame_count(), Timeline::read(&document)?.frames());
    if frames != stored {
        let cause =
            format!("the run has {stored} frame(s) and the scene {frames}; store the whole run again");
        return Err(Error::in_file(run.path(), cause));
    }
    let mut fresh = Reproduction::open(run.clone(), &document, context.terminal_options())?;
    let bar = console::progress_bar("gate", frames, "frames");
    let passage = gate.run(&run, &mut fresh, || bar.inc(1))?;
    drop(bar);

    let adapter =
        (!fresh.is_on_same_adapter()).then(|| "the run was made on another adapter or driver".into());
    let changes = [adapter.into_iter().collect(), fresh.changed_inputs()].concat();
    changes.iter().for_each(|change| console::say(format!("note: {change}")));
    let mut figures = json!(passage);
    figures["changes"] = json!(changes);
    let json = versioned(figures);
    console::print(&if arguments.json { json.clone() } else { in_words(&passage) })?;
    let pictures = passage.divergence.as_ref().map_or(&[][..], |divergence| &divergence.pictures);
    files.map_or(Ok(()), |files| files.write(&json, pictures))?;
    passage.divergence.map_or(Ok(String::new()), |divergence| {
        let breaches = divergence.breaches.join("\n  ");
        Err(Error::Failed(format!(
            "frame {} is the first that diverges from the run:\n  {breaches}",
            divergence.frame
        )))
    })
}

fn in_words(passage: &Passage) -> String {
    let pictures = match passage.worst {
        None => "their pictures were not checked".into(),
        Some(worst) if worst.psnr.is_infinite() => "their colours are the same".into(),
        Some(worst) => format!("the lowest PSNR is {:.2} dB", worst.psnr),
    };
    match &passage.divergence {
        Some(divergence) => format!("Failed on frame {}\n", divergence.frame),
        None => format!("Passed {} frame(s); {pictures}\n", passage.frames),
    }
}
