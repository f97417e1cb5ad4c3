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
        let (count, sum, mut unplaced) = (values.len(), values.iter().sum(), 0);
        // A new rank is above all earlier ones, so it is selected from what lies past them.
        let at_rank = |rank: usize| {
            if rank >= unplaced {
                values[unplaced..].select_nth_unstable_by(rank - unplaced, f64::total_cmp);
                unplaced = rank + 1;
            }
            values[rank]
        };
        (count > 0).then(|| Self::of_ranked(count, sum, at_rank))
    }

    /// The same from at least one value, each of which can be had by its rank from 0.
    pub(crate) fn of_ranked(count: usize, sum: f64, mut at_rank: impl FnMut(usize) -> f64) -> Self {
        let percentile = |percent: f64| {
            let rank = (count - 1) as f64 * percent / 100.0;
            let (below, above) = (at_rank(rank as usize), at_rank(rank.ceil() as usize));
            below + (above - below) * rank.fract()
        };
        let [min, p50, p90, p95, p99, max] = [0.0, 50.0, 90.0, 95.0, 99.0, 100.0].map(percentile);
        Self { count, mean: sum / count as f64, min, p50, p90, p95, p99, max }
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

    #[test]
    fn the_order_of_the_values_does_not_matter() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 1..300 {
            let mut values: Vec<_> = (0..count).map(|rank| (rank * rank / 7) as f64).collect();
            let expected = Distribution::of_ranked(count, values.iter().sum(), |rank| values[rank]);
            random.shuffle(&mut values);
            assert_eq!(Distribution::of(values), Some(expected));
        }
    }
}
