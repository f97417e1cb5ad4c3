//! How times are spread, in a size that does not grow with the run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::figure::Figure;
use super::scale::Scale;
use super::xy_plot::{Axis, Dot, Dots, Look, xy_plot};

/// The factor between a bin's ends.
const BIN_WIDTH: f64 = 1.01;

/// For each bin, its highest value and how many it has.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Histogram(BTreeMap<i32, (f64, u64)>);

impl Histogram {
    pub fn add(&mut self, value: f64) {
        let (highest, count) = self.0.entry(value.log(BIN_WIDTH).floor() as i32).or_default();
        (*highest, *count) = (highest.max(value), *count + 1);
    }

    /// Values, each with the exact percentage that is no higher.
    fn cumulative(&self) -> impl Iterator<Item = (f64, f64)> {
        let total: u64 = self.0.values().map(|(_, count)| count).sum();
        self.0.values().scan(0, move |below, (highest, count)| {
            *below += count;
            Some((*highest, 100.0 * *below as f64 / total as f64))
        })
    }
}

/// The share of frames that took up to each GPU time.
pub fn distribution_plot<'a>(histograms: impl Iterator<Item = (String, &'a Histogram)>) -> Figure {
    let stairs = histograms.map(|(label, histogram)| {
        let corners = histogram
            .cumulative()
            .scan(0.0, |before, (ms, share)| Some([(ms, std::mem::replace(before, share)), (ms, share)]));
        let dots = corners.flatten().map(|at| Dot { at, ..Dot::default() });
        Dots { label, dots: dots.collect(), look: Look::Line }
    });
    let stairs: Vec<Dots> = stairs.collect();
    let times = Scale::fitting(stairs.iter().flat_map(|set| &set.dots).map(|dot| dot.at.0), 10.0);
    xy_plot(
        Axis { label: "GPU time (ms)".into(), column: "gpu_ms", scale: times },
        Axis { label: "frames at most this slow (%)".into(), column: "percent", scale: Scale::up_to(102.0) },
        &stairs,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_lies_on_the_exact_distribution_and_there_are_few() {
        let mut random = fastrand::Rng::with_seed(5);
        let values: Vec<f64> = (0..20_000).map(|_| 20.0 * random.f64()).chain([0.0]).collect();
        let mut histogram = Histogram::default();
        values.iter().for_each(|&value| histogram.add(value));
        assert!(histogram.0.len() < 1000);
        for (at, percent) in histogram.cumulative().step_by(7) {
            let count = values.iter().filter(|&&value| value <= at).count();
            assert_eq!(percent, 100.0 * count as f64 / values.len() as f64);
        }
    }
}
