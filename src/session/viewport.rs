//! One viewport's frame: refresh its sets, select a strategy, draw it, and say what was drawn.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use super::setup::Resolved;
use super::state::Device;
use super::{Need, Row};
use crate::gpu::{Canvas, Filled, March, MarchInputs, RefillLimit, Variant};
use crate::pacing::{self, Change, Controller, Forecaster, Paced, Setting, Steering};
use crate::plugin::{Candidate, FrameRecord, ShaderParams};
use crate::scene::{Adapt, Camera, CameraSpec, Params, Transfer, Viewport};
use crate::strategy::{
    Encoding, Held, Load, Pass, Plan, Profile, SetKey, Source, SourceId, State, Strategy, Update, Verdict,
    View,
};
use crate::{Error, Result};

/// Everything that decides a viewport's picture.
#[derive(Clone, PartialEq)]
pub(super) struct Subject {
    /// What, if it changes at all, makes the last frame no guide to the work of the next.
    look: (Viewport, Params, Transfer),
    camera: Camera,
    data: (SourceId, u64, Vec<SetKey>),
}

impl Subject {
    pub fn new(
        viewport: &Viewport,
        resolved: &Resolved,
        state: &ViewportState,
        source: &Source,
        plan: &Plan,
    ) -> Self {
        let sets = plan.held.iter().flat_map(|held| held.strategy.sets()).map(|set| set.key());
        Self {
            look: (
                Viewport { camera: CameraSpec::default(), ..viewport.clone() },
                state.params.clone(),
                state.transfer.clone(),
            ),
            camera: resolved.camera,
            data: (source.id, source.volume.revision(), sets.collect()),
        }
    }

    fn change_from(&self, before: Option<&Self>) -> Change {
        let Some(before) = before.filter(|before| before.look == self.look) else { return Change::Jump };
        let (a, b) = (before.camera, self.camera);
        let turned = a.axes()[2].angle_between(b.axes()[2]).to_degrees() > 30.0;
        let zoomed = (a.height_at_target() / b.height_at_target()).ln().abs() > 0.1;
        let panned = a.target.distance(b.target) > 0.1 * b.height_at_target();
        match () {
            () if turned || zoomed || panned => Change::Jump,
            () if self == before => Change::None,
            () => Change::Gradual,
        }
    }
}

/// What a viewport is asked to draw.
pub(super) struct Job<'a> {
    pub name: &'a str,
    pub frame: u64,
    pub viewport: &'a Viewport,
    pub resolved: &'a Resolved,
    pub source: &'a Source,
    pub upcoming: Option<&'a Source>,
    pub profile: &'a Profile,
    /// Whether the final picture is wanted.
    pub settled: bool,
    pub refill: RefillLimit,
    pub cancel: &'a AtomicBool,
}

/// What is known of the time of one strategy.
#[derive(Default)]
struct History {
    forecaster: Forecaster,
    /// The subject and the build of the shader when it last ran.
    last: Option<(Subject, u64)>,
}

/// What a viewport keeps from frame to frame.
pub(super) struct ViewportState {
    pub params: Params,
    pub transfer: Transfer,
    pub canvas: Option<Canvas>,
    pub strategy: Option<String>,
    pub verdict: Option<Verdict>,
    pub notes: Vec<String>,
    pub problem: Option<Error>,
    pub(super) memory: Memory,
}

#[derive(Default)]
pub(super) struct Memory {
    shown: Option<Subject>,
    /// Whether the picture was made worse for the sake of speed.
    hurried: bool,
    histories: HashMap<String, History>,
    controller: Option<(String, Box<dyn Controller>)>,
}

/// One viewport's frame in progress.
struct Turn<'a> {
    job: &'a Job<'a>,
    view: View<'a>,
    subject: &'a Subject,
    device: &'a mut Device,
    canvas: &'a mut Canvas,
    memory: &'a mut Memory,
    filled: Filled,
    notes: Vec<String>,
    row: Row,
}

impl ViewportState {
    pub fn new(transfer: Transfer) -> Self {
        let (params, notes, memory) = Default::default();
        Self { params, transfer, canvas: None, strategy: None, verdict: None, notes, problem: None, memory }
    }

    /// Makes the next frame draw it.
    pub fn invalidate(&mut self) {
        self.memory.shown = None;
    }

    pub fn need(&self, subject: &Subject) -> Need {
        match &self.verdict {
            _ if self.memory.shown.as_ref() != Some(subject) => Need::Change,
            _ if self.problem.is_some() && self.strategy.is_none() => Need::Nothing,
            Some(verdict) if verdict.state == State::Loading => Need::Data,
            _ if self.memory.hurried => Need::Refine,
            _ => Need::Nothing,
        }
    }

    /// Draws it, and says why its strategy was chosen. Bad input leaves the last picture and sets the problem.
    pub fn draw(
        &mut self,
        job: &Job,
        subject: Subject,
        plan: &mut Plan,
        device: &mut Device,
    ) -> Result<(Row, String)> {
        match self.try_draw(job, &subject, plan, device) {
            Err(problem @ Error::Input(_)) => {
                (self.problem, self.strategy, self.verdict) = (Some(problem), None, None);
                (self.memory.shown, self.memory.hurried) = (Some(subject), false);
                Ok(Default::default())
            }
            Err(error) => {
                // The canvas is part old and part new.
                self.memory.hurried = true;
                Err(error)
            }
            Ok(drawn) => {
                self.memory.shown = Some(subject);
                Ok(drawn)
            }
        }
    }

    fn try_draw(
        &mut self,
        job: &Job,
        subject: &Subject,
        plan: &mut Plan,
        device: &mut Device,
    ) -> Result<(Row, String)> {
        if let ([], Some(refusal)) =
            (plan.held.as_slice(), plan.refusals.iter().min_by_key(|refusal| refusal.bytes))
        {
            return Err(Error::input(format!(
                "the viewport `{}` cannot be drawn: even {}",
                job.name, refusal.reason
            )));
        }
        let size = job.viewport.size.into();
        self.canvas.take_if(|canvas| canvas.size() != size);
        let canvas = self.canvas.take().map_or_else(|| Canvas::new(&device.gpu, size), Ok)?;
        let sources = [job.source];
        let view = View {
            name: job.name,
            sources: &sources,
            params: &self.params,
            transfer: &self.transfer,
            camera: &job.resolved.camera,
            clip: &job.viewport.clip,
            size,
            profile: job.profile,
        };
        let (filled, notes, row) = Default::default();
        let mut turn = Turn {
            job,
            view,
            subject,
            device,
            canvas: self.canvas.insert(canvas),
            memory: &mut self.memory,
            filled,
            notes,
            row,
        };

        turn.refresh(plan)?;
        let selected = turn.select(plan, self.strategy.as_deref())?;
        turn.memory.hurried = false;
        let verdict = match selected {
            Some(index) => Some(turn.draw(&mut plan.held[index])?),
            None => turn.show(&vec![[0.0; 4]; size.element_product() as usize]).map(|()| None)?,
        };
        turn.memory.hurried |= !job.settled && selected.is_some_and(|index| index > 0);
        let why = match (selected, plan.refusals.last()) {
            (Some(0), _) if job.viewport.strategy.as_ref() == Some(&plan.held[0].strategy.name) => {
                "the scene names it".into()
            }
            (Some(0), Some(refusal)) => refusal.reason.clone(),
            (Some(0), None) => "it is the best that is ready".into(),
            _ => format!("the selection of `{}` chose it", job.resolved.plugin.name),
        };

        let Turn { filled, notes, row, .. } = turn;
        self.strategy = selected.map(|index| plan.held[index].strategy.label());
        let row = Row {
            strategy: self.strategy.clone().unwrap_or_default(),
            gpu_ms: filled.timing.ms,
            clock: filled.timing.clock,
            uploaded_bytes: filled.uploaded_bytes,
            quality: verdict.as_ref().map(|verdict| verdict.state),
            quality_factor: verdict.as_ref().map(|verdict| verdict.magnitude),
            quality_causes: verdict.as_ref().map(|verdict| verdict.causes.join("; ")).unwrap_or_default(),
            ..row
        };
        (self.verdict, self.notes, self.problem) = (verdict, notes, filled.stale);
        Ok((row, why))
    }
}

impl Turn<'_> {
    fn refresh(&mut self, plan: &Plan) -> Result<()> {
        let Device { gpu, shaders, store } = self.device;
        let sets = plan.held.iter().flat_map(|held| held.strategy.sets()).chain(&plan.prefetch);
        let sources: Vec<_> = [self.job.source].into_iter().chain(self.job.upcoming).collect();
        store.refresh((gpu, shaders), sets, &sources, self.job.refill, &mut self.filled)?;
        self.row.fill_ms = self.filled.timing.ms;
        Ok(())
    }

    fn target_ms(&self) -> f64 {
        self.job.viewport.pacing.target_ms(self.device.gpu.report().is_software())
    }

    fn select(&mut self, plan: &Plan, previous: Option<&str>) -> Result<Option<usize>> {
        let job = self.job;
        let mut ready = Vec::new();
        for Held { strategy, driver, .. } in &plan.held {
            let mut predicted_ms = None;
            // Strategies on one grid differ only in their helpers, and the first of them is the fastest.
            let same_grid = |earlier: &&Candidate| {
                earlier.strategy.base().map(|set| set.key()) == strategy.base().map(|set| set.key())
            };
            if let Some(earlier) = ready.iter().find(same_grid) {
                predicted_ms = earlier.predicted_ms;
            } else if strategy.forecast && driver.is_none() && !job.settled {
                let spent;
                (predicted_ms, spent) = self
                    .steer(strategy, &[], |mut steering, _| {
                        steering.probe(1.0)?;
                        Ok((steering.forecast(1.0).map(|forecast| forecast.ms), steering.spent()))
                    })?
                    .0;
                self.filled.timing = spent;
            }
            let quality = strategy.base().and_then(|base| self.device.store.quality(base, job.source));
            ready.push(Candidate { strategy, quality, predicted_ms });
        }

        let mut record = FrameRecord::default();
        self.view.params.iter().for_each(|(name, value)| record.insert(name, value.clone()));
        record.insert("frame", job.frame);
        record.insert(
            "moving",
            self.memory.shown.as_ref().is_some_and(|shown| shown.camera != self.subject.camera),
        );
        record.insert("settled", job.settled);
        record.insert("loading", job.source.load == Load::Arriving);
        record.insert("target_ms", self.target_ms());
        record.insert(
            "previous",
            ready
                .iter()
                .map(|candidate| candidate.strategy)
                .find(|ready| Some(&*ready.label()) == previous)
                .map(|ready| &*ready.name),
        );
        let code = job.resolved.plugin.code;
        code.describe(&self.view, &mut record);
        Ok(code.select(&ready, &record).filter(|&index| index < ready.len()))
    }

    /// Binds a strategy and lets `steer` probe or draw it. Also returns the step at full quality, and the feedback.
    fn steer<T>(
        &mut self,
        strategy: &Strategy,
        state: &[u8],
        steer: impl FnOnce(Steering, &mut dyn Controller) -> Result<T>,
    ) -> Result<(T, f64, Vec<u32>)> {
        let (job, target_ms) = (self.job, self.target_ms());
        let plugin = &job.resolved.plugin;
        let ShaderParams { module, bytes, defines } =
            ShaderParams::new(&plugin.manifest.params, self.view.params);
        let variant = Variant { pass: Pass { shader: plugin.shader(), defines }, params_module: module };
        let inputs =
            MarchInputs { view: &self.view, strategy, variant, params: &bytes, state, cancel: job.cancel };
        let Device { gpu, shaders, store } = self.device;
        let mut march = March::new(gpu, shaders, store, self.canvas, inputs)?;
        self.filled.stale = march.stale().or(self.filled.stale.take());

        let history = self.memory.histories.entry(format!("{}/{}", plugin.name, strategy.name)).or_default();
        let before = history.last.replace((self.subject.clone(), march.build()));
        let same_shader = before.as_ref().filter(|(_, build)| *build == march.build());
        history.forecaster.expect(self.subject.change_from(same_shader.map(|(subject, _)| subject)));
        let pacing = &job.viewport.pacing;
        self.memory.controller.take_if(|(name, _)| *name != pacing.controller);
        let new = || {
            (pacing.controller.clone(), pacing::controller(&pacing.controller).expect("the setup checked it"))
        };
        let (_, controller) = self.memory.controller.get_or_insert_with(new);
        let adapt = if self.view.params.number("step").is_some() { pacing.adapt } else { Adapt::Scale };
        let steered = steer(
            Steering::new(&mut march, &mut history.forecaster, adapt, target_ms, self.filled.timing),
            controller.as_mut(),
        )?;
        Ok((steered, march.step(Setting::FULL), march.feedback))
    }

    fn show(&mut self, picture: &[[f32; 4]]) -> Result<()> {
        self.filled.timing += self.canvas.show(&mut self.device.gpu, &mut self.device.store, picture)?;
        Ok(())
    }

    fn draw(&mut self, Held { strategy, driver, .. }: &mut Held) -> Result<Verdict> {
        let update = driver.as_mut().map_or(Ok(Update::default()), |driver| driver.prepare(&self.view))?;
        self.write(strategy, &update)?;
        let (setting, feedback) = match &update.picture {
            Some(picture) => self.show(picture).map(|()| (Setting::FULL, Vec::new()))?,
            None => {
                let paced = !self.job.settled;
                let (frame, step, feedback) =
                    self.steer(strategy, &update.state, |steering, controller| {
                        steering.finish(paced.then_some(controller))
                    })?;
                self.record(&frame, step);
                (frame.setting, feedback)
            }
        };
        self.memory.hurried = setting != Setting::FULL;
        let reported = driver.as_mut().and_then(|driver| driver.finish(&self.view, &feedback).quality);
        let record = reported.or_else(|| self.device.store.quality(strategy.base()?, self.job.source));
        Ok(Verdict::new(record.as_ref(), setting.step_factor * strategy.step_factor, setting.scale))
    }

    /// Carries out a driver's writes, and recomputes what is made from them.
    fn write(&mut self, strategy: &Strategy, update: &Update) -> Result<()> {
        if update.writes.is_empty() {
            return Ok(());
        }
        let writes = update.writes.iter().map(|write| {
            let binding = strategy.bindings.iter().find(|binding| binding.name == write.binding);
            let unknown =
                || Error::input(format!("the strategy {} has no binding `{}`", strategy.name, write.binding));
            binding.map(|binding| (&*binding.set, write)).ok_or_else(unknown)
        });
        let (Device { gpu, shaders, store }, before) = (&mut *self.device, self.filled.timing.ms);
        self.filled.timing += store.write(gpu, &writes.collect::<Result<Vec<_>>>()?)?;
        self.filled.uploaded_bytes += update.writes.iter().map(|write| write.bytes.len() as u64).sum::<u64>();
        let no_refill = RefillLimit { layers: 0, deadline: None };
        store.refresh((gpu, shaders), strategy.sets(), self.view.sources, no_refill, &mut self.filled)?;
        self.row.fill_ms += self.filled.timing.ms - before;
        Ok(())
    }

    fn record(&mut self, frame: &Paced, full_step: f64) {
        let (pacing, target_ms) = (&self.job.viewport.pacing, self.target_ms());
        self.filled.timing = frame.timing;
        self.row = Row {
            predicted_ms: frame.forecast.map(|forecast| forecast.ms),
            predicted_sigma_ms: frame.forecast.map(|forecast| forecast.sigma_ms),
            target_ms: (pacing.target.is_some() || pacing.controller != "fixed").then_some(target_ms),
            step: self.view.params.number("step").map(|_| full_step * frame.setting.step_factor),
            scale: Some(frame.setting.scale),
            samples: Some(frame.work.samples as u64),
            shaded: Some(frame.work.shaded as u64),
            skips: Some(frame.work.skips as u64),
            submissions: Some(frame.submissions),
            ..std::mem::take(&mut self.row)
        };
        self.notes.extend(
            frame
                .unreachable
                .then(|| format!("even the coarsest setting misses the target of {target_ms} ms")),
        );
        self.notes.extend(
            Encoding::new(self.job.source.header(), &self.job.profile.abilities).fallback().map(Into::into),
        );
    }
}
