//! Faults of devices, files and disks, each injected on purpose.

mod bare_device;
#[cfg(unix)]
mod disk;
#[allow(dead_code, reason = "the window's tests use the rest")]
#[path = "../window/fixtures.rs"]
mod fixtures;
mod lost_device;
mod memory;
#[allow(dead_code, reason = "the command line's tests use the rest")]
#[path = "../cli/program.rs"]
mod program;
#[path = "../support/mod.rs"]
mod support;
mod vanishing_volumes;
