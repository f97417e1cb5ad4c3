//! The command line, tested through the built program.

mod bad_input;
mod camera_paths;
mod check;
mod compare;
mod gate;
mod help;
mod info;
mod limits;
mod lists;
mod presets;
mod program;
mod render;
mod replay;
mod reproduce;
mod saved_scenes;
#[cfg(unix)]
mod stopping;
#[path = "../support/mod.rs"]
mod support;
