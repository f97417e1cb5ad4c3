//! Plays a timeline without a window and records it.

use std::time::Duration;

use super::report::{self, Thumbnail, Trace};
use super::run_folder::{EVENTS, FORECASTS, FRAMES, REPORT, SUMMARY};
use super::summary::Tally;
use super::{Provenance, RunFolder, Summary};
use crate::scene::{Command, Document, Timeline};
use crate::session::{Draw, Frame, Options, Row, Session};
use crate::strategy::{Event, EventKind};
use crate::{Error, Result};

/// A row of `forecasts.csv`, which exists where a scene watches predictors.
#[derive(serde::Serialize)]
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

/// A scene that is loaded and ready to be played.
pub struct Replay {
    session: Session,
    timeline: Timeline,
    provenance: Provenance,
}

impl Replay {
    /// Opens a scene and waits for its files.
    pub fn open(document: &Document, options: Options) -> Result<Self> {
        let mut session = Session::open(document, Options { interactive: false, ..options })?;
        session.wait_for_files()?;
        let timeline = Timeline::read(document)?;
        Ok(Self { provenance: Provenance::new(document, &timeline, &session), session, timeline })
    }

    /// How many frames it will draw.
    pub fn frames(&self) -> u32 {
        self.timeline.frames()
    }

    /// Draws every frame, waiting for `interval` between them, and writes the run's files. `on_frame`
    /// hears of each frame once its rows are written. A run that an error stops still gets its
    /// summary and report.
    pub fn run(
        mut self,
        folder: &RunFolder,
        interval: Option<Duration>,
        mut on_frame: impl FnMut(&Frame),
    ) -> Result<Summary> {
        folder.prepare()?;
        let mut rows = folder.table(FRAMES, &Row::default())?;
        let mut events = folder.table(EVENTS, &Event::new(EventKind::Problem, "", ""))?;
        let mut forecasts = None;
        let (mut tally, mut trace) = (Tally::new(self.frames()), Trace::new(self.frames()));
        let played = self.timeline.commands().enumerate().try_for_each(|(index, commands)| {
            std::thread::sleep(interval.filter(|_| index > 0).unwrap_or_default());
            let frame = self.draw_after(&commands).map_err(|error| match error {
                Error::Input(cause) => Error::input(format!("frame {index}: {cause}")),
                other => other,
            })?;
            events.append(&frame.events)?;
            rows.append(&frame.rows)?;
            let watched: Vec<_> = frame.rows.iter().flat_map(Watched::of).collect();
            if let (Some(example), None) = (watched.first(), &forecasts) {
                forecasts = Some(folder.table(FORECASTS, example)?);
            }
            forecasts.iter_mut().try_for_each(|table| table.append(&watched))?;
            tally.add(&frame);
            trace.add(&frame);
            on_frame(&frame);
            Ok(())
        });

        let thumbnails = Thumbnail::of_all(&mut self.session);
        let summary = Summary {
            stopped: played.as_ref().err().map(Error::to_string),
            interval_ms: interval.map(|interval| interval.as_secs_f64() * 1e3),
            ..tally.into_summary(self.provenance)
        };
        let written = folder
            .write(SUMMARY, &format!("{:#}\n", serde_json::json!(summary)))
            .and_then(|()| folder.write(REPORT, &report::page(&summary, &trace, &thumbnails)));
        played.and(written).map(|()| summary)
    }

    fn draw_after(&mut self, commands: &[Command]) -> Result<Frame> {
        commands.iter().try_for_each(|command| self.session.apply(command))?;
        let frame = self.session.draw(Draw::All)?;
        // New data or another render type always makes the providers run.
        if frame.events.iter().any(|event| event.kind == EventKind::Rebuild) {
            self.provenance.extend(&self.session);
        }
        Ok(frame)
    }
}
