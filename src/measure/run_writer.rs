//! Writes a run's files as its frames go by.

use serde::Serialize;
use serde_json::json;

use super::playthrough::Playthrough;
use super::report::{self, Thumbnail, Trace};
use super::run_folder::{EVENTS, FORECASTS, FRAMES, SCENE, SUMMARY, TIMINGS};
use super::summary::Tally;
use super::table::Table;
use super::timings::TimingRow;
use super::{Provenance, RunFolder, SceneFile, Summary, pictures};
use crate::pacing::Reading;
use crate::session::{Frame, Row, Session};
use crate::strategy::{Event, EventKind};
use crate::{Error, Result};

/// Readings serve only a run that gets its summary, so they need not outlive the process and are written in batches.
const READINGS_PER_WRITE: usize = 512;

/// A row of `forecasts.csv`, which exists where a scene watches predictors.
#[derive(Serialize)]
struct Watched {
    frame: u64,
    viewport: String,
    predictor: String,
    predicted_ms: f64,
    gpu_ms: f64,
}

impl Watched {
    fn of(row: &Row) -> impl Iterator<Item = Self> {
        let Row { frame, gpu_ms, .. } = *row;
        row.watched.iter().cloned().map(move |(predictor, predicted_ms)| Self {
            frame,
            viewport: row.viewport.clone(),
            predictor,
            predicted_ms,
            gpu_ms,
        })
    }
}

pub(super) struct RunWriter<'a> {
    folder: &'a RunFolder,
    keeps_pictures: bool,
    rows: Table<Row>,
    events: Table<Event>,
    timings: Table<TimingRow>,
    unwritten_readings: Vec<(u64, Reading)>,
    forecasts: Option<Table<Watched>>,
    pub tally: Tally,
    trace: Trace,
    thumbnails: Vec<Thumbnail>,
    last_pictures: indexmap::IndexMap<String, String>,
    scene_file: SceneFile,
}

impl<'a> RunWriter<'a> {
    /// Starts the files of a playthrough that has drawn nothing.
    pub fn new(folder: &'a RunFolder, play: &Playthrough, keeps_pictures: bool) -> Result<Self> {
        folder.prepare()?;
        let rows = folder.table(FRAMES, &Row::default())?;
        // The session's scene also has the render type that was chosen for a bare volume.
        let mut scene = play.session.document().tree().clone();
        scene["timeline"] = json!(play.timeline);
        folder.write(SCENE, format!("{scene:#}\n"))?;
        Ok(Self {
            folder,
            keeps_pictures,
            rows,
            events: folder.table(EVENTS, &Event::new(EventKind::Problem, "", ""))?,
            timings: folder.table(TIMINGS, &TimingRow::default())?,
            unwritten_readings: Vec::new(),
            forecasts: None,
            tally: Tally::new(play.timeline.frames()),
            trace: Trace::new(play.timeline.frames()),
            thumbnails: Vec::new(),
            last_pictures: Default::default(),
            scene_file: SceneFile::new(play.document.path(), folder.path())?,
        })
    }

    /// Writes the frame that was just drawn. Its rows come last, so a frame that has them has its pictures and events.
    pub fn add(&mut self, frame: &Frame, readings: &[Reading], session: &mut Session) -> Result<()> {
        for row in frame.rows.iter().filter(|_| self.keeps_pictures) {
            self.folder.write(&pictures::name(row.frame, &row.viewport), pictures::png(session, row)?)?;
        }
        let watched: Vec<_> = frame.rows.iter().flat_map(Watched::of).collect();
        if let (Some(example), None) = (watched.first(), &self.forecasts) {
            self.forecasts = Some(self.folder.table(FORECASTS, example)?);
        }
        self.forecasts.iter_mut().try_for_each(|table| table.append(&watched))?;
        if self.unwritten_readings.len() >= READINGS_PER_WRITE {
            self.write_readings()?;
        }
        self.events.append(&frame.events)?;
        self.rows.append(&frame.rows)?;
        self.unwritten_readings.extend(readings.iter().map(|&reading| (frame.index, reading)));
        self.tally.add(frame);
        self.trace.add(frame);
        Ok(())
    }

    fn write_readings(&mut self) -> Result<()> {
        let readings = self.unwritten_readings.iter().map(|&(frame, reading)| TimingRow::new(frame, reading));
        self.timings.append(&readings.collect::<Vec<_>>()).map(|()| self.unwritten_readings.clear())
    }

    /// Takes what is kept of the last pictures, unless an interruption left them half drawn.
    pub fn end_frames(&mut self, session: &mut Session, played: &Result<()>) {
        if *played != Err(Error::Cancelled) {
            self.thumbnails = Thumbnail::of_all(session, |viewport, picture| {
                self.last_pictures.extend(played.is_ok().then(|| (viewport.into(), pictures::hash(picture))));
            });
        }
    }

    /// Writes the summary and the report, also of a run that an error stopped. `complete` adds what
    /// only the caller knows.
    pub fn finish(
        mut self,
        provenance: Provenance,
        played: Result<()>,
        complete: impl FnOnce(Summary) -> Summary,
    ) -> Result<Summary> {
        let played = match (self.write_readings(), played) {
            (Err(unwritten), Ok(()) | Err(Error::Cancelled)) => Err(unwritten),
            (_, played) => played,
        };
        let stopped = played.as_ref().err().map(|error| match error {
            Error::Cancelled => "it was interrupted".into(),
            other => other.to_string(),
        });
        let (last_pictures, scene_file) = (self.last_pictures, self.scene_file);
        let summary = complete(Summary {
            stopped,
            pictures: self.keeps_pictures,
            last_pictures,
            scene_file,
            ..self.tally.into_summary(provenance)
        });
        let written = (self.folder.write(SUMMARY, format!("{:#}\n", json!(summary))))
            .and_then(|()| report::page(&summary, &self.trace, &self.thumbnails).save(self.folder.path()));
        // An interruption is no error that could excuse missing files.
        match played {
            Err(Error::Cancelled) => written.and(played),
            _ => played.and(written),
        }
        .map(|()| summary)
    }
}
