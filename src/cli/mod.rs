//! The command line: results go to standard output, and messages to standard error.

mod arguments;
mod check;
mod compare;
mod console;
mod context;
mod gate;
mod info;
mod interrupt;
mod lists;
mod plugin;
mod render;
mod replay;
mod reproduce;
mod scan;
mod sweep;
mod what_if;
mod window;

use std::process::ExitCode;

use crate::plugin::Locations;
use crate::{Error, Result};
use arguments::{Action, Arguments, PluginAction, SceneAction};
use context::Context;

/// Runs the program on this process's arguments. A crate with compiled render types of its own
/// passes them in `locations`; the arguments add to it.
pub fn main(locations: Locations) -> ExitCode {
    let (arguments, shared) = arguments::parse();
    // The context is gone, and its progress bars with it, before anything is printed.
    let output = run(arguments, &Context::new(shared, locations));
    let Err(error) = output.and_then(|output| console::print(&output)) else { return ExitCode::SUCCESS };
    // An interrupted command has said what it kept.
    if error != Error::Cancelled {
        console::say(format!("error: {error}"));
    }
    ExitCode::from(match error {
        Error::Failed(_) => 1,
        Error::Cancelled => interrupt::EXIT_STATUS,
        Error::Input(_) => 2,
        Error::Gpu(_) => 3,
    })
}

/// Returns the text for standard output.
fn run(arguments: Arguments, context: &Context) -> Result<String> {
    match arguments.action {
        None => window::run(arguments.scene.as_deref(), context),
        Some(Action::Render(arguments)) => render::run(&arguments, context),
        Some(Action::Replay(arguments)) => replay::run(&arguments, context),
        Some(Action::Reproduce(arguments)) => reproduce::run(&arguments, context),
        Some(Action::Compare(arguments)) => compare::run(&arguments, context),
        Some(Action::Gate(arguments)) => gate::run(&arguments, context),
        Some(Action::Sweep(arguments)) => sweep::run(&arguments, context),
        Some(Action::Merge(arguments)) => sweep::merge(&arguments),
        Some(Action::WhatIf(arguments)) => what_if::run(&arguments, context),
        Some(Action::Info(arguments)) => info::run(&arguments, context),
        Some(Action::Check(arguments)) => check::run(&arguments, context),
        Some(Action::Adapters { json }) => lists::adapters(json),
        Some(Action::Plugin(PluginAction::List)) => lists::plugins(context),
        Some(Action::Plugin(PluginAction::New(arguments))) => plugin::new(&arguments, context),
        Some(Action::Schema) => plugin::schema(context),
        Some(Action::Completions { shell }) => Ok(arguments::completions(shell)),
        Some(Action::Presets { file }) => lists::presets(file.as_deref()),
        Some(Action::Scene(SceneAction::List)) => Ok(lists::scenes()),
        Some(Action::Scene(SceneAction::Show { name })) => lists::scene_text(&name),
    }
}
