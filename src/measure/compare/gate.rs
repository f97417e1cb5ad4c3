//! The regression gate: a stored run is drawn again, and held to thresholds frame by frame.

use indexmap::IndexMap;
use serde::Serialize;

use super::{ImageError, Limits, as_in_png, read_picture};
use crate::measure::table::word;
use crate::measure::{Reproduction, Sought, StoredRun};
use crate::session::{Frame, Row};
use crate::strategy::EventKind;
use crate::{Error, Picture, Result};

/// A count of work or memory that does not depend on time. Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Counter {
    /// Values fetched along rays.
    Samples,
    /// Samples that were visible.
    Shaded,
    /// Look-ups in a skipping structure.
    Skips,
    /// Bytes copied into texture sets.
    UploadedBytes,
    /// Bytes in all texture sets.
    ResidentBytes,
    /// Sets that the frame evicted.
    Evictions,
}

impl Counter {
    fn of(self, row: &Row, frame: &Frame) -> u64 {
        match self {
            Self::Samples => row.samples.unwrap_or(0),
            Self::Shaded => row.shaded.unwrap_or(0),
            Self::Skips => row.skips.unwrap_or(0),
            Self::UploadedBytes => row.uploaded_bytes,
            Self::ResidentBytes => row.resident_bytes,
            Self::Evictions => {
                frame.events.iter().filter(|event| event.kind == EventKind::Evict).count() as u64
            }
        }
    }
}

/// What a run may lose before it fails.
#[derive(Clone, Debug, PartialEq)]
pub struct Gate {
    /// On each picture. None leaves the pictures out.
    pub pictures: Option<Limits>,
    /// By how many percent each counter may grow on a frame. Others are not checked.
    pub growth: IndexMap<Counter, f64>,
}

/// The first frame that fails.
#[derive(Clone, Debug, Serialize)]
pub struct Divergence {
    /// Its number.
    pub frame: u64,
    /// Each threshold that it is past, in words.
    pub breaches: Vec<String>,
    /// The stored and the fresh picture of the first viewport that fails, if pictures are checked.
    #[serde(skip)]
    pub pictures: Vec<Picture>,
}

/// How a run went through a gate.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Passage {
    /// How many frames passed.
    pub frames: u32,
    /// The error of the picture with the lowest PSNR so far.
    pub worst: Option<ImageError>,
    /// The frame at which it stopped, if one failed.
    pub divergence: Option<Divergence>,
}

impl Gate {
    /// Refuses a run that lacks what is to be checked.
    pub fn check(&self, run: &StoredRun) -> Result<()> {
        if run.frame_count() == 0 {
            return Err(Error::in_file(run.path(), "the run has no frame"));
        }
        let advice = "the run kept no pictures; store it with `replay --pictures`, or pass --counters-only";
        let is_lacking = self.pictures.is_some() && !run.summary.pictures;
        if is_lacking { Err(Error::in_file(run.path(), advice)) } else { Ok(()) }
    }

    /// Draws a run's frames until one fails. Its recorded timings steer the controllers, so the outcome does
    /// not depend on the machine's load.
    pub fn run(
        &self,
        run: &StoredRun,
        fresh: &mut Reproduction,
        mut on_frame: impl FnMut(),
    ) -> Result<Passage> {
        self.check(run)?;
        let mut passage = Passage::default();
        for stored in run.frames()? {
            let (stored, Sought { frame, pictures, .. }) = (stored?, fresh.seek(passage.frames)?);
            let mut found =
                Divergence { frame: stored.index, breaches: upsets(&stored, &frame), pictures: Vec::new() };
            for (now, (name, picture)) in frame.rows.iter().zip(&pictures) {
                let Some(then) = stored.rows.iter().find(|row| row.viewport == *name) else { continue };
                let (mut breaches, mut pair) = (self.growths([(then, &stored), (now, &frame)]), Vec::new());
                if let Some((limits, file)) = self.pictures.zip(run.picture_file(stored.index, name)) {
                    let kept = read_picture(&file)?.expect("it is a PNG");
                    pair = [kept, as_in_png(picture, fresh.scene().viewports[name].background)]
                        .map(premultiplied)
                        .into();
                    match ImageError::between(&pair[0], &pair[1]) {
                        Ok(error) => {
                            breaches.extend(limits.breaches(&error));
                            passage.worst =
                                passage.worst.filter(|worst| worst.psnr <= error.psnr).or(Some(error));
                        }
                        Err(cause) => breaches.push(cause.to_string()),
                    }
                }
                if !breaches.is_empty() && then.strategy != now.strategy {
                    breaches.push(format!("its strategy was `{}` and is `{}`", then.strategy, now.strategy));
                }
                if !breaches.is_empty() && found.pictures.is_empty() {
                    found.pictures = pair;
                }
                found.breaches.extend(breaches.iter().map(|breach| format!("`{name}`: {breach}")));
            }
            if !found.breaches.is_empty() {
                return Ok(Passage { divergence: Some(found), ..passage });
            }
            passage.frames += 1;
            on_frame();
        }
        Ok(passage)
    }

    fn growths(&self, then_and_now: [(&Row, &Frame); 2]) -> Vec<String> {
        let breach = |(counter, percent): (&Counter, &f64)| {
            let [then, now] = then_and_now.map(|(row, frame)| counter.of(row, frame));
            (percent.is_finite() && now as f64 > then as f64 * (1.0 + percent / 100.0))
                .then(|| format!("{} grew from {then} to {now}, by more than {percent}%", word(counter)))
        };
        self.growth.iter().filter_map(breach).collect()
    }
}

/// What fails whatever the thresholds: other viewports, and a problem that the run did not have.
fn upsets(stored: &Frame, fresh: &Frame) -> Vec<String> {
    let [then, now] =
        [stored, fresh].map(|frame| frame.rows.iter().map(|row| &*row.viewport).collect::<Vec<_>>());
    let others = (then != now)
        .then(|| format!("the viewports were `{}` and are `{}`", then.join("`, `"), now.join("`, `")));
    let [known, problems] =
        [stored, fresh].map(|frame| frame.events.iter().filter(|event| event.kind == EventKind::Problem));
    let is_new = problems.clone().count() > known.count();
    others.into_iter().chain(problems.filter(|_| is_new).map(|problem| problem.reason.clone())).collect()
}

/// A PNG keeps the full colour of a pixel that is all but clear, which would count as an error nobody sees.
fn premultiplied(mut picture: Picture) -> Picture {
    for [r, g, b, alpha] in &mut picture.pixels {
        [*r, *g, *b] = [*r, *g, *b].map(|channel| channel * *alpha);
    }
    picture
}
