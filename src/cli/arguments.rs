//! The commands, and the options that they share.

use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::{check, compare, gate, info, plugin, render, replay, reproduce, sweep, what_if};
use crate::scene::built_in_scenes;
use crate::suggest;

const EXAMPLES: &str = "\
Examples:
  voxbench                                  open the built-in scene
  voxbench scan.nii.gz                      open a volume
  voxbench scene show head > my.yaml        start a scene from an example
  voxbench render my.yaml -o picture.png    draw one frame
  voxbench plugin new x-ray                 start a render type
  voxbench replay head -o run --set 'device.budget=8 MiB'
  voxbench run                              scrub through that run in the window

Exit status: 0 done, 1 a check failed, 2 bad input, 3 no usable GPU or the device was lost,
130 interrupted.";
const MERGE_EXAMPLES: &str = "\
Examples:
  voxbench merge steps                      shards that wrote into one folder
  voxbench merge steps from-a from-b        shards that wrote into their own";
const PLUGIN_EXAMPLES: &str = "\
Examples:
  voxbench plugin list --plugins my-plugins
  voxbench plugin new x-ray";
const PRESETS_EXAMPLES: &str = "\
Examples:
  voxbench presets
  voxbench presets presets.xml";
const SCENE_EXAMPLES: &str = "\
Examples:
  voxbench scene list
  voxbench scene show head > my.yaml";
const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  voxbench completions bash > ~/.local/share/bash-completion/completions/voxbench
  voxbench completions fish > ~/.config/fish/completions/voxbench.fish
  voxbench completions zsh > _voxbench      in a folder of $fpath";

/// A research workbench for volume rendering. Without a command it opens the window.
#[derive(Parser)]
#[command(name = "voxbench", version, after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene file, a volume, a built-in scene or a run's folder, to open in the window
    #[arg(value_name = "SCENE, VOLUME or RUN_DIR")]
    pub scene: Option<PathBuf>,
    #[command(subcommand)]
    pub action: Option<Action>,
}

#[derive(Subcommand)]
pub enum Action {
    /// Draw one fully loaded, settled frame into a .png or .npy file
    Render(render::Arguments),
    /// Play a scene's timeline without a window, and write its measurements and a report
    Replay(replay::Arguments),
    /// Draw a finished run again with its recorded timings, and check that nothing has changed
    Reproduce(reproduce::Arguments),
    /// Compare two pictures, scenes, strategies or shader versions: error, time and memory
    Compare(Box<compare::Arguments>),
    /// Draw a stored run again, and fail where its pictures or counters have got worse
    Gate(gate::Arguments),
    /// Measure every combination of an experiment's factors
    Sweep(sweep::Arguments),
    /// Join the shards of a sweep into one table and report
    #[command(after_help = MERGE_EXAMPLES)]
    Merge(sweep::MergeArguments),
    /// Work out a timeline's uploads and quality under other budgets and eviction policies, without a GPU
    WhatIf(what_if::Arguments),
    /// Say what a volume file holds
    Info(info::Arguments),
    /// Validate a scene, an experiment or a plug-in folder without measuring
    Check(check::Arguments),
    /// List the GPUs and their limits, the default one first
    #[command(after_help = "Examples:\n  voxbench adapters --json")]
    Adapters {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the render types, or start a new one
    #[command(subcommand, after_help = PLUGIN_EXAMPLES)]
    Plugin(PluginAction),
    /// List the built-in transfer functions, or those in a file
    #[command(after_help = PRESETS_EXAMPLES)]
    Presets {
        /// A preset file of 3D Slicer, ParaView or Inviwo
        file: Option<PathBuf>,
    },
    /// List and print the built-in scenes
    #[command(subcommand, after_help = SCENE_EXAMPLES)]
    Scene(SceneAction),
    /// Print a JSON Schema of scenes, for completion in editors
    #[command(after_help = "Examples:\n  voxbench schema --plugins x-ray > scene.schema.json")]
    Schema,
    /// Print a script that completes these commands in a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Subcommand)]
pub enum PluginAction {
    /// List the render types with their parameters
    #[command(after_help = PLUGIN_EXAMPLES)]
    List,
    /// Write a small working render type with an example scene
    New(plugin::NewArguments),
}

#[derive(Subcommand)]
pub enum SceneAction {
    /// List the built-in scenes, whose names may stand wherever a scene file can
    #[command(after_help = SCENE_EXAMPLES)]
    List,
    /// Print a built-in scene's YAML
    #[command(after_help = SCENE_EXAMPLES)]
    Show {
        /// The scene's name
        name: String,
    },
}

#[derive(Args, Default)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// Change a key of the scene; VALUE is YAML (repeatable)
    #[arg(long, value_name = "dotted.key=VALUE")]
    pub set: Vec<String>,
    /// Add a folder of plug-in folders, or one plug-in (repeatable)
    #[arg(long, value_name = "DIR")]
    pub plugins: Vec<PathBuf>,
    /// Use the GPU whose name or backend contains this
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Share each frame among this many devices; with fewer GPUs, they are opened again
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=16))]
    pub gpus: Option<u8>,
    /// Read shaders/ and plugins/ from this source tree in place of the embedded ones
    #[arg(long, value_name = "DIR")]
    pub source: Option<PathBuf>,
    /// Lose the device after this many submissions, to try how a script copes
    #[arg(long, value_name = "N", hide_short_help = true, value_parser = clap::value_parser!(u32).range(1..))]
    pub lose_device_after: Option<u32>,
}

impl Shared {
    fn followed_by(self, later: Self) -> Self {
        Self {
            set: [self.set, later.set].concat(),
            plugins: [self.plugins, later.plugins].concat(),
            adapter: later.adapter.or(self.adapter),
            gpus: later.gpus.or(self.gpus),
            source: later.source.or(self.source),
            lose_device_after: later.lose_device_after.or(self.lose_device_after),
        }
    }
}

/// Clap's global options would drop a `--set` before the command when another follows it.
fn with_shared(command: clap::Command) -> clap::Command {
    Shared::augment_args(command).mut_subcommands(with_shared)
}

/// The script that completes the commands and options in a shell.
pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut with_shared(Arguments::command()), "voxbench", &mut script);
    String::from_utf8_lossy(&script).into()
}

/// Clap takes a mistyped command for the window's scene, and blames the argument after it.
fn mistyped(command: &clap::Command) -> Option<String> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let is_scene = Path::new(&word).exists() || built_in_scenes().any(|(name, _)| name == word);
    let is_meant = !is_scene && !word.starts_with('-') && !word.contains(['.', '/']);
    let names = command.get_subcommands().map(clap::Command::get_name);
    (is_meant && command.find_subcommand(&word).is_none())
        .then(|| format!("there is no command `{word}`; {}", suggest(&word, names)))
}

/// Reads this process's arguments. Help and wrong usage end the process.
pub fn parse() -> (Arguments, Shared) {
    let mut command = with_shared(Arguments::command());
    let matches = command.try_get_matches_from_mut(std::env::args_os()).unwrap_or_else(|error| {
        let is_stray = matches!(error.kind(), ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument);
        match mistyped(&command).filter(|_| is_stray) {
            Some(cause) => command.error(ErrorKind::InvalidSubcommand, cause).exit(),
            None => error.exit(),
        }
    });
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if arguments.scene.is_some() && arguments.action.is_some() {
        command.error(ErrorKind::ArgumentConflict, "name the scene after the command").exit();
    }
    let levels = std::iter::successors(Some(&matches), |level| Some(level.subcommand()?.1));
    let shared = levels.map(|level| Shared::from_arg_matches(level).unwrap_or_else(|error| error.exit()));
    (arguments, shared.fold(Shared::default(), Shared::followed_by))
}
