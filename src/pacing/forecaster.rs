//! The time of the next frame, from the work of the last one and of a probe.

use super::cost_model::CostModel;
use super::{Drawn, Part, Setting, Work};

/// A probe is worth running on every moving frame if it takes less of the frame than this.
const CHEAP_PROBE: f64 = 0.06;
/// A probe that was off by more than this factor has missed what matters, as it can with a small object.
/// Correcting the next one by that would multiply whatever it happens to hit.
const MAX_PROBE_BIAS: f64 = 2.0;
/// The weight of each frame in the running check of forecasts against their standard deviations.
const CALIBRATION_RATE: f64 = 0.1;

/// A time, with its standard deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// Milliseconds.
    pub ms: f64,
    /// Milliseconds; 0 from a predictor that gives none.
    pub sigma_ms: f64,
}

/// How a frame differs from the last one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Not at all.
    None,
    /// A little: the last frame is still a guide.
    Gradual,
    /// So much that the last frame says nothing about its work.
    Jump,
}

/// Where an estimate of work comes from, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    SameView,
    /// A probe, corrected by how the last frame compared with its own probe.
    ComparedProbe,
    LoneProbe,
    /// The last frame, after a probe that is no guide to this picture.
    IgnoredProbe,
    NearbyView,
    OtherView,
}

impl Basis {
    /// The relative standard deviation of such an estimate.
    fn error(self) -> f64 {
        [0.0, 0.015, 0.05, 0.06, 0.06, 0.5][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
struct Estimate {
    setting: Setting,
    work: Work,
    basis: Basis,
}

/// Forecasts the frames of one strategy in one viewport.
#[derive(Clone, Debug, Default)]
pub struct Forecaster {
    model: Option<CostModel>,
    /// Whether the model has seen a whole frame. A probe alone leaves a large GPU mostly idle.
    trained: bool,
    estimate: Option<Estimate>,
    /// The last frame's work over what its probe tiles suggested.
    probe_bias: Option<f64>,
    /// The mean square of recent errors, in their standard deviations.
    surprise: Option<f64>,
    probe_ms: f64,
    frame_ms: f64,
}

impl Forecaster {
    /// Starts a frame.
    pub fn expect(&mut self, change: Change) {
        let at_best = match change {
            Change::None => Basis::SameView,
            Change::Gradual => Basis::NearbyView,
            Change::Jump => {
                self.probe_bias = None;
                self.model.iter_mut().for_each(|model| model.doubt(0.05, 0.1));
                Basis::OtherView
            }
        };
        self.estimate.iter_mut().for_each(|estimate| estimate.basis = estimate.basis.max(at_best));
    }

    fn basis(&self) -> Basis {
        self.estimate.map_or(Basis::OtherView, |estimate| estimate.basis)
    }

    /// Whether nothing is known of this view's work.
    pub fn is_blind(&self) -> bool {
        self.basis() == Basis::OtherView
    }

    /// Whether a probe would tell anything new.
    pub fn could_use_probe(&self) -> bool {
        self.basis() >= Basis::NearbyView
    }

    /// Whether a probe is needed, or costs so little that it is worth having for the forecast alone.
    pub fn wants_probe(&self) -> bool {
        self.is_blind() || self.could_use_probe() && self.probe_ms < CHEAP_PROBE * self.frame_ms
    }

    /// The time of a share of the frame at a setting.
    pub fn forecast(&self, setting: Setting, share: f64) -> Option<Forecast> {
        let forecast = self.uncalibrated(setting, share)?;
        // Calm frames may narrow the band, but they say nothing about a jump.
        let least = if self.probe_bias.is_some() { 0.25 } else { 1.0 };
        Some(Forecast {
            sigma_ms: forecast.sigma_ms * self.surprise.map_or(1.0, f64::sqrt).max(least),
            ..forecast
        })
    }

    fn uncalibrated(&self, setting: Setting, share: f64) -> Option<Forecast> {
        let estimate = self.estimate?;
        let Forecast { ms, sigma_ms } =
            self.model.as_ref()?.forecast(estimate.work.rescaled(estimate.setting, setting) * share);
        let stretch = (setting.coarseness() / estimate.setting.coarseness()).ln().abs();
        Some(Forecast { ms, sigma_ms: sigma_ms.hypot(ms * (estimate.basis.error() + 0.05 * stretch)) })
    }

    /// Learns from a part of a frame.
    pub fn observe(&mut self, setting: Setting, part: Part, drawn: &Drawn, probe_share: Option<f64>) {
        let whole = drawn.probe + drawn.rest;
        if drawn.timing.is_valid() {
            self.learn(setting, part, drawn, if part == Part::Rest { drawn.rest } else { whole });
        }
        let suggested = probe_share.map(|share| drawn.probe * share.recip());
        let (work, basis) = match (suggested.filter(|_| part == Part::Probe), self.probe_bias) {
            (Some(suggested), Some(bias)) if bias.max(bias.recip()) <= MAX_PROBE_BIAS => {
                (suggested * bias, Basis::ComparedProbe)
            }
            (Some(suggested), Some(_)) => {
                let last = self.estimate.map(|last| last.work.rescaled(last.setting, setting));
                (last.unwrap_or(suggested), Basis::IgnoredProbe)
            }
            (Some(suggested), None) => (suggested, Basis::LoneProbe),
            (None, _) => {
                let cost = |work: Work| self.model.as_ref().map(|model| model.forecast(work).ms);
                self.probe_bias =
                    cost(whole).zip(suggested.and_then(cost)).map(|(real, suggested)| real / suggested);
                (whole, Basis::SameView)
            }
        };
        self.estimate = Some(Estimate { setting, work, basis });
    }

    fn learn(&mut self, setting: Setting, part: Part, drawn: &Drawn, timed: Work) {
        let ms = drawn.timing.ms;
        let expected = self.uncalibrated(setting, timed.rays / (drawn.probe + drawn.rest).rays);
        if let Some(expected) = expected.filter(|_| self.trained && part != Part::Probe) {
            let surprise = self.surprise.get_or_insert(1.0);
            *surprise +=
                CALIBRATION_RATE * (((ms - expected.ms) / expected.sigma_ms).powi(2).min(25.0) - *surprise);
        }
        match &mut self.model {
            Some(_) if self.trained && part == Part::Probe => {}
            Some(model) if self.trained => model.learn(timed, drawn.submissions, ms),
            model => *model = Some(CostModel::new(timed, drawn.submissions, ms)),
        }
        self.trained |= part != Part::Probe;
        *(if part == Part::Probe { &mut self.probe_ms } else { &mut self.frame_ms }) = ms;
    }
}
