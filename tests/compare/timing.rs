//! Intervals and verdicts, on times that are made up.

use voxbench::measure::compare::{Interval, Speed, Timing};

#[test]
fn the_interval_has_the_ranks_of_the_sign_test() {
    // scipy.stats.quantile_test(range(1, n + 1)).confidence_interval(0.95)
    for (count, low, high) in [(6, 1, 6), (9, 2, 8), (12, 3, 10), (100, 40, 61), (1000, 469, 532)] {
        let interval = Interval::of((1..=count).rev().map(f64::from).collect());
        assert_eq!(
            interval,
            Some(Interval { median: f64::from(count + 1) / 2.0, low: low.into(), high: high.into() })
        );
    }
    assert_eq!(Interval::of(vec![1.0; 5]), None);
}

/// How often each verdict comes in 1000 tries, with B so many times as slow, on a machine that drifts and stalls.
fn verdicts(slowdown: f64, offset_of_copy: f64) -> [usize; 3] {
    let mut random = fastrand::Rng::with_seed(5);
    let mut verdict = || {
        let drift: Vec<_> = (0..12).map(|_| 1.0 + 3.0 * random.f64()).collect();
        let mut noise = || if random.u8(..50) == 0 { 5.0 } else { 1.0 + 0.05 * random.f64() };
        let times = [1.0, slowdown, offset_of_copy]
            .map(|ms| drift.iter().map(|drift| ms * drift * noise()).collect());
        Timing::of(times).unwrap().verdict
    };
    let all: Vec<_> = (0..1000).map(|_| verdict()).collect();
    [Speed::FirstFaster, Speed::SecondFaster, Speed::Indistinct]
        .map(|kind| all.iter().filter(|&&found| found == kind).count())
}

#[test]
fn equal_sides_are_seldom_told_apart_and_a_fifth_nearly_always_is() {
    assert!(verdicts(1.0, 1.0)[2] >= 990);
    assert!(verdicts(1.2, 1.0)[0] >= 980);
    assert!(verdicts(1.0 / 1.2, 1.0)[1] >= 980);
}

#[test]
fn a_difference_that_a_copy_of_a_shows_too_is_not_measurable() {
    assert_eq!(verdicts(1.2, 1.25), [0, 0, 1000]);
    assert_eq!(verdicts(1.2, 0.8), [0, 0, 1000]);
}
