//! Percentiles.

use serde::Serialize;

/// How some values are spread. Percentiles are linear between ranks, as NumPy's are by default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Distribution {
    /// How many values there are.
    pub count: usize,
    /// Their mean.
    pub mean: f64,
    /// The lowest.
    pub min: f64,
    /// The median.
    pub p50: f64,
    /// The 90th percentile.
    pub p90: f64,
    /// The 95th percentile.
    pub p95: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The highest.
    pub max: f64,
}

impl Distribution {
    /// The distribution of values, if there are any.
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        let last = values.len().checked_sub(1)?;
        values.sort_unstable_by(f64::total_cmp);
        let percentile = |percent: f64| {
            let rank = last as f64 * percent / 100.0;
            let (below, above) = (values[rank as usize], values[rank.ceil() as usize]);
            below + (above - below) * rank.fract()
        };
        let [min, p50, p90, p95, p99, max] = [0.0, 50.0, 90.0, 95.0, 99.0, 100.0].map(percentile);
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        Some(Self { count: values.len(), mean, min, p50, p90, p95, p99, max })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_linear_between_ranks() {
        let spread = Distribution::of(vec![100.0, 0.0]).unwrap();
        assert_eq!(
            [spread.min, spread.p50, spread.p90, spread.p99, spread.max],
            [0.0, 50.0, 90.0, 99.0, 100.0]
        );
        assert_eq!(Distribution::of(vec![7.0]).unwrap().p95, 7.0);
        assert_eq!(Distribution::of(Vec::new()), None);
    }
}
