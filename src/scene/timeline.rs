//! The timeline, and the commands that it and the window send to a session.

use glam::UVec3;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::dotted::within;
use super::timeline_event::Event;
use super::{Document, Flaw, Motion, Scene, at_most, below, or_default, require};
use crate::Result;

const MAX_FRAMES: usize = 10_000_000;

/// One change to a running scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Sets dotted keys of the scene, all or none. Null removes a key.
    Set {
        /// The keys and their values.
        values: IndexMap<String, Value>,
        /// The key of the scene file under which they are written, for messages.
        asked_by: Option<String>,
    },
    /// Turns every camera about its `up` through its target, by degrees.
    Orbit(f64),
    /// Makes every camera's target look this many times as large.
    Zoom(f64),
    /// Takes cameras one step along a path.
    Move {
        /// The step.
        motion: Motion,
        /// The only viewport whose camera moves; otherwise all do.
        viewport: Option<String>,
        /// The event's key in the scene file, for messages.
        asked_by: String,
    },
    /// Has the next frame drawn at full quality, as the window does when the user rests.
    Refine,
    /// Advances every time series by this many steps, wrapping at its end.
    Play(u32),
    /// Overwrites a box of voxels.
    Paint(Paint),
}

impl Command {
    /// Sets one dotted key.
    pub fn set(key: impl Into<String>, value: impl Serialize) -> Self {
        let value = serde_json::to_value(value).expect("scene values have text keys");
        Self::Set { values: [(key.into(), value)].into(), asked_by: None }
    }

    /// Whether it leaves all of a scene as it is, apart from cameras.
    pub fn changes_only_cameras(&self, scene: &Scene) -> bool {
        let is_camera = |key: &String| {
            let mut names = scene.viewports.keys();
            names.any(|name| within(key, &format!("viewports.{name}.camera")).is_some())
        };
        match self {
            Self::Set { values, .. } => values.keys().all(is_camera),
            Self::Play(_) => false,
            Self::Orbit(_) | Self::Zoom(_) | Self::Move { .. } | Self::Refine | Self::Paint(_) => true,
        }
    }
}

/// An edit of the voxels in host memory. The file stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paint {
    /// The volume's name.
    pub volume: String,
    /// The first voxel.
    #[schemars(with = "[u32; 3]")]
    pub origin: UVec3,
    /// Voxels per axis.
    #[schemars(with = "[u32; 3]")]
    pub size: UVec3,
    /// The physical value to write.
    pub value: f64,
}

/// What happens on which frame of a replay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Timeline {
    frames: Option<u32>,
    #[serde(default, deserialize_with = "or_default")]
    events: Vec<Event>,
}

impl Timeline {
    /// Reads and checks a document's timeline. Without one, there is one frame.
    pub fn read(document: &Document) -> Result<Self> {
        let timeline = document.section::<Option<Self>>("timeline")?.unwrap_or_default();
        timeline.check().map_err(|flaw| document.locate(below("timeline")(flaw)))?;
        Ok(timeline)
    }

    fn check(&self) -> Result<(), Flaw> {
        require(self.frames() > 0, "frames", "there must be at least one")?;
        at_most(MAX_FRAMES, self.frames() as usize, "frames")?;
        (self.events.iter().enumerate())
            .try_for_each(|(index, event)| event.check().map_err(below(&format!("events.{index}"))))
    }

    /// How many frames a replay draws: as stated, or else up to the last event.
    pub fn frames(&self) -> u32 {
        let last_event =
            || self.events.iter().map(|event| event.until.unwrap_or(event.at.saturating_add(1))).max();
        self.frames.or_else(last_event).unwrap_or(1)
    }

    /// Refuses a frame past its end.
    pub fn check_frame(&self, frame: u32) -> Result<(), String> {
        let last = self.frames() - 1;
        (frame <= last)
            .then_some(())
            .ok_or_else(|| format!("there is no frame {frame}: the timeline has frames 0 to {last}"))
    }

    /// A warning, if events come after its last frame. They are no error, so that `frames` can shorten a run.
    pub fn unreached(&self) -> Option<String> {
        let last = self.frames() - 1;
        let mut late = self.events.iter().enumerate().filter(|(_, event)| event.at > last);
        let (index, Event { at, .. }) = late.next()?;
        Some(format!(
            "{} event(s) never happen, since the last frame is {last}: timeline.events.{index} is at frame {at}",
            1 + late.count()
        ))
    }

    /// The commands of each frame in turn: its moves, then its edits, each in the order written.
    pub fn commands(&self) -> impl Iterator<Item = Vec<Command>> + Send + use<> {
        let mut waiting: Vec<(usize, Event)> = self.events.iter().cloned().enumerate().collect();
        waiting.sort_by_key(|(index, event)| std::cmp::Reverse((event.at, *index)));
        let mut running: Vec<(usize, Event)> = Vec::new();
        (0..self.frames()).map(move |frame| {
            running.retain(|(_, event)| event.until.is_some_and(|until| until >= frame));
            running.extend(std::iter::from_fn(|| waiting.pop_if(|(_, event)| event.at == frame)));
            let moves = running.iter().flat_map(|(index, event)| event.moves(*index, frame));
            moves.chain(running.iter().flat_map(|(index, event)| event.edits(*index))).collect()
        })
    }

    /// Every `set`, `paint` and keyframe in the order of play, for checking them before the first frame.
    pub fn edits(&self) -> Vec<Command> {
        let mut events: Vec<_> = self.events.iter().enumerate().collect();
        events.sort_by_key(|(_, event)| event.at);
        events
            .into_iter()
            .flat_map(|(index, event)| event.keyframe(index, 1.0).into_iter().chain(event.edits(index)))
            .collect()
    }

    /// Adds a frame to a timeline that is being recorded, which starts as the default one.
    pub fn push_frame(&mut self, set: IndexMap<String, Value>, paints: Vec<Paint>, refine: bool) {
        let at = self.frames.unwrap_or(0);
        self.events.extend(Event::recorded(at, set, paints, refine));
        self.frames = Some(at + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(events: &str) -> Vec<Vec<Command>> {
        let document =
            Document::parse(&format!("timeline: {{frames: 6, events: {events}}}"), "test".as_ref()).unwrap();
        Timeline::read(&document).unwrap().commands().collect()
    }

    #[test]
    fn a_move_starts_after_its_first_frame_and_is_complete_on_its_last() {
        let turn = || vec![Command::Orbit(30.0)];
        assert_eq!(
            commands("[{at: 1, until: 4, orbit: 90}]"),
            [vec![], vec![], turn(), turn(), turn(), vec![]]
        );
    }

    #[test]
    fn playing_spreads_whole_steps_over_the_frames() {
        let step = || vec![Command::Play(1)];
        assert_eq!(
            commands("[{at: 0, until: 4, play: 2}]"),
            [vec![], vec![], step(), vec![], step(), vec![]]
        );
    }
}
