//! Ctrl-C, for commands that have results to keep.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// What shells expect of a program that was interrupted.
pub const EXIT_STATUS: u8 = 130;

/// From now on the first Ctrl-C sets `cancel`, and the second ends the process at once. With the flag
/// of `Context::options`, every session stops with [`Error::Cancelled`]. Call it once.
pub fn cancel_on_ctrl_c(cancel: &Arc<AtomicBool>) -> Result<()> {
    let cancel = cancel.clone();
    let handler = move || {
        if cancel.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_STATUS.into());
        }
    };
    ctrlc::set_handler(handler).map_err(|cause| Error::input(format!("cannot listen for Ctrl-C: {cause}")))
}
