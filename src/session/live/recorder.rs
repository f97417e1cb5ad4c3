//! Recording: each frame that is drawn becomes a frame of a timeline, with what changed before it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::worker::Worker;
use crate::scene::{Command, Document, Paint, Timeline};
use crate::session::{Draw, Need};
use crate::{Error, Result};

/// The YAML reader takes a million parts, and a scene may have 32 MiB. The rest is left for the scene
/// itself and for indentation.
const MAX_PARTS: usize = 800_000;
const MAX_BYTES: usize = 12 << 20;
/// The parts and bytes of an event without its values.
const EVENT_SIZE: [usize; 2] = [9, 40];

pub(super) struct Recorder {
    path: PathBuf,
    /// The scene before the first frame.
    start: Document,
    /// The scene as the timeline leaves it.
    last: Document,
    timeline: Timeline,
    /// Voxel edits since the last frame. They are the only changes that the scene does not show.
    paints: Vec<Paint>,
    parts: usize,
    bytes: usize,
}

/// As a YAML reader counts them: a list or a map has a start and an end.
fn parts_of(value: &Value) -> usize {
    match value {
        Value::Array(items) => 2 + items.iter().map(parts_of).sum::<usize>(),
        Value::Object(map) => 2 + map.len() + map.values().map(parts_of).sum::<usize>(),
        _ => 1,
    }
}

impl Recorder {
    fn is_full(&self) -> bool {
        self.parts > MAX_PARTS || self.bytes > MAX_BYTES
    }

    fn add_frame(&mut self, scene: &Document, refine: bool) {
        if self.is_full() {
            return;
        }
        let (set, paints) = (self.last.changes_to(scene), std::mem::take(&mut self.paints));
        if refine || !set.is_empty() || !paints.is_empty() {
            let values = json!([set, paints]);
            self.parts += EVENT_SIZE[0] * paints.len().max(1) + parts_of(&values) - 6;
            self.bytes += EVENT_SIZE[1] + values.to_string().len();
        }
        self.timeline.push_frame(set, paints, refine);
        self.last = scene.clone();
    }

    fn save(&self) -> Result<()> {
        let mut scene = self.start.clone();
        scene.set("timeline", json!(self.timeline), None)?;
        scene.save(&self.path).map(drop)
    }
}

impl Worker {
    /// The frames that have been recorded, while it records.
    pub(super) fn recorded_frames(&self) -> Option<u32> {
        self.recorder.as_ref().map(|recorder| recorder.timeline.frames())
    }

    /// From now on the session draws as a replay would, so that the replay comes out as it does.
    pub(super) fn start_recording(&mut self, path: &Path) -> Result<()> {
        self.stop_recording()?;
        let start = self.scene();
        if start.is_on_disk()
            && path.canonicalize().is_ok_and(|path| Some(path) == start.path().canonicalize().ok())
        {
            return Err(Error::in_file(path, "it is the scene that is open; record into another file"));
        }
        let (path, last) = (path.into(), self.session.document().clone());
        let recorder = Recorder {
            path,
            start,
            last,
            timeline: Timeline::default(),
            paints: Vec::new(),
            parts: 0,
            bytes: 0,
        };
        // Better to learn now than at the end that the file cannot be written.
        recorder.save().map_err(|cause| Error::input(format!("cannot record: {cause}")))?;
        self.session.restart(&recorder.start)?;
        self.saves = Default::default();
        self.set_recorder(Some(recorder));
        Ok(())
    }

    fn set_recorder(&mut self, recorder: Option<Recorder>) {
        (self.session.options.interactive, self.inbox.patient) = (recorder.is_none(), recorder.is_some());
        self.recorder = recorder;
    }

    /// Writes the recording. If that fails, it goes on.
    pub(super) fn stop_recording(&mut self) -> Result<()> {
        let is_unfinished = self.session.need() != Need::Nothing && !self.has_left_recorded_scene();
        let Some(recorder) = &mut self.recorder else { return Ok(()) };
        if is_unfinished {
            recorder.add_frame(self.session.document(), true);
        }
        recorder.save().map_err(|cause| Error::input(format!("the recording is not saved yet: {cause}")))?;
        let full = if recorder.is_full() { "; a scene can hold no more" } else { "" };
        self.outbox.tell(format!(
            "Recorded {} frame(s) in {}{full}",
            recorder.timeline.frames(),
            recorder.path.display()
        ));
        self.set_recorder(None);
        Ok(())
    }

    /// The paths of another file start elsewhere.
    fn has_left_recorded_scene(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.start.path() != self.session.document().path())
    }

    /// Stops a recording that cannot go on.
    pub(super) fn end_recording_if_due(&mut self) -> Result<()> {
        let is_due = self.has_left_recorded_scene() || self.recorder.as_ref().is_some_and(Recorder::is_full);
        if is_due { self.stop_recording() } else { Ok(()) }
    }

    /// Carries out a command that may edit voxels.
    pub(super) fn apply(&mut self, command: &Command) -> Result<()> {
        self.session.apply(command)?;
        if let (Some(recorder), Command::Paint(paint)) = (&mut self.recorder, command) {
            recorder.paints.push(paint.clone());
        }
        Ok(())
    }

    /// What to draw in place of `draw`: a replay draws every viewport.
    pub(super) fn as_recorded(&self, draw: Draw<'static>) -> Draw<'static> {
        match self.recorder {
            None => draw,
            Some(_) if draw == Draw::Refine || self.session.refines => Draw::Settled,
            Some(_) => Draw::All,
        }
    }

    /// Takes note of a finished frame.
    pub(super) fn record_frame(&mut self, draw: Draw) {
        let is_elsewhere = self.has_left_recorded_scene();
        if let Some(recorder) = self.recorder.as_mut().filter(|_| !is_elsewhere) {
            recorder.add_frame(self.session.document(), draw == Draw::Settled);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_recording_can_be_read_again() {
        let folder = tempfile::tempdir().unwrap();
        let start = Document::parse("viewports: {main: {}}", &folder.path().join("scene.yaml")).unwrap();
        let (path, last, mut scene) = (folder.path().join("long.yaml"), start.clone(), start.clone());
        let timeline = Timeline::default();
        let mut recorder = Recorder { path, start, last, timeline, paints: Vec::new(), parts: 0, bytes: 0 };
        for frame in 0.. {
            scene.set("viewports.main.camera.position", json!([frame, 0.5, 0.25]), None).unwrap();
            recorder.add_frame(&scene, false);
            if recorder.is_full() {
                break;
            }
        }
        recorder.save().unwrap();
        assert_eq!(Timeline::read(&Document::read(&recorder.path).unwrap()).unwrap(), recorder.timeline);
    }
}
