//! One turn of the frame loop: arrivals, a rebuild if an event asks for one, then each viewport.

use std::time::{Duration, Instant};

use super::rebuild::{shown, upcoming};
use super::stock::Arrival;
use super::subject::Subject;
use super::turn::Job;
use super::{Frame, Row, Session};
use crate::gpu::RefillLimit;
use crate::scene::Milliseconds;
use crate::strategy::{Event, EventKind, Load, State};
use crate::{Error, Picture, Result};

const WINDOW_REFILL_TIME: Milliseconds = Milliseconds(8.0);
/// A driver that is still loading after this many frames of a still view never will finish.
const MAX_SETTLING_FRAMES: u32 = 10_000;

/// Which viewports a frame draws, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw<'a> {
    /// All of them, each under its controller.
    All,
    /// All of them, at full quality.
    Settled,
    /// Those that have changed or are loading, each under its controller.
    Changed,
    /// Those whose picture was coarsened for speed, at full quality.
    Refine,
    /// One, at full quality and with no limit on refilling.
    Final(&'a str),
}

/// What a window has to do next, least urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Every picture is final.
    Nothing,
    /// [`Draw::Refine`], once the user rests.
    Refine,
    /// [`Draw::Changed`], soon: data is arriving.
    Data,
    /// [`Draw::Changed`], now.
    Change,
}

impl Session {
    /// What would improve the pictures.
    pub fn need(&self) -> Need {
        let viewports = self.setup.viewports.keys().map(|name| self.viewport_need(name));
        let arriving = self.is_loading().then_some(Need::Data);
        let edited = (!self.rebuild_reasons.is_empty()).then_some(Need::Change);
        viewports.chain(arriving).chain(edited).max().unwrap_or(Need::Nothing)
    }

    /// Whether any volume is still arriving.
    pub fn is_loading(&self) -> bool {
        self.stocks.values().any(|stock| stock.is_loading())
    }

    pub(super) fn viewport_need(&self, name: &str) -> Need {
        match (self.viewports.get(name), self.subject(name)) {
            (Some(state), Some(subject)) => state.need(&subject),
            _ => Need::Change,
        }
    }

    fn subject(&self, name: &str) -> Option<Subject> {
        let (resolved, state) = (self.setup.viewports.get(name)?, self.viewports.get(name)?);
        let (viewport, sources) = (&self.setup.scene.viewports[name], shown(&self.stocks, &resolved.volumes));
        Some(Subject::new(
            viewport,
            &state.settings,
            self.setup.cameras[name],
            &sources,
            self.planner.plan(name)?,
        ))
    }

    /// Draws a frame. Trouble with one viewport becomes one of [`Self::problems`], and the others go
    /// on; only a failed device or a cancellation is an error.
    pub fn draw(&mut self, draw: Draw) -> Result<Frame> {
        let frame = self.draw_frame(draw);
        // A lost device refuses to make anything, which would otherwise be blamed on the scene or a shader.
        if (frame.is_err() || !self.reported_problems.is_empty())
            && let Err(fault) = self.devices.iter().try_for_each(|device| device.gpu.wait())
        {
            self.viewports.values_mut().for_each(|state| state.problem = None);
            return Err(fault);
        }
        frame
    }

    fn draw_frame(&mut self, draw: Draw) -> Result<Frame> {
        let draw = if std::mem::take(&mut self.refines) && draw == Draw::All { Draw::Settled } else { draw };
        if let Draw::Final(name) = draw {
            self.check_viewport(name)?;
            self.receive(Arrival::All);
        } else if !self.options.interactive {
            self.receive(Arrival::Files);
        }
        let mut start = Instant::now();
        let mut wait_ms = self.last_frame_end.map_or(0.0, |end| (start - end).as_secs_f64() * 1e3);
        self.receive(Arrival::Ready);
        self.rebuild()?;

        let mut rows = Vec::new();
        for name in self.setup.viewports.keys().cloned().collect::<Vec<_>>() {
            let wanted = match draw {
                Draw::All | Draw::Settled => true,
                Draw::Changed => self.viewport_need(&name) >= Need::Data,
                Draw::Refine => self.viewport_need(&name) >= Need::Refine,
                Draw::Final(only) => name == only,
            };
            if wanted {
                // The caller never hears of the rows before a failure, so they count as not drawn.
                let row = self.draw_viewport(&name, draw).inspect_err(|_| {
                    rows.iter().for_each(|row: &Row| self.viewports[&row.viewport].invalidate());
                })?;
                let end = Instant::now();
                rows.push(Row { wall_ms: (end - start).as_secs_f64() * 1e3, wait_ms, ..row });
                (start, wait_ms) = (end, 0.0);
            }
        }

        let problems = self.problems();
        for problem in problems.iter().filter(|problem| !self.reported_problems.contains(problem)) {
            self.planner.ledger.note(Event::new(EventKind::Problem, "", problem));
        }
        self.reported_problems = problems;
        let events =
            self.planner.ledger.take_events().into_iter().map(|event| Event { frame: self.frame, ..event });
        let frame = Frame { index: self.frame, events: events.collect(), rows };
        self.frame += u64::from(!frame.rows.is_empty());
        self.last_frame_end = Some(Instant::now());
        Ok(frame)
    }

    fn draw_viewport(&mut self, name: &str, draw: Draw) -> Result<Row> {
        let subject = self.subject(name).expect("a rebuild plans every viewport");
        let (profile, resolved, refill) =
            (self.profile(), &self.setup.viewports[name], self.setup.scene.device.refill);
        let time = refill.time.or(self.options.interactive.then_some(WINDOW_REFILL_TIME));
        let deadline = time.map(|time| Instant::now() + Duration::from_secs_f64(time.0.min(1e9) / 1e3));
        let tape = self.tape().clone();
        let job = Job {
            name,
            frame: self.frame,
            viewport: &self.setup.scene.viewports[name],
            resolved,
            camera: &self.setup.cameras[name],
            sources: &shown(&self.stocks, &resolved.volumes),
            upcoming: &upcoming(&self.stocks, &resolved.volumes).unwrap_or_default(),
            profile: &profile,
            parts: self.registry.pacing(),
            on_software: self.adapter_defaults().is_software,
            interactive: self.options.interactive,
            once: self.options.once,
            settled: matches!(draw, Draw::Settled | Draw::Refine | Draw::Final(_)),
            refill: if matches!(draw, Draw::Final(_)) {
                RefillLimit::NONE
            } else {
                RefillLimit { layers: refill.slices as usize, deadline }
            },
            cancel: &self.options.cancel,
            tape: &tape,
        };
        let state = &mut self.viewports[name];
        let before = state.strategy.clone();
        let plan = self.planner.plan_mut(name).expect("its subject has one");
        let (row, why) = state.draw(&job, subject, plan, &mut self.devices)?;
        if let Some(after) = state.strategy.as_ref().filter(|&after| Some(after) != before.as_ref()) {
            let reason = format!("{} to {after}: {why}", before.as_deref().unwrap_or("nothing"));
            self.planner.ledger.note(Event::new(EventKind::Select, name, reason));
        }
        let canvases = self.viewports.values().flat_map(|state| &state.canvases);
        Ok(Row {
            frame: self.frame,
            viewport: name.into(),
            resident_bytes: self.planner.ledger.resident_bytes(),
            budget_bytes: profile.budget,
            viewport_bytes: self.planner.plan(name).map_or(0, |plan| plan.bytes()),
            other_bytes: canvases.map(|canvas| canvas.bytes()).sum::<u64>()
                + self.devices.iter().map(|device| device.gpu.staging_bytes()).sum::<u64>(),
            ..row
        })
    }

    /// A viewport's final picture: fully loaded, settled and at full quality. Any problem is an error.
    pub fn render(&mut self, viewport: &str) -> Result<Picture> {
        self.settle(viewport)?;
        self.picture(viewport)
    }

    /// Draws a viewport until its picture is final, and returns the row of each frame that this took.
    pub fn settle(&mut self, viewport: &str) -> Result<Vec<Row>> {
        let check_loads = |session: &Self| {
            session.sources(viewport).into_iter().try_for_each(|source| match &source.load {
                Load::Failed(cause) => Err(Error::input(cause)),
                _ => Ok(()),
            })
        };
        // A volume that was refused for its size would first get a texture as large as the budget.
        check_loads(self)?;
        let mut rows = Vec::new();
        for _ in 0..MAX_SETTLING_FRAMES {
            rows.extend(self.draw(Draw::Final(viewport))?.rows);
            check_loads(self)?;
            self.viewports[viewport].problem.clone().map_or(Ok(()), Err)?;
            if rows.last().is_some_and(|row| row.quality != Some(State::Loading)) {
                return Ok(rows);
            }
        }
        Err(Error::input(format!(
            "the viewport `{viewport}` is still loading after {MAX_SETTLING_FRAMES} frames"
        )))
    }
}
