//! How a session is to run.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::gpu::GpuOptions;
use crate::plugin::Locations;

/// Hears a volume's name, how many of its slices have been read, and how many it has.
pub type OnProgress = Arc<dyn Fn(&str, u32, u32) + Send + Sync>;

/// How a session runs.
#[derive(Clone, Default)]
pub struct Options {
    /// The device.
    pub gpu: GpuOptions,
    /// Where render types and shaders come from.
    pub locations: Locations,
    /// Whether frames are drawn while files load. Otherwise a frame waits for them, so that runs repeat.
    pub interactive: bool,
    /// Whether each viewport is drawn just once, so that it goes without helpers which that would not repay.
    pub once: bool,
    /// Whether a live session runs at a low priority, with the threads that it and its driver start.
    pub in_background: bool,
    /// While this is set, a frame ends at its next submission with [`Error::Cancelled`].
    pub cancel: Arc<AtomicBool>,
    /// Hears of reading.
    pub on_progress: Option<OnProgress>,
}
