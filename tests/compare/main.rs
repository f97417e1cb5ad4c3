//! Comparisons of pictures and scenes.

mod metrics;
mod scenes;
#[path = "../support/mod.rs"]
mod support;
mod timing;
