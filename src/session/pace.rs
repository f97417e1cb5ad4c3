//! What one viewport knows of time, and a march under its controller.

use std::collections::HashMap;
use std::time::Instant;

use super::subject::Subject;
use super::turn::Job;
use crate::Result;
use crate::gpu::{March, Team};
use crate::pacing::{
    Balancer, Controller, Goal, Paced, Predictors, RayDepths, Setting, Steering, Timing, Work,
};
use crate::scene::{Adapt, Pacing, Target};
use crate::strategy::{Strategy, View};

/// A target that is a share is of the quickest of this many first frames, which are drawn at full quality.
const CALIBRATION_FRAMES: usize = 3;

/// What is known of the time of one strategy.
#[derive(Default)]
struct History {
    predictors: Predictors,
    /// The subject and the build of the shader when it last ran.
    last: Option<(Subject, u64)>,
}

#[derive(Default)]
pub(super) struct Pace {
    histories: HashMap<String, History>,
    /// The history that drew the last picture.
    current: String,
    controller: Option<(String, Box<dyn Controller>)>,
    balancer: Option<Balancer>,
    full_quality_ms: Vec<f64>,
}

/// What a march came to, beside its picture.
pub(super) struct Marched {
    pub paced: Paced,
    /// Unless it had none yet.
    pub target_ms: Option<f64>,
    pub step: f64,
    pub counted: Work,
    pub feedback: Vec<u32>,
    pub forecast_host_ms: f64,
    /// Each device's time, if there are several.
    pub device_ms: Vec<f64>,
}

/// One strategy, bound on every device.
pub(super) struct Bound<'a> {
    pub job: &'a Job<'a>,
    pub view: &'a View<'a>,
    pub subject: &'a Subject,
    pub strategy: &'a Strategy,
    pub marches: Vec<March<'a>>,
    /// The GPU time that the frame has taken so far.
    pub spent: Timing,
}

impl Pace {
    /// The GPU time to hold, unless it is a share of a time that is still being measured.
    pub fn target_ms(&self, pacing: &Pacing, on_software: bool) -> Option<f64> {
        match pacing.target {
            Some(Target::Share(_)) if self.full_quality_ms.len() < CALIBRATION_FRAMES => None,
            Some(Target::Share(share)) => {
                self.full_quality_ms.iter().copied().reduce(f64::min).map(|ms| share * ms)
            }
            _ => Some(pacing.target_ms(on_software)),
        }
    }

    /// Where a predictor expected the last picture's rays to end.
    pub fn ray_depths(&self) -> Option<RayDepths> {
        self.histories
            .get(&self.current)?
            .predictors
            .others
            .values()
            .find_map(|predictor| predictor.ray_depths())
    }

    /// Probes a strategy. Returns the forecast of a frame with it at full quality, and the time spent by now.
    pub fn forecast(&mut self, bound: Bound) -> Result<(Option<f64>, Timing)> {
        let probe = |mut steering: Steering, _: &mut dyn Controller| {
            steering.probe(1.0)?;
            Ok((steering.forecast(1.0).map(|forecast| forecast.ms), steering.spent()))
        };
        Ok(self.steer(bound, probe)?.0)
    }

    /// Draws a strategy.
    pub fn march(&mut self, bound: Bound) -> Result<Marched> {
        let (job, filling_ms) = (bound.job, bound.spent.ms);
        let target_ms = self.target_ms(&job.viewport.pacing, job.on_software);
        let steered = !job.settled && target_ms.is_some();
        let (paced, team, forecast_host_ms) =
            self.steer(bound, |steering, controller| steering.finish(steered.then_some(controller)))?;
        let marched = Marched {
            target_ms,
            step: team.marches[0].step(paced.setting),
            counted: team.counted,
            feedback: team.feedback(),
            forecast_host_ms,
            device_ms: team.times_ms,
            paced,
        };
        if target_ms.is_none() && !job.is_loading() {
            self.full_quality_ms.push(marched.paced.timing.ms - filling_ms);
        }
        Ok(marched)
    }

    /// Also returns the team, and the host time that the predictors took to prepare.
    fn steer<'a: 'b, 'b, T>(
        &'b mut self,
        bound: Bound<'a>,
        steer: impl FnOnce(Steering, &mut dyn Controller) -> Result<T>,
    ) -> Result<(T, Team<'a, 'b>, f64)> {
        let Bound { job, view, subject, strategy, marches, spent } = bound;
        let pacing = &job.viewport.pacing;
        let target_ms = self.target_ms(pacing, job.on_software).unwrap_or(f64::INFINITY);
        self.controller.take_if(|(name, _)| *name != pacing.controller);
        let (_, controller) = self
            .controller
            .get_or_insert_with(|| (pacing.controller.clone(), job.parts.controllers[&pacing.controller]()));
        let predictor = pacing.predictor.as_deref().unwrap_or(controller.predictor());

        let start = Instant::now();
        self.current = format!("{}/{}", job.resolved.plugin.name, strategy.name);
        let History { predictors, last } = self.histories.entry(self.current.clone()).or_default();
        let before = last
            .replace((subject.clone(), marches[0].build()))
            .filter(|(_, build)| *build == marches[0].build());
        let change = subject.change_from(before.as_ref().map(|(subject, _)| subject));
        predictors
            .keep(&pacing.watch.iter().map(String::as_str).chain([predictor]).collect::<Vec<_>>(), job.parts);
        predictors.counted.expect(change);
        predictors
            .others
            .values_mut()
            .for_each(|other| other.prepare(view, marches[0].step(Setting::FULL), change));
        let host_ms = start.elapsed().as_secs_f64() * 1e3;

        let balancer = self.balancer.get_or_insert_with(|| Balancer::new(marches.len()));
        let mut team = Team {
            marches,
            balancer,
            balance: pacing.balance,
            tint: pacing.tint,
            times_ms: Vec::new(),
            tape: job.tape,
            can_skim: strategy.feedback_words == 0,
            counted: Work::default(),
        };
        let adapt = if view.params.number("step").is_some() { pacing.adapt } else { Adapt::Scale };
        let trade = controller.trade(adapt);
        let goal = Goal { target_ms, trade, predictor, watched: &pacing.watch };
        let steered = steer(Steering::new(&mut team, predictors, goal, spent), controller.as_mut())?;
        Ok((steered, team, host_ms))
    }
}
