//! Comparisons of pictures and scenes.

mod metrics;
mod scenes;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod timing;
