//! One entry of a timeline, and the commands that it gives on each of its frames.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::motion::RandomPoses;
use super::{CameraSpec, Command, Flaw, Motion, Paint, below, require};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Event {
    /// Its frame, from 0.
    pub at: u32,
    /// The frame on which its moves are complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<u32>,
    /// Degrees about `up` through the target.
    #[serde(skip_serializing_if = "Option::is_none")]
    orbit: Option<f64>,
    /// How many times as large the target will look.
    #[serde(skip_serializing_if = "Option::is_none")]
    zoom: Option<f64>,
    /// Forward, in distances to the target: 2 ends as far behind it as it began before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    fly: Option<f64>,
    /// A new pose on every frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    random: Option<RandomPoses>,
    /// A keyframe: the camera to arrive at.
    #[serde(skip_serializing_if = "Option::is_none")]
    camera: Option<CameraSpec>,
    /// The only viewport that follows the keyframe.
    #[serde(skip_serializing_if = "Option::is_none")]
    viewport: Option<String>,
    /// Starts and ends the moves gently.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ease: bool,
    /// Time steps to advance.
    #[serde(skip_serializing_if = "Option::is_none")]
    play: Option<u32>,
    /// Dotted keys of the scene, with their new values.
    #[serde(skip_serializing_if = "Option::is_none")]
    set: Option<IndexMap<String, Value>>,
    /// An edit of voxels.
    #[serde(skip_serializing_if = "Option::is_none")]
    paint: Option<Paint>,
    /// Draws this frame at full quality, whatever the controllers.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    refine: bool,
}

impl Event {
    /// The events of one recorded frame.
    pub fn recorded(
        at: u32,
        set: IndexMap<String, Value>,
        paints: Vec<Paint>,
        refine: bool,
    ) -> impl Iterator<Item = Self> {
        let edit = Self { at, set: (!set.is_empty()).then_some(set), refine, ..Self::default() };
        let paints = paints.into_iter().map(move |paint| Self { at, paint: Some(paint), ..Self::default() });
        edit.is_sudden().then_some(edit).into_iter().chain(paints)
    }

    fn is_sudden(&self) -> bool {
        self.set.is_some() || self.paint.is_some() || self.refine
    }

    pub fn check(&self) -> Result<(), Flaw> {
        let steers = [self.orbit, self.zoom, self.fly].iter().any(Option::is_some) || self.random.is_some();
        require(
            steers || self.camera.is_some() || self.play.is_some() || self.is_sudden(),
            "",
            "it does nothing; add `set`, `orbit`, `zoom`, `fly`, `random`, `camera`, `play`, `paint` or `refine`",
        )?;
        require(self.until.is_none_or(|until| until > self.at), "until", "it must come after `at`")?;
        require(
            self.until.is_none() || !self.is_sudden(),
            "until",
            "`set`, `paint` and `refine` happen at once; leave `until` out",
        )?;
        require(self.zoom.is_none_or(|factor| factor > 0.0), "zoom", "it must be above 0")?;
        require(self.camera.is_none() || !steers, "camera", "a keyframe takes no other move of the camera")?;
        require(self.viewport.is_none() || self.camera.is_some(), "viewport", "it belongs with `camera`")?;
        require(!self.ease || self.until.is_some(), "ease", "it needs `until`")?;
        self.camera.map_or(Ok(()), |camera| camera.check()).map_err(below("camera"))?;
        self.random.map_or(Ok(()), |poses| poses.check()).map_err(below("random"))
    }

    fn moving(&self, index: usize, motion: Motion) -> Command {
        Command::Move {
            motion,
            viewport: self.viewport.clone(),
            asked_by: format!("timeline.events.{index}"),
        }
    }

    /// A share of the way to its keyframe, if it has one.
    pub fn keyframe(&self, index: usize, share: f64) -> Option<Command> {
        self.camera.map(|camera| self.moving(index, Motion::Toward(camera, share)))
    }

    /// The moves of one frame. Frame `at` still shows the start, and frame `until` the end.
    pub fn moves(&self, index: usize, frame: u32) -> impl Iterator<Item = Command> {
        let (first, count) = self.until.map_or((self.at, 1), |until| (self.at + 1, until - self.at));
        let moves = frame.checked_sub(first).filter(|&done| done < count).map(|done| {
            // In frames, so that even steps are exactly equal.
            let (whole, steps) = (f64::from(count), self.play.unwrap_or(0));
            let [before, after] = [done, done + 1].map(f64::from).map(|frames| match self.ease {
                true => whole * (frames / whole).powi(2) * (3.0 - 2.0 * frames / whole),
                false => frames,
            });
            let part = |amount: f64| amount * (after - before) / whole;
            let steps_after = |done: u32| (u64::from(steps) * u64::from(done) / u64::from(count)) as u32;
            let random = self.random.map(|poses| poses.step_from(done));
            [
                self.orbit.map(|degrees| Command::Orbit(part(degrees))),
                self.zoom.map(|factor| Command::Zoom(factor.powf(part(1.0)))),
                self.fly.map(|distances| self.moving(index, Motion::Fly(part(distances)))),
                random.map(|(turn, _)| self.moving(index, Motion::Turn(turn))),
                random.filter(|&(_, factor)| factor != 1.0).map(|(_, factor)| Command::Zoom(factor)),
                self.keyframe(index, (after - before) / (whole - before)),
                Some(steps_after(done + 1) - steps_after(done)).filter(|&steps| steps > 0).map(Command::Play),
            ]
        });
        moves.into_iter().flatten().flatten()
    }

    /// What happens at once.
    pub fn edits(&self, index: usize) -> impl Iterator<Item = Command> {
        let asked_by = Some(format!("timeline.events.{index}.set"));
        let set = self.set.clone().map(|values| Command::Set { values, asked_by });
        [set, self.paint.clone().map(Command::Paint), self.refine.then_some(Command::Refine)]
            .into_iter()
            .flatten()
    }
}
