//! One frame under a controller: probe, choose, forecast, draw, learn.

use super::{COUNTED, Controller, Forecast, Forecaster, Predictors, Setting, Timing, Trade, Work};
use crate::Result;

/// A part of a frame's tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// About one tile in 32, spread over the picture.
    Probe,
    /// The others, after a probe at the same setting, whose tiles stay in the picture.
    Rest,
    /// All of them.
    All,
}

/// What drawing a part took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drawn {
    /// The work of the probe tiles.
    pub probe: Work,
    /// The work of the others, if they were drawn.
    pub rest: Work,
    /// The time of this part.
    pub timing: Timing,
    /// How many submissions it was split into.
    pub submissions: u32,
}

/// What draws: the GPU, or a simulation of one.
pub trait Rig {
    /// The share of the rays that are in probe tiles, unless the picture is too small for a probe.
    fn probe_share(&mut self, setting: Setting) -> Option<f64>;

    /// Whether a probe's tiles stay in the picture.
    fn keeps_probe(&self) -> bool {
        true
    }

    /// Draws a part of the frame, which is expected to take some time if that is known.
    fn draw(&mut self, setting: Setting, part: Part, expected_ms: Option<f64>) -> Result<Drawn>;
}

/// What a frame is steered towards, and by what.
#[derive(Clone, Copy, Debug)]
pub struct Goal<'a> {
    /// The GPU time to hold.
    pub target_ms: f64,
    /// What may change.
    pub trade: Trade,
    /// The predictor that steers. While it cannot tell, [`COUNTED`] stands in.
    pub predictor: &'a str,
    /// Predictors whose forecasts are only recorded.
    pub watched: &'a [String],
}

/// A finished frame.
#[derive(Clone, Debug)]
pub struct Paced {
    /// Its quality.
    pub setting: Setting,
    /// Its whole GPU time as forecast before anything but probes was drawn.
    pub forecast: Option<Forecast>,
    /// The same by each watched predictor that could tell.
    pub watched: Vec<(String, f64)>,
    /// Its whole GPU time.
    pub timing: Timing,
    /// What probes added to that: their time, less that of tiles which stayed in the picture.
    pub probe_ms: f64,
    /// Its last pass.
    pub drawn: Drawn,
    /// Whether it missed its target at the coarsest setting.
    pub unreachable: bool,
}

/// What submissions can be sized by.
fn expected_ms(counted: &Forecaster, setting: Setting, share: f64) -> Option<f64> {
    counted.forecast(setting, share).filter(|_| !counted.is_blind()).map(|forecast| forecast.ms)
}

/// A frame that has not been drawn yet, as a controller sees it.
pub struct Steering<'a> {
    rig: &'a mut dyn Rig,
    predictors: &'a mut Predictors,
    goal: Goal<'a>,
    spent: Timing,
    probe_ms: f64,
    probed: Option<Setting>,
    /// Set once more than probes has been drawn.
    paced: Option<Paced>,
}

impl<'a> Steering<'a> {
    /// A frame on which `spent` has gone already, for filling sets.
    pub fn new(rig: &'a mut dyn Rig, predictors: &'a mut Predictors, goal: Goal<'a>, spent: Timing) -> Self {
        Self { rig, predictors, goal, spent, probe_ms: 0.0, probed: None, paced: None }
    }

    /// The GPU time to hold.
    pub fn target_ms(&self) -> f64 {
        self.goal.target_ms
    }

    /// The GPU time that the frame has taken so far.
    pub fn spent(&self) -> Timing {
        self.spent
    }

    /// Whether the view has jumped and has not been probed, so that the counted forecast is of another view.
    pub fn is_blind(&self) -> bool {
        self.predictors.counted.is_blind()
    }

    /// The nearest coarseness that can be drawn.
    pub fn within_reach(&self, coarseness: f64) -> f64 {
        if coarseness > 1.0 { coarseness.min(self.goal.trade.max_coarseness()) } else { 1.0 }
    }

    fn setting(&self, coarseness: f64) -> Setting {
        self.goal.trade.setting(self.within_reach(coarseness))
    }

    /// Draws the probe tiles at a coarseness for the counted forecast, unless that would tell nothing new.
    pub fn probe(&mut self, coarseness: f64) -> Result<()> {
        let (setting, counted) = (self.setting(coarseness), &mut self.predictors.counted);
        let Some(share) = self.rig.probe_share(setting).filter(|_| counted.could_use_probe()) else {
            return Ok(());
        };
        let drawn = self.rig.draw(setting, Part::Probe, expected_ms(counted, setting, share))?;
        counted.observe(setting, Part::Probe, &drawn, Some(share));
        self.spent += drawn.timing;
        self.probe_ms += drawn.timing.ms;
        self.probed = self.rig.keeps_probe().then_some(setting);
        Ok(())
    }

    /// Probes if the counted forecast is going to be used and is in want of one.
    pub fn probe_if_wanted(&mut self, coarseness: f64) -> Result<()> {
        let steers =
            self.goal.predictor == COUNTED || self.forecast_by(self.goal.predictor, coarseness).is_none();
        let used = steers || self.goal.watched.iter().any(|name| name == COUNTED);
        if used && self.predictors.counted.wants_probe() { self.probe(coarseness) } else { Ok(()) }
    }

    /// The share of the frame that is not drawn yet at a setting.
    fn share_left(&mut self, setting: Setting) -> f64 {
        1.0 - (self.probed == Some(setting)).then(|| self.rig.probe_share(setting)).flatten().unwrap_or(0.0)
    }

    fn forecast_by(&mut self, predictor: &str, coarseness: f64) -> Option<Forecast> {
        let setting = self.setting(coarseness);
        let share = self.share_left(setting);
        self.predictors
            .forecast(predictor, setting, share)
            .map(|left| Forecast { ms: left.ms + self.spent.ms, ..left })
    }

    /// The frame's whole GPU time if it were finished at a coarseness.
    pub fn forecast(&mut self, coarseness: f64) -> Option<Forecast> {
        self.forecast_by(self.goal.predictor, coarseness).or_else(|| self.forecast_by(COUNTED, coarseness))
    }

    /// Draws the whole picture at a coarseness, and returns how long that took. A controller may do so
    /// more than once. The first call fixes the frame's forecast: `revise` gets that of this pass
    /// and adds what the controller expects to follow.
    pub fn draw(&mut self, coarseness: f64, revise: impl Fn(f64) -> f64) -> Result<Timing> {
        let (forecast, watched) = match self.paced.take() {
            Some(earlier) => (earlier.forecast, earlier.watched),
            None => {
                self.probe_if_wanted(coarseness)?;
                let names = self.goal.watched.iter();
                let watched = names
                    .filter_map(|name| Some((name.clone(), revise(self.forecast_by(name, coarseness)?.ms))))
                    .collect();
                (self.forecast(coarseness).map(|pass| Forecast { ms: revise(pass.ms), ..pass }), watched)
            }
        };
        let setting = self.setting(coarseness);
        let share = self.share_left(setting);
        let part = if self.probed.take() == Some(setting) { Part::Rest } else { Part::All };
        let drawn = self.rig.draw(setting, part, expected_ms(&self.predictors.counted, setting, share))?;
        self.predictors.counted.observe(setting, part, &drawn, self.rig.probe_share(setting));
        for predictor in self.predictors.others.values_mut().filter(|_| drawn.timing.is_valid()) {
            predictor.learn(setting, drawn.probe + drawn.rest, drawn.timing.ms / share);
        }
        self.spent += drawn.timing;
        self.probe_ms = (self.probe_ms - drawn.timing.ms * (share.recip() - 1.0)).max(0.0);
        let unreachable = setting == self.setting(f64::INFINITY) && drawn.timing.ms > self.goal.target_ms;
        self.paced = Some(Paced {
            setting,
            forecast,
            watched,
            timing: self.spent,
            probe_ms: self.probe_ms,
            drawn,
            unreachable,
        });
        Ok(drawn.timing)
    }

    /// Lets the controller choose, or takes full quality without one, and draws the frame.
    pub fn finish(mut self, controller: Option<&mut dyn Controller>) -> Result<Paced> {
        let coarseness = controller.map_or(Ok(1.0), |controller| controller.choose(&mut self))?;
        if self.paced.as_ref().is_none_or(|paced| paced.setting != self.setting(coarseness)) {
            self.draw(coarseness, |ms| ms)?;
        }
        Ok(self.paced.expect("drawing sets it"))
    }
}
