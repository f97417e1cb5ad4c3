//! A running fit of GPU time to counted work: a Kalman filter on the cost of each count.

use super::{Forecast, Work};

const FEATURES: usize = 6;
type Vector = [f64; FEATURES];

/// The cost of each count relative to the others, before anything has been measured.
const PRIOR: Vector = [0.0, 4.0, 0.5, 0.5, 1.0, 32.0];
/// The cost of a submission, and how far off that may be.
const SUBMISSION_MS: [f64; 2] = [0.01, 0.05];
/// Relative standard deviations: of one measurement, of the drift of all costs together from frame
/// to frame, and of each cost's own drift.
const NOISE: f64 = 0.02;
const COMMON_DRIFT: f64 = 0.02;
const OWN_DRIFT: f64 = 0.02;

fn features(work: Work, submissions: u32) -> Vector {
    [submissions.into(), work.rays, work.samples, work.shaded, work.skips, work.longest]
}

fn dot(a: &Vector, b: &Vector) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Work {
    /// Its cost relative to other work, on no device in particular.
    pub fn cost(self) -> f64 {
        dot(&PRIOR, &features(self, 0))
    }
}

#[derive(Clone, Debug)]
pub(super) struct CostModel {
    costs: Vector,
    covariance: [Vector; FEATURES],
    /// The size that each cost was first thought to have.
    typical: Vector,
}

impl CostModel {
    /// The prior, scaled to one measurement.
    pub fn new(work: Work, submissions: u32, ms: f64) -> Self {
        let scale = ms / work.cost();
        let mut costs = PRIOR.map(|cost| cost * scale);
        let mut typical = costs;
        [costs[0], typical[0]] = SUBMISSION_MS;
        let mut model = Self { costs, covariance: [[0.0; FEATURES]; FEATURES], typical };
        model.doubt(1.0, 1.0);
        model.learn(work, submissions, ms);
        model
    }

    /// Allows for all costs having changed together, and each on its own, by these relative amounts.
    pub fn doubt(&mut self, common: f64, own: f64) {
        for (i, row) in self.covariance.iter_mut().enumerate() {
            row.iter_mut()
                .zip(self.costs)
                .for_each(|(cell, cost)| *cell += common * common * self.costs[i] * cost);
            // Capped, or a count that never varies would gather doubt without end.
            row[i] += (own * self.typical[i]).powi(2).min((4.0 * self.typical[i].powi(2) - row[i]).max(0.0));
        }
    }

    pub fn forecast(&self, work: Work) -> Forecast {
        let x = features(work, 1);
        let ms = dot(&self.costs, &x);
        let variance = dot(&self.covariance.map(|row| dot(&row, &x)), &x).max(0.0) + (NOISE * ms).powi(2);
        Forecast { ms, sigma_ms: variance.sqrt() }
    }

    pub fn learn(&mut self, work: Work, submissions: u32, ms: f64) {
        let x = features(work, submissions);
        let spread = self.covariance.map(|row| dot(&row, &x));
        let error = ms - dot(&self.costs, &x);
        let expected = dot(&spread, &x).max(0.0) + (NOISE * ms).powi(2);
        // A frame that another program disturbed must not bend the fit, so a great surprise counts for less.
        let variance = expected * (error.abs() / (3.0 * expected.sqrt())).max(1.0);
        for i in 0..FEATURES {
            self.costs[i] = (self.costs[i] + spread[i] * error / variance).max(0.01 * self.typical[i]);
            self.covariance[i]
                .iter_mut()
                .zip(spread)
                .for_each(|(cell, other)| *cell -= spread[i] * other / variance);
        }
        let left = (ms / dot(&self.costs, &x)).ln().abs().min(1.0);
        self.doubt(COMMON_DRIFT.max(left / 2.0), OWN_DRIFT);
    }
}
