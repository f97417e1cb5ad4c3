//! A value over the frames, thinned to a size that does not grow with the run.

use serde::{Deserialize, Serialize};

/// About one for every two pixels of a plot.
const MAX_BUCKETS: u64 = 400;

/// A frame and its value.
pub type Point = (f64, f64);

/// How many frames of a run share a place in a plot.
pub fn frames_per_bucket(frames: u32) -> u64 {
    u64::from(frames).div_ceil(MAX_BUCKETS).max(1)
}

/// Keeps the lowest and the highest value of each bucket of frames.
#[derive(Clone, Serialize, Deserialize)]
pub struct Curve {
    frames_per_bucket: u64,
    buckets: Vec<Bucket>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Bucket {
    index: u64,
    lowest: Point,
    highest: Point,
}

impl Curve {
    pub fn new(frames: u32) -> Self {
        Self { frames_per_bucket: frames_per_bucket(frames), buckets: Vec::new() }
    }

    /// Frames must come in order.
    pub fn add(&mut self, frame: u64, value: Option<f64>) {
        let Some(value) = value.filter(|value| value.is_finite()) else { return };
        let (index, point) = (frame / self.frames_per_bucket, (frame as f64, value));
        match self.buckets.last_mut().filter(|bucket| bucket.index == index) {
            Some(bucket) if value < bucket.lowest.1 => bucket.lowest = point,
            Some(bucket) if value >= bucket.highest.1 => bucket.highest = point,
            Some(_) => {}
            None => self.buckets.push(Bucket { index, lowest: point, highest: point }),
        }
    }

    /// The points in order, in one list for each stretch without a gap.
    pub fn stretches(&self) -> Vec<Vec<Point>> {
        let stretch = |buckets: &[Bucket]| {
            let mut points: Vec<Point> =
                buckets.iter().flat_map(|bucket| [bucket.lowest, bucket.highest]).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            points.dedup();
            points
        };
        self.buckets.chunk_by(|a, b| a.index + 1 == b.index).map(stretch).collect()
    }

    /// The values that were kept.
    pub fn values(&self) -> Vec<f64> {
        self.stretches().into_iter().flatten().map(|(_, value)| value).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_extremes_and_its_gaps_in_few_points() {
        let mut curve = Curve::new(100_000);
        for frame in (0..40_000).chain(50_000..100_000) {
            let value = match frame {
                777 => 90.0,
                60_001 => 0.5,
                _ => 2.0 + (frame % 7) as f64,
            };
            curve.add(frame, Some(value));
        }
        let stretches = curve.stretches();
        assert_eq!(stretches.len(), 2);
        assert!(stretches[0].contains(&(777.0, 90.0)) && stretches[1].contains(&(60_001.0, 0.5)));
        assert!(curve.values().len() as u64 <= 2 * MAX_BUCKETS);
    }
}
