//! Predictors: each forecasts the time of a frame's march.

use glam::UVec2;
use indexmap::IndexMap;

use super::{COUNTED, Change, Forecast, Forecaster, Parts, Setting, Work};
use crate::strategy::View;

/// Forecasts the frames of one strategy in one viewport.
pub trait Predictor: Send {
    /// Starts a frame. `step` is the distance between samples at full quality, in smallest voxel spacings.
    fn prepare(&mut self, _view: &View, _step: f64, _change: Change) {}

    /// The time of the whole march at a setting, if it can tell.
    fn forecast(&self, setting: Setting) -> Option<Forecast>;

    /// Hears what the march took. It never hears an invalid time.
    fn learn(&mut self, setting: Setting, work: Work, ms: f64);

    /// Where it expects this frame's rays to end, if it works that out.
    fn ray_depths(&self) -> Option<RayDepths> {
        None
    }
}

/// Per ray of a coarse picture, the distance in world units at which it ends; 0 where it meets nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct RayDepths {
    /// Width and height. The picture covers the whole viewport.
    pub size: UVec2,
    /// Top row first.
    pub depths: Vec<f32>,
}

/// The last frame's time, scaled by the number of samples.
#[derive(Default)]
pub(super) struct LastFrame {
    full_quality_ms: Option<f64>,
}

impl Predictor for LastFrame {
    fn forecast(&self, setting: Setting) -> Option<Forecast> {
        self.full_quality_ms.map(|ms| Forecast { ms: ms / setting.coarseness(), sigma_ms: 0.0 })
    }

    fn learn(&mut self, setting: Setting, _work: Work, ms: f64) {
        self.full_quality_ms = Some(ms * setting.coarseness());
    }
}

/// All that forecast the same frames.
#[derive(Default)]
pub struct Predictors {
    /// The host's own, which always runs: its forecast also bounds submissions.
    pub counted: Forecaster,
    /// The others, by name.
    pub others: IndexMap<String, Box<dyn Predictor>>,
}

impl Predictors {
    /// Keeps or makes the predictors of some names, and drops the rest.
    pub fn keep(&mut self, names: &[&str], parts: &Parts) {
        self.others.retain(|name, _| names.contains(&name.as_str()));
        for (name, new) in parts.predictors.iter().filter(|(name, _)| names.contains(&name.as_str())) {
            self.others.entry(name.clone()).or_insert_with(new);
        }
    }

    /// One predictor's forecast of a share of the frame.
    pub(super) fn forecast(&self, name: &str, setting: Setting, share: f64) -> Option<Forecast> {
        match self.others.get(name) {
            Some(other) => other
                .forecast(setting)
                .map(|whole| Forecast { ms: whole.ms * share, sigma_ms: whole.sigma_ms * share }),
            None => self.counted.forecast(setting, share).filter(|_| name == COUNTED),
        }
        .filter(|forecast| forecast.ms.is_finite())
    }
}
