//! How well a viewport held its target, and how well its predictors forecast.

use serde::Serialize;

use super::Distribution;
use super::sample::Sample;

/// The error of a forecast against `gpu_ms`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Forecast {
    /// The size of the error, as a share of `gpu_ms`.
    pub relative_error: Option<Distribution>,
    /// The mean of forecast minus measurement.
    pub bias_ms: Option<f64>,
    /// The root of the mean square of that.
    pub rmse_ms: Option<f64>,
}

/// The distance of `gpu_ms` from `target_ms`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Holding {
    /// The root mean square, over frames that were coarsened or over their target.
    pub rmse_ms: Option<f64>,
    /// By how much the worst frame exceeded its target; 0 if none did.
    pub worst_overshoot_ms: f64,
    /// Frames that missed their target at the coarsest setting.
    pub frames_out_of_reach: u64,
}

/// Sums of errors.
#[derive(Default)]
pub(super) struct Errors {
    relative: Sample,
    sum_ms: f64,
    squared_ms: f64,
}

impl Errors {
    pub fn add(&mut self, value_ms: f64, truth_ms: f64) {
        if truth_ms > 0.0 {
            self.relative.push((value_ms - truth_ms).abs() / truth_ms);
            self.sum_ms += value_ms - truth_ms;
            self.squared_ms += (value_ms - truth_ms).powi(2);
        }
    }

    pub fn finish(self) -> Forecast {
        let relative_error = self.relative.distribution();
        let mean = |sum: f64| relative_error.map(|errors| sum / errors.count as f64);
        Forecast { relative_error, bias_ms: mean(self.sum_ms), rmse_ms: mean(self.squared_ms).map(f64::sqrt) }
    }
}
