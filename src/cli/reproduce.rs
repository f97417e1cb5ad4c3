//! `voxbench reproduce`.

use std::path::PathBuf;

use super::replay::say_what_is_kept;
use super::{Context, console, interrupt};
use crate::measure::{Agreement, Reproduction, RunFolder, StoredRun};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  voxbench reproduce run
  voxbench reproduce run -o film --pictures
  voxbench reproduce run --set volumes.head.path=/archive/head.nii.gz";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The folder that `replay` wrote
    #[arg(value_name = "RUN_DIR")]
    run: PathBuf,
    /// Also write the frames as a run into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Keep every frame of every viewport as a PNG file in DIR/pictures
    #[arg(long, requires = "output")]
    pictures: bool,
    /// Replace an earlier run's files in DIR
    #[arg(long, requires = "output")]
    force: bool,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<String> {
    let run = StoredRun::open(&arguments.run)?;
    let folder = arguments.output.as_ref().map(|path| RunFolder::new(path, arguments.force)).transpose()?;
    let (frames, document) = (run.frame_count(), context.edit(run.document()?)?);
    let reproduction = Reproduction::open(run, &document, context.terminal_options())?;
    reproduction.notes().iter().for_each(|note| console::say(format!("note: {note}")));
    let warn = |change: &String| console::say(format!("warning: {change}"));
    let changed_at_start = reproduction.changed_inputs();
    changed_at_start.iter().for_each(warn);

    interrupt::cancel_on_ctrl_c(&context.options.cancel)?;
    let bar = console::progress_bar("reproduce", frames, "frames");
    let outcome = reproduction.run(folder.as_ref(), arguments.pictures, |_| bar.inc(1));
    let finished = bar.position();
    drop(bar);
    let Agreement { changed_inputs, first_difference, same_pictures } =
        outcome.inspect_err(|error| say_what_is_kept(error, finished, folder.as_ref()))?;
    changed_inputs.iter().filter(|change| !changed_at_start.contains(change)).for_each(warn);

    if let Some((frame, how)) = first_difference {
        return Err(Error::Failed(format!("frame {frame} is the first that differs from the run: {how}")));
    }
    let same = format!(
        "the same decisions in {frames} frame(s), and the same pixels in {same_pictures} stored picture(s)"
    );
    match changed_inputs.is_empty() {
        true => Ok(format!("Reproduced: {same}\n")),
        false => Err(Error::Failed(format!("the run's inputs have changed, though they give {same}"))),
    }
}
