//! Medians with confidence intervals that assume nothing about the distribution.

use serde::Serialize;

use crate::measure::Distribution;

/// With fewer values, even the lowest and the highest do not enclose the median with 95% confidence.
pub const MIN_REPEATS: usize = 6;
/// The most, which keeps the binomial probabilities within the range of floats.
pub const MAX_REPEATS: usize = 1000;
const MISS_PER_SIDE: f64 = 0.025;

/// A median, and an interval that holds the true one with a confidence of at least 95%.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The median of the values.
    pub median: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// The interval of the sign test, whose ends are two of the values. None unless there are 6 to 1000.
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        let count = Some(values.len()).filter(|count| (MIN_REPEATS..=MAX_REPEATS).contains(count))?;
        values.sort_unstable_by(f64::total_cmp);
        // The chances that exactly, and that at most, `outside` values lie below the true median.
        let (mut outside, mut exactly) = (0, 0.5f64.powi(count as i32));
        let mut at_most = exactly;
        loop {
            exactly *= (count - outside) as f64 / (outside + 1) as f64;
            at_most += exactly;
            if at_most > MISS_PER_SIDE {
                let (low, high) = (values[outside], values[count - 1 - outside]);
                return Some(Self { median: Distribution::of(values)?.p50, low, high });
            }
            outside += 1;
        }
    }
}
