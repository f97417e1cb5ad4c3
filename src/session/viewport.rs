//! What a viewport keeps from frame to frame.

use std::sync::Arc;

use super::pace::Pace;
use super::settings::Settings;
use super::state::Device;
use super::subject::Subject;
use super::turn::{Job, Motion, Shown, Turn};
use super::{Need, Row};
use crate::gpu::Canvas;
use crate::plugin::Legend;
use crate::strategy::{Plan, State, Verdict};
use crate::{Error, Result};

pub(super) struct ViewportState {
    pub settings: Settings,
    /// One per device. The first holds the picture.
    pub canvases: Vec<Canvas>,
    pub strategy: Option<String>,
    pub verdict: Option<Verdict>,
    pub notes: Vec<String>,
    pub problem: Option<Error>,
    pub legend: Option<Arc<Legend>>,
    /// Why its type refuses the values of a volume, if it does.
    pub refusal: Option<Error>,
    pub pace: Pace,
    /// What the picture shows.
    pub subject: Option<Subject>,
    /// Whether the picture was made worse for the sake of speed.
    pub hurried: bool,
    /// The GPU time of the picture alone, if a shader drew it.
    pub march_ms: Option<f64>,
}

impl ViewportState {
    pub fn new(settings: Settings) -> Self {
        let (canvases, strategy, verdict, notes, problem, pace, subject, hurried, march_ms) =
            Default::default();
        Self {
            legend: None,
            refusal: None,
            settings,
            canvases,
            strategy,
            verdict,
            notes,
            problem,
            pace,
            subject,
            hurried,
            march_ms,
        }
    }

    /// Makes the next frame draw it.
    pub fn invalidate(&mut self) {
        self.subject = None;
    }

    pub fn need(&self, subject: &Subject) -> Need {
        match &self.verdict {
            _ if self.subject.as_ref() != Some(subject) => Need::Change,
            Some(verdict) if verdict.state == State::Loading => Need::Data,
            _ if self.hurried => Need::Refine,
            _ => Need::Nothing,
        }
    }

    /// Draws it, and says why its strategy was chosen. Bad input leaves the last picture and sets the problem.
    pub fn draw(
        &mut self,
        job: &Job,
        subject: Subject,
        plan: &mut Plan,
        devices: &mut [Device],
    ) -> Result<(Row, String)> {
        let shown = match self.try_draw(job, &subject, plan, devices) {
            Ok(shown) => shown,
            Err(problem @ Error::Input(_)) => Shown { problem: Some(problem), ..Shown::default() },
            Err(error) => {
                // The canvas is part old and part new.
                self.hurried = true;
                return Err(error);
            }
        };
        self.strategy = Some(shown.row.strategy.clone()).filter(|label| !label.is_empty());
        (self.verdict, self.notes, self.problem) = (shown.verdict, shown.notes, shown.problem);
        (self.subject, self.hurried) = (Some(subject), shown.hurried);
        self.march_ms = shown.row.samples.map(|_| shown.row.gpu_ms - shown.row.fill_ms - shown.row.probe_ms);
        Ok((shown.row, shown.why))
    }

    fn try_draw(
        &mut self,
        job: &Job,
        subject: &Subject,
        plan: &mut Plan,
        devices: &mut [Device],
    ) -> Result<Shown> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        if let ([], Some(refusal)) =
            (plan.held.as_slice(), plan.refusals.iter().min_by_key(|refusal| refusal.bytes))
        {
            return Err(Error::input(format!(
                "the viewport `{}` cannot be drawn: even {}",
                job.name, refusal.reason
            )));
        }
        let size = job.viewport.size.into();
        if self.canvases.first().is_none_or(|canvas| canvas.size() != size) {
            self.canvases.clear();
            self.canvases =
                devices.iter().map(|device| Canvas::new(&device.gpu, size)).collect::<Result<_>>()?;
        }
        let view = self.settings.view(job.name, job.viewport, job.camera, job.sources, job.profile);
        let motion = Motion {
            of_camera: self.subject.as_ref().is_some_and(|before| before.camera != subject.camera),
            of_anything: self.subject.as_ref().is_some_and(|before| before != subject),
        };
        let (filled, shown) = Default::default();
        let turn = Turn {
            job,
            view,
            subject,
            devices,
            canvases: &mut self.canvases,
            pace: &mut self.pace,
            filled,
            shown,
        };
        turn.run(plan, motion, self.strategy.as_deref())
    }
}
