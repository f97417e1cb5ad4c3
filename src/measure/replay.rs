//! Measuring: plays a timeline without a window, times it afresh and records it.

use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde::Serialize;

use super::playthrough::Playthrough;
use super::run_folder::REPEATS;
use super::run_writer::RunWriter;
use super::summary::Tally;
use super::table::Table;
use super::{Distribution, Provenance, RunFolder, Summary};
use crate::scene::{Document, Timeline};
use crate::session::{Frame, Options, Row};
use crate::{Error, Result};

/// A wait between frames notices an interruption within this time.
const WAIT_SLICE: Duration = Duration::from_millis(50);

/// How a [`Replay`] measures, and what it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    /// The frames that are drawn and thrown away first, to build pipelines and raise the GPU's clocks.
    pub warmup: u32,
    /// How often the timeline is played, each time from an empty GPU.
    pub repeats: u32,
    /// Whether every picture of the first repeat is kept as a PNG file.
    pub pictures: bool,
}

impl Default for Method {
    fn default() -> Self {
        Self { warmup: 3, repeats: 1, pictures: false }
    }
}

/// A row of `repeats.csv`.
#[derive(Default, Serialize)]
struct Repeated {
    repeat: u32,
    #[serde(flatten)]
    row: Row,
}

/// A scene that is loaded and ready to be played.
pub struct Replay {
    play: Playthrough,
    method: Method,
}

impl Replay {
    /// Opens a scene and waits for its files.
    pub fn open(document: &Document, options: Options) -> Result<Self> {
        Ok(Self { play: Playthrough::open(document, options)?, method: Method::default() })
    }

    /// The same with another method than the default.
    pub fn with(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// How many frames its timeline has.
    pub fn frames(&self) -> u32 {
        self.play.timeline.frames()
    }

    /// What it will play.
    pub fn timeline(&self) -> &Timeline {
        &self.play.timeline
    }

    /// Draws every frame, waiting for `interval` between them, and writes the run's files. `on_frame`
    /// hears of each frame of each repeat once its rows are written. A run that an error or
    /// `Options::cancel` stops still gets its summary and report.
    pub fn run(
        mut self,
        folder: &RunFolder,
        interval: Option<Duration>,
        mut on_frame: impl FnMut(&Frame),
    ) -> Result<Summary> {
        self.warm_up()?;
        let (frames, Self { mut play, method }) = (self.frames(), self);
        let mut provenance = Provenance::new(&play);
        let mut writer = RunWriter::new(folder, &play, method.pictures)?;
        let mut repeats = (method.repeats > 1).then(|| Repeats::new(folder, frames)).transpose()?;

        let played = (0..method.repeats.max(1)).try_for_each(|repeat| {
            play.rewind()?;
            let played = (0..frames).try_for_each(|index| {
                interval.filter(|_| index > 0).map_or(Ok(()), |interval| wait(&play, interval))?;
                play.session.tape().record();
                let frame = play.step()?;
                let readings = play.session.tape().stop();
                if repeat == 0 {
                    provenance.follow(&frame, &play.session);
                    writer.add(&frame, &readings, &mut play.session)?;
                } else {
                    writer.tally.add_times(&frame);
                }
                repeats.iter_mut().try_for_each(|repeats| repeats.add(repeat, &frame))?;
                on_frame(&frame);
                Ok(())
            });
            if repeat == 0 {
                writer.end_frames(&mut play.session, &played);
            }
            played.map(|()| repeats.iter_mut().for_each(|repeats| repeats.end_one(&provenance)))
        });
        writer.finish(provenance, played, |summary| Summary {
            interval_ms: interval.map(|interval| interval.as_secs_f64() * 1e3),
            warmup: method.warmup,
            refusals: play.refusals.clone(),
            repeats: repeats.map(|repeats| repeats.gpu_ms).unwrap_or_default(),
            ..summary
        })
    }

    fn warm_up(&mut self) -> Result<()> {
        match (0..self.method.warmup).try_for_each(|_| self.play.step().map(drop)) {
            // The run will meet the same bad input, and keep the frames before it.
            Ok(()) | Err(Error::Input(_)) => self.play.rewind(),
            failed => failed,
        }
    }
}

fn wait(play: &Playthrough, interval: Duration) -> Result<()> {
    let start = Instant::now();
    while let Some(left) = interval.checked_sub(start.elapsed()) {
        play.check_cancel()?;
        std::thread::sleep(left.min(WAIT_SLICE));
    }
    Ok(())
}

/// Keeps the repeats of a run apart.
struct Repeats {
    rows: Table<Repeated>,
    frames: u32,
    current: Tally,
    gpu_ms: Vec<IndexMap<String, Distribution>>,
}

impl Repeats {
    fn new(folder: &RunFolder, frames: u32) -> Result<Self> {
        let rows = folder.table(REPEATS, &Repeated::default())?;
        Ok(Self { rows, frames, current: Tally::new(frames), gpu_ms: Vec::new() })
    }

    fn add(&mut self, repeat: u32, frame: &Frame) -> Result<()> {
        self.current.add_times(frame);
        self.rows
            .append(&frame.rows.iter().map(|row| Repeated { repeat, row: row.clone() }).collect::<Vec<_>>())
    }

    fn end_one(&mut self, provenance: &Provenance) {
        let ended = std::mem::replace(&mut self.current, Tally::new(self.frames));
        let viewports = ended.into_summary(provenance.clone()).viewports.into_iter();
        self.gpu_ms.push(viewports.filter_map(|(name, viewport)| Some((name, viewport.gpu_ms?))).collect());
    }
}
