//! Comparisons of pictures and scenes.

mod metrics;
