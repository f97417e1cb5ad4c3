//! The render types `labels` and `labels-mobile`.

mod bad_input;
mod fixtures;
mod legend;
mod modalities;
mod pictures;
#[path = "../cli/program.rs"]
#[allow(dead_code, reason = "the tests of the command line use the rest")]
mod program;
mod skipping;
#[path = "../support/mod.rs"]
mod support;
