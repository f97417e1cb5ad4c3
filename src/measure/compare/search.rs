//! Finds where a noisy, stepped, roughly rising function of a positive value crosses 0.

use std::ops::RangeInclusive;

use crate::Result;

const MAX_TRIALS: usize = 16;

/// Doubles or halves `start` until the sign of `excess` changes, then narrows in on the crossing. Values are
/// `rounded` before they are tried, and `excess` gives None for one that cannot be used. Returns every trial.
pub fn search(
    start: f64,
    range: RangeInclusive<f64>,
    tolerance: f64,
    rounded: impl Fn(f64) -> f64,
    mut excess: impl FnMut(f64) -> Result<Option<f64>>,
) -> Result<Vec<(f64, f64)>> {
    let (mut trials, mut below, mut above) = (Vec::<(f64, f64)>::new(), None, None);
    let mut value = start;
    while trials.len() < MAX_TRIALS && trials.iter().all(|&(tried, _)| tried != value) {
        let Some(found) = excess(value)? else { break };
        trials.push((value, found));
        *(if found < 0.0 { &mut below } else { &mut above }) = Some((value, found));
        let next = match (below, above) {
            _ if found.abs() <= tolerance => break,
            (Some((low, short)), Some((high, over))) => {
                // Keeping away from the ends bounds the trials that a step in the function can cost.
                let share = if (over - short).is_finite() { short / (short - over) } else { 0.5 };
                low * (high / low).powf(share.clamp(0.25, 0.75))
            }
            (Some(_), None) => (value * 2.0).min(range.end().max(value)),
            _ => (value / 2.0).max(range.start().min(value)),
        };
        value = rounded(next);
    }
    Ok(trials)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_trial(excess: impl Fn(f64) -> Option<f64>, rounded: fn(f64) -> f64) -> (f64, f64) {
        *search(64.0, 1.0..=4096.0, 0.01, rounded, |value| Ok(excess(value))).unwrap().last().unwrap()
    }

    #[test]
    fn it_finds_the_crossing_of_any_power_law_in_range() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let (root, power) = ((12.0 * random.f64()).exp2(), 0.5 + 2.5 * random.f64());
            let (value, _) = last_trial(|value| Some(power * (value / root).ln()), |value| value);
            assert!(power * (value / root).ln().abs() <= 0.01, "{value} for {root}");
        }
    }

    #[test]
    fn it_ends_at_a_step_at_the_range_and_at_a_refusal() {
        let (value, _) =
            last_trial(|value| Some(if value < 100.0 { f64::NEG_INFINITY } else { 1.0 }), f64::round);
        assert!([99.0, 100.0].contains(&value), "{value}");
        assert_eq!(last_trial(|_| Some(-1.0), f64::round).0, 4096.0);
        assert_eq!(last_trial(|value| (value > 10.0).then_some(1.0), f64::round).0, 16.0);
    }
}
