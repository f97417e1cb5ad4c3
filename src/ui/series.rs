//! Samples by frame, of which any stretch can be outlined in a time that hardly depends on its length.

use std::collections::VecDeque;
use std::collections::vec_deque::Iter;
use std::ops::RangeInclusive;

/// The most samples in a series.
pub const MAX_FRAMES: usize = 100_000;
/// A series is drawn as the extremes of this many stretches, however long it is.
const MAX_STRETCHES: usize = 200;
/// The extremes of each run of so many samples are kept apart as well.
const BLOCK: usize = 64;
const MOST_SAMPLED: usize = 1000;

pub trait Sample: Clone {
    /// The number whose peaks an outline keeps.
    fn height(&self) -> f64;
}

/// Oldest first.
pub struct Series<T> {
    samples: VecDeque<(f64, T)>,
    extremes: VecDeque<(f64, T)>,
    /// How many of the newest samples belong to no block yet.
    loose: usize,
}

impl<T> Default for Series<T> {
    fn default() -> Self {
        Self { samples: VecDeque::new(), extremes: VecDeque::new(), loose: 0 }
    }
}

fn within<'a, T>(samples: &'a VecDeque<(f64, T)>, frames: &RangeInclusive<f64>) -> Iter<'a, (f64, T)> {
    let first = samples.partition_point(|(frame, _)| frame < frames.start());
    samples.range(first..samples.partition_point(|(frame, _)| frame <= frames.end()).max(first))
}

/// The lowest and the highest, in their order.
fn extremes<'a, T: Sample + 'a>(
    samples: impl Iterator<Item = &'a (f64, T)> + Clone,
) -> impl Iterator<Item = (f64, T)> {
    let by_height = |a: &&(f64, T), b: &&(f64, T)| a.1.height().total_cmp(&b.1.height());
    let mut both = [samples.clone().min_by(by_height), samples.max_by(by_height)];
    both.sort_by_key(|sample| sample.map(|(frame, _)| *frame as u64));
    both.into_iter().flatten().cloned()
}

impl<T: Sample> Series<T> {
    pub fn push(&mut self, frame: u64, sample: T) {
        self.samples.drain(..self.samples.len().saturating_sub(MAX_FRAMES - 1));
        self.samples.push_back((frame as f64, sample));
        self.loose = (self.loose + 1) % BLOCK;
        if self.loose == 0 {
            self.extremes.extend(extremes(self.samples.range(self.samples.len() - BLOCK..)));
            self.extremes.drain(..self.extremes.partition_point(|(frame, _)| *frame < self.samples[0].0));
        }
    }

    /// The last sample at or before a frame.
    pub fn at(&self, frame: f64) -> Option<&T> {
        within(&self.samples, &(0.0..=frame)).next_back().map(|(_, sample)| sample)
    }

    pub fn all(&self) -> Iter<'_, (f64, T)> {
        self.samples.iter()
    }

    pub fn within(&self, frames: &RangeInclusive<f64>) -> Iter<'_, (f64, T)> {
        within(&self.samples, frames)
    }

    /// The samples in some frames. Of many, an even choice.
    pub fn sample(&self, frames: &RangeInclusive<f64>) -> impl Iterator<Item = &T> {
        let all = self.within(frames);
        all.clone().step_by(all.len().div_ceil(MOST_SAMPLED).max(1)).map(|(_, sample)| sample)
    }

    /// The samples in some frames and one to each side. Of many, those that keep the peaks.
    pub fn outline(&self, frames: &RangeInclusive<f64>) -> Vec<(f64, T)> {
        let all = self.within(frames);
        let mut candidates: Vec<_> = match all.len() {
            count if count > MAX_STRETCHES * BLOCK => {
                // The blocks at the ends are cut or unfinished, so their samples count one by one.
                let ends = all.clone().take(BLOCK).chain(all.clone().skip(count - BLOCK));
                within(&self.extremes, frames).chain(ends).collect()
            }
            _ => all.collect(),
        };
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let stretches = candidates.chunks(candidates.len().div_ceil(MAX_STRETCHES).max(1));
        let before = within(&self.samples, &(0.0..=*frames.start())).next_back().cloned();
        let last = self.within(frames).next_back().cloned();
        let after = within(&self.samples, &(*frames.end()..=f64::MAX)).next().cloned();
        let inside = stretches.flat_map(|stretch| extremes(stretch.iter().copied()));
        let mut outline: Vec<_> = before.into_iter().chain(inside).chain(last).chain(after).collect();
        outline.dedup_by_key(|(frame, _)| *frame);
        outline
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Sample for f64 {
        fn height(&self) -> f64 {
            *self
        }
    }

    #[test]
    fn a_long_series_is_bounded_and_any_outline_keeps_the_highest_and_lowest_sample() {
        let (mut series, mut random) = (Series::default(), fastrand::Rng::with_seed(3));
        (0..150_000).for_each(|frame| series.push(frame, random.f64()));
        assert_eq!(series.samples.len(), MAX_FRAMES);
        for length in [1, 50, 900, 13_000, 40_000, 200_000].repeat(5) {
            let start = f64::from(random.u32(50_000..150_000));
            let frames = start..=start + f64::from(length);
            let outline = series.outline(&frames);
            assert!(outline.len() <= 2 * MAX_STRETCHES + 3 && outline.is_sorted_by(|a, b| a.0 < b.0));
            assert!(extremes(series.within(&frames)).all(|extreme| outline.contains(&extreme)), "{frames:?}");
        }
    }
}
