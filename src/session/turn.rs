//! One viewport's frame: refresh its sets, select a strategy, draw it, and say what was drawn.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Row;
use super::pace::{Bound, Marched, Pace};
use super::resolved::Resolved;
use super::state::Device;
use super::subject::Subject;
use crate::gpu::{Canvas, Filled, March, MarchInputs, RefillLimit, Variant};
use crate::pacing::{Parts, Setting, Tape};
use crate::plugin::{Candidate, FrameRecord, Plugin, ShaderParams};
use crate::scene::{Camera, Params, Record, Viewport};
use crate::strategy::{
    Encoding, Fill, Held, Load, Pass, Plan, Profile, SetKey, SetSpec, Source, Strategy, Update, Verdict, View,
};
use crate::{Error, Result};

/// What a viewport is asked to draw.
pub(super) struct Job<'a> {
    pub name: &'a str,
    pub frame: u64,
    pub viewport: &'a Viewport,
    pub resolved: &'a Resolved,
    pub camera: &'a Camera,
    pub sources: &'a [&'a Source],
    /// The next time steps, whose sets are filled ahead.
    pub upcoming: &'a [&'a Source],
    pub profile: &'a Profile,
    pub parts: &'a Parts,
    pub on_software: bool,
    /// Whether the final picture is wanted.
    pub settled: bool,
    /// Whether it is for the window.
    pub interactive: bool,
    /// Whether no frame will follow.
    pub once: bool,
    pub refill: RefillLimit,
    pub cancel: &'a AtomicBool,
    pub tape: &'a Tape,
}

impl Job<'_> {
    pub fn is_loading(&self) -> bool {
        self.sources.iter().any(|source| source.load == Load::Arriving)
    }
}

/// How a frame differs from the one before.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub of_camera: bool,
    pub of_anything: bool,
}

/// What a turn came to.
#[derive(Default)]
pub(super) struct Shown {
    pub row: Row,
    /// Why its strategy was chosen.
    pub why: String,
    pub verdict: Option<Verdict>,
    pub notes: Vec<String>,
    pub problem: Option<Error>,
    /// Whether the picture was made worse for the sake of speed.
    pub hurried: bool,
}

pub(super) struct Turn<'a> {
    pub job: &'a Job<'a>,
    pub view: View<'a>,
    pub subject: &'a Subject,
    pub devices: &'a mut [Device],
    pub canvases: &'a mut [Canvas],
    pub pace: &'a mut Pace,
    /// Its timing is that of the whole turn so far.
    pub filled: Filled,
    pub shown: Shown,
}

/// A type's shader for some parameters, and its uniform `params`.
pub(super) fn specialised(plugin: &Plugin, params: &Params) -> (Variant, Vec<u8>) {
    let ShaderParams { module, bytes, defines } = ShaderParams::new(&plugin.manifest.params, params);
    (Variant { pass: Pass { shader: plugin.shader(), defines }, params_module: module }, bytes)
}

/// What a selection is told of a frame, beyond its view.
pub(super) struct Occasion<'a> {
    pub frame: u64,
    pub motion: Motion,
    pub interactive: bool,
    pub settled: bool,
    /// The label of the last frame's strategy.
    pub previous: Option<&'a str>,
    pub target_ms: Option<f64>,
}

/// Asks a type which of the ready strategies draws.
pub(super) fn selection(
    plugin: &Plugin,
    view: &View,
    ready: &[Candidate],
    occasion: Occasion,
) -> Option<usize> {
    let mut record = FrameRecord::default();
    view.params.iter().for_each(|(name, value)| record.insert(name, value.clone()));
    let previous = ready.iter().find(|candidate| Some(&*candidate.strategy.label()) == occasion.previous);
    record.insert("previous", previous.map(|candidate| &*candidate.strategy.name));
    record.insert("frame", occasion.frame);
    record.insert("moving", occasion.motion.of_camera);
    record.insert("changing", occasion.motion.of_anything);
    record.insert("interactive", occasion.interactive);
    record.insert("settled", occasion.settled);
    record.insert("loading", view.sources.iter().any(|source| source.load == Load::Arriving));
    record.insert("target_ms", occasion.target_ms.unwrap_or(f64::MAX));
    plugin.code.describe(view, &mut record);
    plugin.code.select(ready, &record).filter(|&index| index < ready.len())
}

fn base_of(strategy: &Strategy) -> Option<SetKey> {
    strategy.base().map(|set| set.key())
}

impl Turn<'_> {
    pub fn run(mut self, plan: &mut Plan, motion: Motion, previous: Option<&str>) -> Result<Shown> {
        let job = self.job;
        let lean = plan.held.iter().position(|held| held.strategy.draws_once);
        let lean = lean.filter(|_| job.once && job.viewport.strategy.is_none());
        let sets = plan.held.iter().flat_map(|held| held.strategy.sets()).chain(&plan.prefetch);
        let is_helper = |set: &SetSpec| matches!(set.fill, Fill::Compute(_));
        let sets: Vec<_> = sets.filter(|set| lean.is_none() || !is_helper(set)).cloned().collect();
        self.fill(None, &sets, job.refill)?;
        let mut selected = self.select(plan, motion, previous)?;
        if let (Some(lean), Some(index)) = (lean, &mut selected) {
            if base_of(&plan.held[lean].strategy) == base_of(&plan.held[*index].strategy) {
                *index = lean;
            }
            self.fill(None, &plan.held[*index].strategy.sets().cloned().collect::<Vec<_>>(), job.refill)?;
        }
        match selected {
            Some(index) => self.draw(&mut plan.held[index])?,
            None => self.show(&vec![[0.0; 4]; self.view.size.element_product() as usize])?,
        }
        let why = match (selected, plan.refusals.last()) {
            (Some(0), _) if job.viewport.strategy.as_ref() == Some(&plan.held[0].strategy.name) => {
                "the scene names it".into()
            }
            (Some(0), Some(refusal)) => refusal.reason.clone(),
            (Some(0), None) => "it is the best that is ready".into(),
            _ => format!("the selection of `{}` chose it", job.resolved.plugin.name),
        };
        let Self { filled, shown, .. } = self;
        let verdict = shown.verdict.as_ref();
        let row = Row {
            gpu_ms: filled.timing.ms,
            clock: filled.timing.clock,
            uploaded_bytes: filled.uploaded_bytes,
            dispatched_texels: filled.dispatched_texels,
            quality: verdict.map(|verdict| verdict.state),
            quality_factor: verdict.map(|verdict| verdict.magnitude),
            quality_causes: verdict.map(|verdict| verdict.causes.join("; ")).unwrap_or_default(),
            ..shown.row
        };
        let hurried = shown.hurried || !job.settled && selected.is_some_and(|index| index > 0);
        Ok(Shown { row, why, hurried, problem: filled.stale, ..shown })
    }

    /// Carries out a driver's update and brings some sets up to date, on every device.
    fn fill(
        &mut self,
        update: Option<(&Strategy, &Update)>,
        sets: &[Arc<SetSpec>],
        mut limit: RefillLimit,
    ) -> Result<()> {
        let sources = [self.job.sources, self.job.upcoming].concat();
        // Devices must hold the same layers, which a limit of time would not give them.
        limit.deadline.take_if(|_| self.devices.len() > 1);
        let before = self.filled.timing.ms;
        for Device { gpu, shaders, store } in self.devices.iter_mut() {
            if let Some((strategy, update)) = update {
                store.update((gpu, shaders), strategy, update, &mut self.filled)?;
            }
            store.refresh((gpu, shaders), sets, &sources, limit, &mut self.filled)?;
        }
        self.filled.timing = self.job.tape.spent(self.filled.timing);
        self.shown.row.fill_ms += self.filled.timing.ms - before;
        Ok(())
    }

    fn select(&mut self, plan: &Plan, motion: Motion, previous: Option<&str>) -> Result<Option<usize>> {
        let job = self.job;
        let mut ready: Vec<Candidate> = Vec::new();
        for Held { strategy, driver, .. } in &plan.held {
            // Strategies on one grid differ only in their helpers, and the first of them is the fastest.
            let predicted_ms =
                match ready.iter().find(|earlier| base_of(earlier.strategy) == base_of(strategy)) {
                    Some(earlier) => earlier.predicted_ms,
                    None if strategy.forecast && driver.is_none() && !job.settled => {
                        let predicted_ms;
                        (predicted_ms, self.filled.timing) = self.bind(strategy, &[], Pace::forecast)?;
                        predicted_ms
                    }
                    None => None,
                };
            let quality = self.devices[0].store.quality(strategy, job.sources);
            ready.push(Candidate { strategy, quality, predicted_ms });
        }

        let target_ms = self.pace.target_ms(&job.viewport.pacing, job.on_software);
        let occasion = Occasion {
            frame: job.frame,
            motion,
            interactive: job.interactive,
            settled: job.settled,
            previous,
            target_ms,
        };
        Ok(selection(&job.resolved.plugin, &self.view, &ready, occasion))
    }

    /// Binds a strategy on every device, for `then` to probe or draw.
    fn bind<T>(
        &mut self,
        strategy: &Strategy,
        state: &[u8],
        then: impl FnOnce(&mut Pace, Bound) -> Result<T>,
    ) -> Result<T> {
        let (job, view) = (self.job, &self.view);
        let (mut variant, bytes) = specialised(&job.resolved.plugin, view.params);
        self.shown.hurried = !job.settled && variant.pass.defines.remove("ACCUMULATES").is_some();
        let marches = self.devices.iter_mut().zip(self.canvases.iter_mut()).map(
            |(Device { gpu, shaders, store }, canvas)| {
                let inputs = MarchInputs {
                    view,
                    strategy,
                    variant: variant.clone(),
                    params: &bytes,
                    state,
                    cancel: job.cancel,
                };
                March::new(gpu, shaders, store, canvas, inputs)
            },
        );
        let marches = marches.collect::<Result<Vec<_>>>()?;
        self.filled.stale = marches[0].stale().or(self.filled.stale.take());
        then(
            self.pace,
            Bound { job, view, subject: self.subject, strategy, marches, spent: self.filled.timing },
        )
    }

    fn show(&mut self, picture: &[[f32; 4]]) -> Result<()> {
        self.filled.timing += self.canvases[0].show(&mut self.devices[0].gpu, picture)?;
        self.filled.timing = self.job.tape.spent(self.filled.timing);
        Ok(())
    }

    fn draw(&mut self, Held { strategy, driver, .. }: &mut Held) -> Result<()> {
        let update = driver.as_mut().map_or(Ok(Update::default()), |driver| {
            let Device { shaders, store, .. } = &self.devices[0];
            driver.begin(store.moment(shaders, strategy, self.job.settled));
            driver.prepare(&self.view)
        })?;
        if !(update.writes.is_empty() && update.dispatches.is_empty()) {
            let sets: Vec<_> = strategy.sets().cloned().collect();
            self.fill(Some((strategy, &update)), &sets, RefillLimit { layers: 0, deadline: None })?;
        }
        let (setting, feedback) = match &update.picture {
            Some(picture) => self.show(picture).map(|()| (Setting::FULL, Vec::new()))?,
            None => {
                let marched = self.bind(strategy, &update.state, Pace::march)?;
                self.record(&marched);
                (marched.paced.setting, marched.feedback)
            }
        };
        let reported = driver.as_mut().and_then(|driver| driver.finish(&self.view, &feedback).quality);
        let record = reported.or_else(|| self.devices[0].store.quality(strategy, self.job.sources));
        let verdict =
            Verdict::new(record.as_ref(), setting.step_factor * strategy.step_factor, setting.scale);
        let recorded = |record| self.job.resolved.plugin.manifest.recorded(self.view.params, record);
        let verdict = verdict.despite(&strategy.compromises).despite(&recorded(Record::Loss));
        let verdict = self.shown.verdict.insert(verdict);
        verdict.causes.extend(recorded(Record::Method));
        driver.iter().for_each(|driver| driver.judge(verdict));
        self.shown.hurried |= setting != Setting::FULL;
        self.shown.row.strategy = strategy.label();
        Ok(())
    }

    fn record(&mut self, marched: &Marched) {
        let (frame, pacing) = (&marched.paced, &self.job.viewport.pacing);
        let work = marched.counted;
        self.filled.timing = frame.timing;
        self.shown.row = Row {
            predicted_ms: frame.forecast.map(|forecast| forecast.ms),
            predicted_sigma_ms: frame.forecast.map(|forecast| forecast.sigma_ms).filter(|&sigma| sigma > 0.0),
            target_ms: marched.target_ms.filter(|_| pacing.target.is_some() || pacing.controller != "fixed"),
            step: self.view.params.number("step").map(|_| marched.step),
            scale: Some(frame.setting.scale),
            coarseness: Some(frame.setting.coarseness()),
            probe_ms: frame.probe_ms,
            forecast_host_ms: marched.forecast_host_ms,
            samples: Some(work.samples as u64),
            shaded: Some(work.shaded as u64),
            skips: Some(work.skips as u64),
            submissions: Some(frame.drawn.submissions),
            device_ms: marched.device_ms.iter().map(|ms| format!("{ms:.4}")).collect::<Vec<_>>().join(" "),
            watched: frame.watched.clone(),
            ..std::mem::take(&mut self.shown.row)
        };
        let out_of_reach = marched.target_ms.filter(|_| frame.unreachable);
        self.shown.notes.extend(
            out_of_reach.map(|ms| format!("even the coarsest setting misses the target of {ms:.3} ms")),
        );
        let fallback =
            |source: &&Source| Encoding::new(source.header(), &self.job.profile.abilities).fallback();
        self.shown.notes.extend(self.job.sources.iter().find_map(fallback).map(Into::into));
        self.shown.row.target_out_of_reach = out_of_reach.is_some();
    }
}
