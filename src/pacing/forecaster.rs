//! The time of the next frame, from the work of the last one and of a probe.

use super::cost_model::CostModel;
use super::{Drawn, Part, Setting, Work};

/// Relative standard deviations of an estimate of work: from a probe alone, from a probe that is
/// compared with the last frame's, and from the last frame when the view has moved a little.
const PROBE_ALONE: f64 = 0.05;
const PROBE_COMPARED: f64 = 0.015;
const LAST_FRAME: f64 = 0.06;
/// A probe is worth running on every moving frame if it takes less of the frame than this.
const CHEAP_PROBE: f64 = 0.06;

/// A time, with its standard deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// Milliseconds.
    pub ms: f64,
    /// Milliseconds.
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

#[derive(Clone, Copy, Debug)]
struct Estimate {
    setting: Setting,
    work: Work,
    error: f64,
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
    probe_ms: f64,
    frame_ms: f64,
}

impl Forecaster {
    /// Starts a frame.
    pub fn expect(&mut self, change: Change) {
        match change {
            Change::None => {}
            Change::Gradual => self.estimate.iter_mut().for_each(|estimate| estimate.error = LAST_FRAME),
            Change::Jump => {
                (self.estimate, self.probe_bias) = (None, None);
                self.model.iter_mut().for_each(|model| model.doubt(0.05, 0.1));
            }
        }
    }

    /// Whether a probe would tell anything new.
    pub fn could_use_probe(&self) -> bool {
        self.estimate.is_none_or(|estimate| estimate.error >= LAST_FRAME)
    }

    /// Whether a probe is needed, or costs so little that it is worth having for the forecast alone.
    pub fn wants_probe(&self) -> bool {
        self.estimate.is_none() || self.could_use_probe() && self.probe_ms < CHEAP_PROBE * self.frame_ms
    }

    /// The time of a share of the frame at a setting.
    pub fn forecast(&self, setting: Setting, share: f64) -> Option<Forecast> {
        let estimate = self.estimate?;
        let Forecast { ms, sigma_ms } =
            self.model.as_ref()?.forecast(estimate.work.rescaled(estimate.setting, setting) * share);
        let stretch = (setting.step_factor / estimate.setting.step_factor).ln().abs();
        Some(Forecast { ms, sigma_ms: sigma_ms.hypot(ms * (estimate.error + 0.05 * stretch)) })
    }

    /// Learns from a part of a frame.
    pub fn observe(&mut self, setting: Setting, part: Part, drawn: &Drawn, probe_share: Option<f64>) {
        let whole = drawn.probe + drawn.rest;
        let timed = match part {
            Part::Probe => drawn.probe,
            Part::Rest => drawn.rest,
            Part::All => whole,
        };
        if drawn.timing.is_valid() {
            match &mut self.model {
                Some(_) if self.trained && part == Part::Probe => {}
                Some(model) if self.trained => model.learn(timed, drawn.submissions, drawn.timing.ms),
                model => *model = Some(CostModel::new(timed, drawn.submissions, drawn.timing.ms)),
            }
            self.trained |= part != Part::Probe;
            *(if part == Part::Probe { &mut self.probe_ms } else { &mut self.frame_ms }) = drawn.timing.ms;
        }
        let suggested = probe_share.map(|share| drawn.probe * share.recip());
        self.estimate = Some(match (part, suggested) {
            (Part::Probe, Some(suggested)) => {
                let error = if self.probe_bias.is_some() { PROBE_COMPARED } else { PROBE_ALONE };
                Estimate { setting, work: suggested * self.probe_bias.unwrap_or(1.0), error }
            }
            _ => {
                let cost = |work: Work| self.model.as_ref().map(|model| model.forecast(work).ms);
                self.probe_bias =
                    cost(whole).zip(suggested.and_then(cost)).map(|(real, suggested)| real / suggested);
                Estimate { setting, work: whole, error: 0.0 }
            }
        });
    }
}
