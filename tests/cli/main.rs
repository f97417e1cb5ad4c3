//! The command line, tested through the built program.

mod bad_input;
mod check;
mod info;
mod lists;
mod program;
mod render;
mod replay;
#[path = "../support/mod.rs"]
mod support;
