//! One opened volume in host memory: the time steps that are held, and the reads that fill them.

use std::sync::Arc;

use glam::UVec3;

use super::OnProgress;
use super::feed::{Loader, Script};
use crate::Result;
use crate::scene::{Paint, Stream, VolumeSpec};
use crate::strategy::{Load, Source, SourceId};
use crate::volume::{Landmarks, Lattice, Quality, Reader, Slice, Statistic, Volume};

/// Voxels per axis from which a volume that is never loaded gets its range and transfer function.
const SURVEY_EDGE: u32 = 32;

enum Feed {
    Reading(Loader),
    /// Reads the volume that a script will then hand over.
    ReadingAhead(Loader, Volume, Stream),
    Scripted(Script),
}

struct Step {
    source: Source,
    feed: Option<Feed>,
    /// An edited step is the only copy of the edit, so it is never dropped.
    edited: bool,
}

/// How far to take the arrival of data before a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    /// Take what has been read, and one frame of each script.
    Ready,
    /// Wait for the files, and leave the scripts.
    Files,
    /// Wait for everything.
    All,
}

pub(super) struct Stock {
    pub reader: Arc<dyn Reader>,
    pub piecewise: bool,
    /// The host memory of the volumes that the scene shows before it.
    pub bytes_before: u64,
    /// Least recently shown first.
    steps: Vec<Step>,
    shown: u32,
    upcoming: Option<u32>,
    /// For automatic transfer functions. They come from the first step that is shown
    /// and then stay, so that colours keep their meaning over time and through edits.
    pub landmarks: Landmarks,
    /// The slices that they were taken from; `None` once they are final.
    sampled_slices: Option<u32>,
}

impl Stock {
    pub fn new(reader: Arc<dyn Reader>, piecewise: bool, time: u32) -> Self {
        Self {
            reader,
            piecewise,
            bytes_before: 0,
            steps: Vec::new(),
            shown: time,
            upcoming: None,
            landmarks: Landmarks::of(&[]),
            sampled_slices: Some(0),
        }
    }

    fn step(&self, time: u32) -> Option<&Step> {
        self.steps.iter().find(|step| step.source.time == time)
    }

    /// The time step that is shown, once [`Self::show`] has been called.
    pub fn source(&self) -> Option<&Source> {
        self.step(self.shown).map(|step| &step.source)
    }

    /// The time step that is expected next, once it is in host memory.
    pub fn upcoming(&self) -> Option<&Source> {
        self.step(self.upcoming?).map(|step| &step.source).filter(|source| source.load == Load::Complete)
    }

    /// Whether another time step is expected.
    pub fn is_moving(&self) -> bool {
        self.upcoming.is_some()
    }

    pub fn source_ids(&self) -> impl Iterator<Item = SourceId> {
        self.steps.iter().map(|step| step.source.id)
    }

    pub fn is_loading(&self) -> bool {
        self.steps.iter().any(|step| step.feed.is_some())
    }

    /// Whether it holds just what opening `spec` would give.
    pub fn is_fresh(&self, spec: &VolumeSpec) -> bool {
        let is_sound = |step: &Step| !step.edited && !matches!(step.source.load, Load::Failed(_));
        spec.stream.is_none()
            && matches!(&self.steps[..], [only] if only.source.time == spec.time && is_sound(only))
    }

    /// Another stock of the steps that have arrived. Their voxels are not copied.
    pub fn shared(&self) -> Self {
        let arrived = self.steps.iter().filter(|step| step.feed.is_none());
        let steps = arrived.map(|step| Step { source: step.source.clone(), feed: None, ..*step }).collect();
        let sampled_slices = self.sampled_slices.map(|_| 0);
        Self { reader: self.reader.clone(), steps, upcoming: None, sampled_slices, ..*self }
    }

    /// Starts reading the step that `spec` names and, if time is moving, the one after. Returns the
    /// steps that were dropped to make room.
    pub fn show(&mut self, name: &str, spec: &VolumeSpec) -> Vec<SourceId> {
        let header = self.reader.header().clone();
        if spec.time != self.shown && !self.piecewise {
            let [now, before, frames] = [spec.time, self.shown, header.frames].map(u64::from);
            self.upcoming = Some(((2 * now + frames - before) % frames) as u32);
        }
        self.shown = spec.time;
        for time in self.upcoming.into_iter().chain([spec.time]) {
            let held = self.steps.iter().position(|step| step.source.time == time);
            let step =
                held.map(|index| self.steps.remove(index)).unwrap_or_else(|| self.start(name, spec, time));
            self.steps.push(step);
        }
        let statistic = spec.reduction.unwrap_or(Statistic::suiting(&header));
        self.steps.iter_mut().for_each(|step| step.source.statistic = statistic);

        let capacity = (super::host_memory::cache_bytes() / header.frame_bytes()).max(2);
        let surplus = self.steps.len().saturating_sub(capacity as usize);
        self.steps.extract_if(..surplus, |step| !step.edited).map(|step| step.source.id).collect()
    }

    fn start(&mut self, name: &str, spec: &VolumeSpec, time: u32) -> Step {
        let mut source = Source::new(name, self.reader.clone(), time, Load::Arriving);
        if self.piecewise {
            source.load =
                self.survey(time).map_or_else(|cause| Load::Failed(cause.to_string()), |()| Load::Piecewise);
            source.range = [self.landmarks.low, self.landmarks.top];
            return Step { source, feed: None, edited: false };
        }
        if let Err(cause) = super::host_memory::check_fits(&source, self.bytes_before) {
            source.load = Load::Failed(cause.to_string());
            return Step { source, feed: None, edited: false };
        }
        let loader = Loader::start(self.reader.clone(), time);
        let feed = match &spec.stream {
            Some(stream) => Feed::ReadingAhead(loader, source.volume.clone(), stream.clone()),
            None => Feed::Reading(loader),
        };
        Step { source, feed: Some(feed), edited: false }
    }

    /// Samples a volume that is not loaded on a coarse lattice of its coarsest level.
    fn survey(&mut self, time: u32) -> Result<()> {
        let Some(pieces) = self.reader.pieces().filter(|_| self.sampled_slices.is_some()) else {
            return Ok(());
        };
        let levels = pieces.levels();
        let dims = levels[levels.len() - 1];
        let size = dims.min(UVec3::splat(SURVEY_EDGE));
        let stride = dims / size;
        let lattice = Lattice { origin: (dims - (size - 1) * stride) / 2, size, stride };
        let voxels = pieces.read_lattice(time, levels.len() - 1, lattice)?;
        let flat = UVec3::new(size.x, size.y * size.z, 1);
        let mut header = self.reader.header().clone();
        header.grid.dims = flat;
        let mut survey = Volume::empty(header);
        survey.deliver(0, Slice::new(voxels, flat.truncate(), Quality::Full));
        (self.landmarks, self.sampled_slices) = (survey.landmarks(), None);
        Ok(())
    }

    /// Takes in arrivals. Returns a reason to run the providers again, if there is one.
    pub fn receive(&mut self, arrival: Arrival, on_progress: Option<&OnProgress>) -> Option<&'static str> {
        let mut reason = None;
        for step in self.steps.iter_mut().filter(|step| step.feed.is_some()) {
            step.receive(arrival, on_progress);
            step.source.range = step.source.volume.statistics().range().unwrap_or_default();
            reason = reason.or(step.feed.is_none().then_some("loaded"));
        }
        self.resample().then_some("more data arrived").filter(|_| reason.is_none()).or(reason)
    }

    /// Takes the landmarks again each time that the slices have doubled, until they are all there.
    fn resample(&mut self) -> bool {
        let (Some(sampled), Some(step)) = (self.sampled_slices, self.step(self.shown)) else { return false };
        let (volume, slices) = match &step.feed {
            Some(Feed::Reading(loader)) if loader.arrived > 2 * sampled => {
                (&step.source.volume, Some(loader.arrived))
            }
            Some(Feed::Reading(_) | Feed::ReadingAhead(..)) => return false,
            Some(Feed::Scripted(script)) => (&script.whole, None),
            None => (&step.source.volume, None),
        };
        (self.landmarks, self.sampled_slices) = (volume.landmarks(), slices);
        true
    }

    /// Edits the step that is shown.
    pub fn paint(&mut self, paint: &Paint) {
        let Some(step) = self.steps.iter_mut().find(|step| step.source.time == self.shown) else { return };
        // Or a slice that arrives later would undo the edit.
        if let Some(Feed::Scripted(script)) = &mut step.feed {
            script.whole.paint(paint.origin, paint.size, paint.value);
        }
        step.source.volume.paint(paint.origin, paint.size, paint.value);
        step.source.range = step.source.volume.statistics().range().unwrap_or_default();
        step.edited = true;
    }
}

impl Step {
    fn receive(&mut self, arrival: Arrival, on_progress: Option<&OnProgress>) {
        let Source { volume, name, .. } = &mut self.source;
        let read = |loader: &mut Loader, volume: &mut Volume| loop {
            let ended = loader.receive(volume, arrival != Arrival::Ready);
            on_progress.inspect(|report| report(name, loader.arrived, volume.header().grid.dims.z));
            if ended.is_some() || arrival == Arrival::Ready {
                break ended;
            }
        };
        let mut ended = None;
        if let Some(Feed::ReadingAhead(loader, whole, stream)) = &mut self.feed {
            match read(loader, whole) {
                Some(Ok(())) => self.feed = Some(Feed::Scripted(Script::new(stream, whole.clone()))),
                failed => ended = failed,
            }
        }
        match &mut self.feed {
            Some(Feed::Reading(loader)) => ended = read(loader, volume),
            Some(Feed::Scripted(script)) if arrival != Arrival::Files => {
                ended = script.advance(volume, arrival == Arrival::All).then_some(Ok(()))
            }
            _ => {}
        }
        if let Some(ended) = ended {
            self.source.load =
                ended.map_or_else(|cause| Load::Failed(cause.to_string()), |()| Load::Complete);
            self.feed = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Generator;

    #[test]
    fn the_end_of_a_load_asks_for_one_rebuild() {
        let stream = Some(Stream { rate: 4.0, ..Stream::default() });
        let spec = VolumeSpec {
            generate: Some(Generator::Clouds),
            dims: Some([4, 4, 12]),
            stream,
            ..VolumeSpec::default()
        };
        let mut stock = Stock::new(spec.open("".as_ref()).unwrap(), false, 0);
        stock.show("clouds", &spec);
        stock.receive(Arrival::Files, None);
        let reasons = [(); 4].map(|()| stock.receive(Arrival::Ready, None));
        assert_eq!(reasons, [None, None, Some("loaded"), None]);
    }
}
