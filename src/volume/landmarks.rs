//! Values that characterise a volume, for transfer functions that nobody has stated.

/// Physical values read off a volume's histogram.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landmarks {
    /// The lowest value.
    pub low: f64,
    /// The highest value of the background, by Otsu's method.
    pub threshold: f64,
    /// A value between background and matter.
    pub surface: f64,
    /// The highest value but for outliers.
    pub high: f64,
    /// The highest value.
    pub top: f64,
}

impl Landmarks {
    /// The landmarks of a sorted sample of finite values.
    pub fn of(sorted: &[f64]) -> Self {
        let (low, top) = (sorted.first().copied().unwrap_or(0.0), sorted.last().copied().unwrap_or(0.0));
        if low == top {
            // A constant volume is all matter, unless it is all zeros.
            let (below, top) = if low == 0.0 { (0.0, 1.0) } else { (low - low.abs(), top) };
            return Self { low: below, threshold: below, surface: below.midpoint(top), high: top, top };
        }
        let above_low = &sorted[sorted.partition_point(|&value| value <= low)..];
        let high = above_low[above_low.len() * 999 / 1000];
        let share = |value: f64| (value.min(high) - low) / (high - low);
        let total: f64 = sorted.iter().copied().map(share).sum();
        let (mut sum, mut best) = (0.0, (0.0, [low, high]));
        for (index, pair) in sorted.windows(2).enumerate() {
            sum += share(pair[0]);
            let (under, over) = ((index + 1) as f64, (sorted.len() - index - 1) as f64);
            let parting = under * over * (sum / under - (total - sum) / over).powi(2);
            if pair[0] < pair[1] && pair[0] < high && parting > best.0 {
                best = (parting, [pair[0], pair[1]]);
            }
        }
        let [threshold, next] = best.1;
        Self { low, threshold, surface: threshold.midpoint(next), high, top }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_parts_two_groups_and_ignores_an_outlier() {
        let background = (0..5000).map(|n| f64::from(n) / 500.0);
        let matter = (0..5000).map(|n| 100.0 + f64::from(n) / 500.0);
        let found = Landmarks::of(&background.chain(matter).chain([1e20]).collect::<Vec<_>>());
        assert_eq!((found.low, found.threshold, found.surface, found.top), (0.0, 9.998, 54.999, 1e20));
        assert!((109.9..110.0).contains(&found.high), "{found:?}");
    }
}
