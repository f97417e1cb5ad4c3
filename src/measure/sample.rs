//! Values that arrive one by one, in bounded memory.

use std::collections::BTreeMap;

use super::Distribution;

/// Up to this many are kept as they are.
const MAX_EXACT: usize = 10_000;
/// Values that agree in this many bits of their mantissa share a bin, which is at most 0.1% wide.
const BIN_BITS: u32 = 10;

/// Values from 0 up. Beyond [`MAX_EXACT`] of them, each counts as the mean of its bin.
#[derive(Default)]
pub(super) struct Sample {
    exact: Vec<f64>,
    /// The count and the mean of each bin, in the order of their values.
    bins: BTreeMap<u64, (usize, f64)>,
    extremes: Option<[f64; 2]>,
}

impl Sample {
    pub fn push(&mut self, value: f64) {
        let [min, max] = self.extremes.unwrap_or([value; 2]);
        self.extremes = Some([min.min(value), max.max(value)]);
        if self.exact.len() == MAX_EXACT {
            self.fold();
        }
        self.exact.push(value);
    }

    fn fold(&mut self) {
        for value in self.exact.drain(..) {
            let bin = value.abs().to_bits() >> (f64::MANTISSA_DIGITS - 1 - BIN_BITS);
            let (count, mean) = self.bins.entry(bin).or_default();
            *count += 1;
            *mean += (value - *mean) / *count as f64;
        }
    }

    pub fn distribution(mut self) -> Option<Distribution> {
        if self.bins.is_empty() {
            return Distribution::of(self.exact);
        }
        self.fold();
        let count = self.bins.values().map(|(count, _)| count).sum();
        let sum = self.bins.values().map(|&(count, mean)| count as f64 * mean).sum();
        let at_rank = |rank: usize| {
            let mut ranked = self.bins.values().flat_map(|&(count, mean)| std::iter::repeat_n(mean, count));
            ranked.nth(rank).expect("the rank is below the count")
        };
        let [min, max] = self.extremes?;
        Some(Distribution { min, max, ..Distribution::of_ranked(count, sum, at_rank) })
    }
}

impl Extend<f64> for Sample {
    fn extend<T: IntoIterator<Item = f64>>(&mut self, values: T) {
        values.into_iter().for_each(|value| self.push(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_of_many_values_are_within_a_thousandth_and_take_no_more_memory() {
        let mut random = fastrand::Rng::with_seed(1);
        let values: Vec<f64> = (0..200_000).map(|_| (3.0 * random.f64()).exp2()).collect();
        let mut sample = Sample::default();
        sample.extend(values.iter().copied());
        assert!(sample.exact.len() <= MAX_EXACT && sample.bins.len() <= 3 << BIN_BITS);
        let (found, exact) = (sample.distribution().unwrap(), Distribution::of(values).unwrap());
        assert_eq!((found.count, found.min, found.max), (exact.count, exact.min, exact.max));
        let [found, exact] =
            [found, exact].map(|spread| [spread.mean, spread.p50, spread.p90, spread.p95, spread.p99]);
        assert!(found.iter().zip(exact).all(|(found, exact)| (found / exact - 1.0).abs() < 1e-3));
    }
}
