//! The command line, tested through the built program.

mod bad_input;
mod check;
mod info;
mod lists;
mod presets;
mod program;
mod render;
mod replay;
mod saved_scenes;
#[path = "../support/mod.rs"]
mod support;
