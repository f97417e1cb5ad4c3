//! Comparisons of pictures and of scenes.

mod metrics;

pub use metrics::{ErrorMap, ImageError, flip, max_error, ssim};
