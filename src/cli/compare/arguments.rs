//! What `voxbench compare` takes.

use std::path::PathBuf;

use crate::measure::compare::{CONVERGED_PSNR, Knob, Limits, Quantity, not_negative};

const EXAMPLES: &str = "\
Examples:
  voxbench compare old.png new.png
  voxbench compare a.yaml b.yaml --poses 8 --reference
  voxbench compare scan.nii.gz --strategies full,half --reference
  voxbench compare scan.nii.gz --set-a viewports.main.type=plain --equal error
  voxbench compare my.yaml --plugins-a old/x-ray --plugins-b new/x-ray";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A picture (.png or .npy), a scene file, a volume or a built-in scene
    pub a: PathBuf,
    /// Another [default: A, changed by the options below]
    pub b: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// A folder for compare.json, and for the pictures and error maps of the pose that differs most
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Replace an earlier comparison's files in that folder
    #[arg(long, requires = "output")]
    pub force: bool,
    #[command(flatten)]
    pub sides: Sides,
    #[command(flatten)]
    pub method: Method,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "What tells the sides apart")]
pub struct Sides {
    /// The viewport of both sides, or of each [default: the first]
    #[arg(long, alias = "viewport", value_name = "A,B", value_parser = pair)]
    pub viewports: Option<[String; 2]>,
    /// The strategy of both sides, or of each
    #[arg(long, value_name = "A,B", value_parser = pair)]
    pub strategies: Option<[String; 2]>,
    /// Like --set, for A alone
    #[arg(long, value_name = "dotted.key=VALUE")]
    pub set_a: Vec<String>,
    /// Like --set, for B alone
    #[arg(long, value_name = "dotted.key=VALUE")]
    pub set_b: Vec<String>,
    /// Like --plugins, for A alone
    #[arg(long, value_name = "DIR")]
    pub plugins_a: Vec<PathBuf>,
    /// Like --plugins, for B alone
    #[arg(long, value_name = "DIR")]
    pub plugins_b: Vec<PathBuf>,
    /// Like --source, for A alone
    #[arg(long, value_name = "DIR")]
    pub source_a: Option<PathBuf>,
    /// Like --source, for B alone
    #[arg(long, value_name = "DIR")]
    pub source_b: Option<PathBuf>,
}

fn pair(text: &str) -> Result<[String; 2], &'static str> {
    match text.split(',').collect::<Vec<_>>()[..] {
        [both] => Ok([both.into(), both.into()]),
        [a, b] => Ok([a.into(), b.into()]),
        _ => Err("write one name, or two with a comma between them"),
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "How scenes are compared")]
pub struct Method {
    /// Compare this frame of the timeline [default: 0]
    #[arg(long, value_name = "N", conflicts_with = "poses")]
    pub frame: Option<u32>,
    /// Compare so many frames along the timeline, or else along an orbit, and measure flicker
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub poses: Option<u32>,
    /// Also compare both with A's scene drawn without limits, at a step that is halved until it converges
    #[arg(long)]
    pub reference: bool,
    /// Make the reference from this scene in place of A's
    #[arg(long, value_name = "SCENE")]
    pub reference_scene: Option<PathBuf>,
    /// The PSNR between a step and its half at which the reference has converged
    #[arg(long, value_name = "DB", default_value_t = CONVERGED_PSNR, value_parser = not_negative)]
    pub converged: f64,
    /// First tune B until this is the same as A's; implies --reference
    #[arg(long, value_name = "WHAT")]
    pub equal: Option<Quantity>,
    /// What to tune [default: the budget for memory, else the step]
    #[arg(long, value_name = "WHAT", requires = "equal")]
    pub tune: Option<Knob>,
    /// Timed frames per side and pose: 6 to 1000, or 0 to take no times
    #[arg(long, value_name = "N", default_value_t = 12)]
    pub repeats: usize,
}

impl Method {
    pub fn wants_reference(&self) -> bool {
        self.reference || self.reference_scene.is_some() || self.equal.is_some()
    }
}
