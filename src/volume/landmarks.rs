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
    /// Whether the values are label numbers, of which only the lowest is background.
    pub labels: bool,
}

impl Landmarks {
    /// The landmarks of a sorted sample of finite values.
    pub fn of(sorted: &[f64]) -> Self {
        let (low, top) = (sorted.first().copied().unwrap_or(0.0), sorted.last().copied().unwrap_or(0.0));
        if low == top {
            // A constant volume is all matter, unless it is all zeros.
            let (below, top) = if low == 0.0 { (0.0, 1.0) } else { (low - low.abs(), top) };
            return Self {
                low: below,
                threshold: below,
                surface: below.midpoint(top),
                high: top,
                top,
                labels: false,
            };
        }
        let sorted = without_padding(sorted);
        let floor = sorted[0];
        let above_floor = above(sorted, floor);
        let high = above_floor[above_floor.len() * 999 / 1000];
        let share = |value: f64| (value.min(high) - floor) / (high - floor);
        let total: f64 = sorted.iter().copied().map(share).sum();
        let (mut sum, mut best) = (0.0, (0.0, [floor, high]));
        for (index, pair) in sorted.windows(2).enumerate() {
            sum += share(pair[0]);
            let (under, over) = ((index + 1) as f64, (sorted.len() - index - 1) as f64);
            let parting = under * over * (sum / under - (total - sum) / over).powi(2);
            if pair[0] < pair[1] && pair[0] < high && parting > best.0 {
                best = (parting, [pair[0], pair[1]]);
            }
        }
        let [threshold, next] = best.1;
        Self { low, threshold, surface: threshold.midpoint(next), high, top, labels: false }
    }
}

fn above(sorted: &[f64], floor: f64) -> &[f64] {
    &sorted[sorted.partition_point(|&value| value <= floor)..]
}

/// Leaves out low outliers, and a lowest value that is no background: one that is too rare, like the
/// corners around a scanner's cylinder (21%), or one that lies far below the rest, like -9999.
fn without_padding(sorted: &[f64]) -> &[f64] {
    let floor = sorted[sorted.len() / 1000];
    let rest = above(sorted, floor);
    let Some(&next) = rest.first() else { return sorted };
    let spread = rest[rest.len() * 999 / 1000] - next;
    let is_rare = 3 * rest.len() > 2 * sorted.len();
    let is_remote = floor < 0.0 && next - floor > 10.0 * spread;
    if spread > 0.0 && (is_rare || is_remote) { rest } else { sorted }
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

    #[test]
    fn padding_is_not_taken_for_the_background() {
        let group = |start: f64, count: u32| (0..count).map(move |n| start + f64::from(n % 10));
        for (padding, count) in [(-3024.0, 2100), (-32768.0, 20_000)] {
            let mut values: Vec<f64> = group(-1000.0, 6000).chain(group(40.0, 1900)).collect();
            values.extend(vec![padding; count]);
            values.sort_by(f64::total_cmp);
            let found = Landmarks::of(&values);
            assert_eq!((found.low, found.threshold), (padding, -991.0));
        }
    }
}
