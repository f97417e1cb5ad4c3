//! One frame under a controller: probe, choose, forecast, draw, learn.

use super::{Controller, Forecast, Forecaster, Setting, Timing, Work};
use crate::Result;
use crate::scene::Adapt;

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
#[derive(Clone, Copy, Debug)]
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

    /// Draws a part of the frame, which is expected to take some time if that is known.
    fn draw(&mut self, setting: Setting, part: Part, expected_ms: Option<f64>) -> Result<Drawn>;
}

/// A finished frame.
#[derive(Clone, Copy, Debug)]
pub struct Paced {
    /// Its quality.
    pub setting: Setting,
    /// Its whole GPU time as forecast after the probe, with what had been spent by then.
    pub forecast: Option<Forecast>,
    /// Its whole GPU time.
    pub timing: Timing,
    /// The work in its picture.
    pub work: Work,
    /// Its submissions, probes aside.
    pub submissions: u32,
    /// Whether it missed its target at the coarsest setting.
    pub unreachable: bool,
}

/// A frame that has not been drawn yet, as a controller sees it.
pub struct Steering<'a> {
    rig: &'a mut dyn Rig,
    forecaster: &'a mut Forecaster,
    adapt: Adapt,
    target_ms: f64,
    spent: Timing,
    probed: Option<Setting>,
}

impl<'a> Steering<'a> {
    /// A frame on which `spent` has gone already, for filling sets.
    pub fn new(
        rig: &'a mut dyn Rig,
        forecaster: &'a mut Forecaster,
        adapt: Adapt,
        target_ms: f64,
        spent: Timing,
    ) -> Self {
        Self { rig, forecaster, adapt, target_ms, spent, probed: None }
    }

    /// The GPU time to hold.
    pub fn target_ms(&self) -> f64 {
        self.target_ms
    }

    /// The GPU time that the frame has taken so far.
    pub fn spent(&self) -> Timing {
        self.spent
    }

    /// The highest coarseness that changes anything.
    pub fn max_coarseness(&self) -> f64 {
        Setting::max_coarseness(self.adapt)
    }

    /// Draws the probe tiles at a coarseness, unless that would tell nothing new.
    pub fn probe(&mut self, coarseness: f64) -> Result<()> {
        let setting = Setting::new(coarseness, self.adapt);
        let Some(share) = self.rig.probe_share(setting).filter(|_| self.forecaster.could_use_probe()) else {
            return Ok(());
        };
        let drawn = self.rig.draw(
            setting,
            Part::Probe,
            self.forecaster.forecast(setting, share).map(|forecast| forecast.ms),
        )?;
        self.forecaster.observe(setting, Part::Probe, &drawn, Some(share));
        self.spent += drawn.timing;
        self.probed = Some(setting);
        Ok(())
    }

    /// The frame's whole GPU time if it were finished at a coarseness.
    pub fn forecast(&mut self, coarseness: f64) -> Option<Forecast> {
        let setting = Setting::new(coarseness, self.adapt);
        let kept = (self.probed == Some(setting)).then(|| self.rig.probe_share(setting)).flatten();
        let left = self.forecaster.forecast(setting, 1.0 - kept.unwrap_or(0.0))?;
        Some(Forecast { ms: left.ms + self.spent.ms, ..left })
    }

    /// Lets the controller choose, or takes full quality without one, and draws the frame.
    pub fn finish(mut self, mut controller: Option<&mut dyn Controller>) -> Result<Paced> {
        let coarseness = controller.as_mut().map_or(Ok(1.0), |controller| controller.choose(&mut self))?;
        if self.forecaster.wants_probe() {
            self.probe(coarseness)?;
        }
        let setting = Setting::new(coarseness, self.adapt);
        let forecast = self.forecast(coarseness);
        let part = if self.probed == Some(setting) { Part::Rest } else { Part::All };
        let drawn = self.rig.draw(setting, part, forecast.map(|forecast| forecast.ms - self.spent.ms))?;
        self.forecaster.observe(setting, part, &drawn, self.rig.probe_share(setting));
        self.spent += drawn.timing;
        if let Some(controller) = controller.filter(|_| drawn.timing.is_valid()) {
            controller.observe(drawn.timing.ms);
        }
        let unreachable = coarseness >= self.max_coarseness() && drawn.timing.ms > self.target_ms;
        Ok(Paced {
            setting,
            forecast,
            timing: self.spent,
            work: drawn.probe + drawn.rest,
            submissions: drawn.submissions,
            unreachable,
        })
    }
}
