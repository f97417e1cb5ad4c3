//! The pictures against which a run's error is taken.

use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::measure::compare::flip;
use crate::measure::held::{Edits, edited, hold};
use crate::scene::{Document, Flaw, Timeline, require};
use crate::session::{Session, Setup};
use crate::{Picture, Result};

const MAX_FRAMES: u32 = 64;
/// References are kept for later combinations up to this size.
const KEPT_BYTES: usize = 1 << 30;

/// What an experiment says under `reference`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ReferenceSpec {
    frames: u32,
    step: f64,
    set: Edits,
}

impl Default for ReferenceSpec {
    fn default() -> Self {
        Self { frames: 4, step: 0.125, set: Edits::new() }
    }
}

/// Pictures by frame and viewport.
pub type Pictures = IndexMap<(u64, String), Picture>;

pub struct Reference {
    pub pictures: Pictures,
    /// Per viewport, the largest FLIP error of a reference with twice the step.
    pub doubt: IndexMap<String, f64>,
}

impl ReferenceSpec {
    pub fn check(&self) -> Result<(), Flaw> {
        require((1..=MAX_FRAMES).contains(&self.frames), "frames", format!("there must be 1 to {MAX_FRAMES}"))
    }

    /// Whether a frame is one of those that are compared: evenly spaced, and ending with the last.
    pub fn compares(&self, frame: u64, frames: u32) -> bool {
        let passed = |frame: u64| frame * u64::from(self.frames) / u64::from(frames);
        passed(frame + 1) > passed(frame)
    }

    /// What turns a scene into its reference, with a step so many times as long.
    pub fn edits(&self, setup: &Setup, step_factor: f64) -> Edits {
        let mut edits = Edits::from([("device".into(), Value::Null)]);
        for name in setup.scene.viewports.keys() {
            edits.extend(["strategy", "pacing"].map(|key| (format!("viewports.{name}.{key}"), Value::Null)));
            let step = (format!("viewports.{name}.params.step"), json!(self.step * step_factor));
            edits.extend(setup.takes_step(name).then_some(step));
        }
        edits.extend(self.set.clone());
        edits
    }

    fn draw(&self, session: &mut Session, document: &Document, edits: &Edits) -> Result<Pictures> {
        let (document, mut pictures) = (edited(document, edits)?, Pictures::new());
        let timeline = Timeline::read(&document)?;
        session.restart(&document)?;
        for (frame, mut commands) in (0..).zip(timeline.commands()) {
            hold(&mut commands, edits);
            commands.iter().try_for_each(|command| session.apply(command))?;
            if self.compares(frame, timeline.frames()) {
                for name in session.status().viewports.into_keys() {
                    pictures.insert((frame, name.clone()), session.render(&name)?);
                }
            }
        }
        Ok(pictures)
    }
}

/// The references drawn so far, by their scenes, oldest first.
#[derive(Default)]
pub struct References(VecDeque<(Value, Rc<Reference>)>);

impl References {
    /// The reference of a scene. It leaves the session on another.
    pub fn of(
        &mut self,
        spec: &ReferenceSpec,
        session: &mut Session,
        document: &Document,
    ) -> Result<Rc<Reference>> {
        let setup = Setup::new(document, session.registry())?;
        let edits = spec.edits(&setup, 1.0);
        let scene = edited(document, &edits)?.tree().clone();
        if let Some((_, known)) = self.0.iter().find(|(known, _)| *known == scene) {
            return Ok(known.clone());
        }
        let pictures = spec.draw(session, document, &edits)?;
        let mut doubt = IndexMap::new();
        for (place, coarser) in spec.draw(session, document, &spec.edits(&setup, 2.0))? {
            let largest = doubt.entry(place.1.clone()).or_default();
            *largest = flip(&pictures[&place], &coarser).mean().max(*largest);
        }
        let reference = Rc::new(Reference { pictures, doubt });
        self.0.push_back((scene, reference.clone()));
        while self.0.len() > 1 && self.bytes() > KEPT_BYTES {
            self.0.pop_front();
        }
        Ok(reference)
    }

    /// A reference counts as at least 1 MiB, which bounds the length of the list.
    fn bytes(&self) -> usize {
        let bytes = |reference: &Reference| -> usize {
            reference.pictures.values().map(|picture| size_of_val(&picture.pixels[..])).sum()
        };
        self.0.iter().map(|(_, reference)| bytes(reference).max(1 << 20)).sum()
    }
}
