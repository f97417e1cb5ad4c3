//! Interleaved timing, with a second copy of the first side as the measure of noise.

use serde::Serialize;

use super::interval::{MAX_REPEATS, MIN_REPEATS};
use super::{Contender, Interval, Poses};
use crate::{Error, Result};

/// Rounds that are not counted, on each pose.
const WARM_UP: usize = 2;

/// What the times of two sides show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Speed {
    /// The whole interval of B over A lies above the noise floor.
    #[serde(rename = "A is faster")]
    FirstFaster,
    /// It lies below.
    #[serde(rename = "B is faster")]
    SecondFaster,
    /// It reaches into the noise.
    #[serde(rename = "no measurable difference")]
    Indistinct,
}

/// The GPU times of two sides. Each repeat gives one time per side: the mean over the poses.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Timing {
    /// A's time for a frame.
    pub a_ms: Interval,
    /// B's.
    pub b_ms: Interval,
    /// B's time over A's, repeat by repeat.
    pub ratio: Interval,
    /// The same for a copy of A on another device of the same adapter.
    pub a_against_a: Interval,
    /// How far that interval reaches from 1, as a share.
    pub noise_floor: f64,
    /// What follows from them.
    pub verdict: Speed,
    /// The times of A, B and the copy of A, repeat by repeat.
    pub samples_ms: [Vec<f64>; 3],
}

impl Timing {
    /// Times two sides and a copy of the first, in turn.
    pub fn measure(a: &mut Contender, b: &mut Contender, poses: &Poses, repeats: usize) -> Result<Self> {
        Self::check_repeats(repeats)?;
        let mut copy = a.twin()?;
        Ok(Self::of(interleave([a, b, &mut copy], poses, repeats)?).expect("the repeats were checked"))
    }

    /// Refuses a number of repeats that gives no interval.
    pub fn check_repeats(repeats: usize) -> Result<()> {
        let limits =
            || Error::input(format!("a confidence interval takes {MIN_REPEATS} to {MAX_REPEATS} repeats"));
        (MIN_REPEATS..=MAX_REPEATS).contains(&repeats).then_some(()).ok_or_else(limits)
    }

    /// Judges the times of A, B and a copy of A, if there are enough.
    pub fn of(samples_ms: [Vec<f64>; 3]) -> Option<Self> {
        let [a, b, copy] = &samples_ms;
        let (ratio, a_against_a) = (ratios(b, a)?, ratios(copy, a)?);
        let noise = a_against_a.high.max(a_against_a.low.recip());
        let verdict = match ratio {
            Interval { low, .. } if low > noise => Speed::FirstFaster,
            Interval { high, .. } if high < noise.recip() => Speed::SecondFaster,
            _ => Speed::Indistinct,
        };
        let (a_ms, b_ms) = (Interval::of(a.clone())?, Interval::of(b.clone())?);
        Some(Self { a_ms, b_ms, ratio, a_against_a, noise_floor: noise - 1.0, verdict, samples_ms })
    }
}

/// One side's times over another's, pair by pair.
pub(super) fn ratios(times: &[f64], others: &[f64]) -> Option<Interval> {
    Interval::of(times.iter().zip(others).map(|(&time, &other)| ratio(time, other)).collect())
}

/// A quotient in which nothing is as much as nothing.
pub(super) fn ratio(amount: f64, other: f64) -> f64 {
    if amount == other { 1.0 } else { amount / other }
}

/// Each side's `gpu_ms` per repeat, as the mean over the poses. On every pose the sides take turns, in an order
/// that rotates and then reverses, so that drift and the wake of another side fall on all alike.
pub fn interleave<const N: usize>(
    sides: [&mut Contender; N],
    poses: &Poses,
    repeats: usize,
) -> Result<[Vec<f64>; N]> {
    let mut times = [(); N].map(|()| vec![0.0; repeats]);
    for frame in poses.frames() {
        (0..N).try_for_each(|side| sides[side].settle(frame).map(drop))?;
        for round in 0..WARM_UP + repeats {
            for turn in 0..N {
                let side = (round + if (round / N).is_multiple_of(2) { turn } else { N - 1 - turn }) % N;
                let ms = sides[side].redraw()?.gpu_ms;
                if let Some(repeat) = round.checked_sub(WARM_UP) {
                    times[side][repeat] += ms / poses.frames().len() as f64;
                }
            }
        }
    }
    Ok(times)
}
