//! `summary.json`, and the tally of frames from which it is made.

use indexmap::IndexMap;
use serde::Serialize;

use super::holding::Errors;
use super::sample::Sample;
use super::{Distribution, Forecast, Holding, Provenance, SceneFile};
use crate::pacing::Clock;
use crate::session::{Frame, Row};
use crate::strategy::EventKind;

/// Changes when a column or key of a run's files goes or changes its meaning.
pub(super) const FORMAT_VERSION: u32 = 1;

/// The outcome of a replay.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The version of the run folder's format.
    pub format_version: u32,
    /// How many frames were drawn.
    pub frames: u64,
    /// Why the run ended before its timeline did, if it did.
    pub stopped: Option<String>,
    /// The wait between frames that was asked for.
    pub interval_ms: Option<f64>,
    /// How many frames were drawn and thrown away first.
    pub warmup: u32,
    /// Each viewport's GPU time in each finished repeat, if more than one was asked for.
    pub repeats: Vec<IndexMap<String, Distribution>>,
    /// The run whose times these are, if they were not measured afresh.
    pub reproduces: Option<String>,
    /// Whether every picture was kept.
    pub pictures: bool,
    /// The BLAKE3 hash of the floats of each viewport's last picture.
    pub last_pictures: IndexMap<String, String>,
    /// Where the scene lay.
    pub scene_file: SceneFile,
    /// The worst clock that measured a frame.
    pub clock: Clock,
    /// For each viewport whose named strategy was refused, the first time that it was.
    pub refusals: IndexMap<String, String>,
    /// Each viewport's times.
    pub viewports: IndexMap<String, ViewportSummary>,
    /// Sums over all frames and viewports.
    pub totals: Totals,
    /// What makes the run repeatable.
    #[serde(flatten)]
    pub provenance: Provenance,
}

/// One viewport's times. Frame 0 uploads the data and builds the helper grids and pipelines, so it
/// stands apart, and counts in the rest only in a run of one frame. Frames on which the viewport
/// could not be drawn do not count.
#[derive(Clone, Debug, Serialize)]
pub struct ViewportSummary {
    /// GPU time, over all repeats.
    pub gpu_ms: Option<Distribution>,
    /// Wall time, over all repeats.
    pub wall_ms: Option<Distribution>,
    /// The distance between samples.
    pub step: Option<Distribution>,
    /// The image scale.
    pub scale: Option<Distribution>,
    /// How far the forecasts were off.
    pub forecast: Forecast,
    /// The same for each watched predictor.
    pub watched: IndexMap<String, Forecast>,
    /// How well the target was held, if there was one.
    pub target: Option<Holding>,
    /// How many frames took more GPU time than their target, if any had one.
    pub frames_over_target: Option<u64>,
    /// How many frames each strategy drew, frame 0 included.
    pub strategies: IndexMap<String, u64>,
    /// The most bytes that it held in texture sets at once.
    pub peak_bytes: u64,
    /// Frame 0.
    pub first_frame: Option<FirstFrame>,
}

/// The times of frame 0.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FirstFrame {
    /// GPU time.
    pub gpu_ms: f64,
    /// The part of that which filled texture sets.
    pub fill_ms: f64,
    /// Wall time.
    pub wall_ms: f64,
}

/// Sums over a whole run, frame 0 included.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Totals {
    /// GPU time.
    pub gpu_ms: f64,
    /// Wall time.
    pub wall_ms: f64,
    /// Time between frames.
    pub wait_ms: f64,
    /// Bytes copied into texture sets.
    pub uploaded_bytes: u64,
    /// The most bytes that were in texture sets at once.
    pub peak_resident_bytes: u64,
    /// How many events there were of each kind that occurred.
    pub events: IndexMap<EventKind, u64>,
}

/// Whether a row tells how long drawing takes, in a run of so many frames.
pub(super) fn is_measurement(row: &Row, frames: u32) -> bool {
    !row.strategy.is_empty() && (row.frame > 0 || frames == 1)
}

/// Its size is bounded, however many frames it hears of.
#[derive(Default)]
pub(super) struct Tally {
    planned_frames: u32,
    frames: u64,
    clock: Clock,
    viewports: IndexMap<String, ViewportTally>,
    totals: Totals,
}

#[derive(Default)]
struct ViewportTally {
    gpu_ms: Sample,
    wall_ms: Sample,
    steps: Sample,
    scales: Sample,
    forecast: Errors,
    watched: IndexMap<String, Errors>,
    from_target: Errors,
    worst_overshoot_ms: f64,
    frames_out_of_reach: u64,
    frames_over_target: Option<u64>,
    strategies: IndexMap<String, u64>,
    peak_bytes: u64,
    first_frame: Option<FirstFrame>,
}

impl Tally {
    pub fn new(planned_frames: u32) -> Self {
        Self { planned_frames, ..Self::default() }
    }

    pub fn add(&mut self, frame: &Frame) {
        self.frames += 1;
        let totals = &mut self.totals;
        frame.events.iter().for_each(|event| *totals.events.entry(event.kind).or_default() += 1);
        for row in &frame.rows {
            self.clock = self.clock.max(row.clock);
            totals.gpu_ms += row.gpu_ms;
            totals.wall_ms += row.wall_ms;
            totals.wait_ms += row.wait_ms;
            totals.uploaded_bytes += row.uploaded_bytes;
            totals.peak_resident_bytes = totals.peak_resident_bytes.max(row.resident_bytes);
            let viewport = self.viewports.entry(row.viewport.clone()).or_default();
            viewport.note(row);
            if is_measurement(row, self.planned_frames) {
                viewport.measure(row);
            }
        }
    }

    /// Takes only the times of a frame, which belongs to a further repeat.
    pub fn add_times(&mut self, frame: &Frame) {
        for row in frame.rows.iter().filter(|row| is_measurement(row, self.planned_frames)) {
            self.clock = self.clock.max(row.clock);
            self.viewports.entry(row.viewport.clone()).or_default().time(row);
        }
    }

    pub fn into_summary(self, provenance: Provenance) -> Summary {
        Summary {
            format_version: FORMAT_VERSION,
            frames: self.frames,
            stopped: None,
            interval_ms: None,
            warmup: 0,
            repeats: Vec::new(),
            reproduces: None,
            pictures: false,
            last_pictures: IndexMap::new(),
            scene_file: SceneFile::default(),
            clock: self.clock,
            refusals: IndexMap::new(),
            viewports: self.viewports.into_iter().map(|(name, tally)| (name, tally.into_summary())).collect(),
            totals: self.totals,
            provenance,
        }
    }
}

impl ViewportTally {
    fn note(&mut self, row: &Row) {
        if row.strategy.is_empty() {
            return;
        }
        *self.strategies.entry(row.strategy.clone()).or_default() += 1;
        self.peak_bytes = self.peak_bytes.max(row.viewport_bytes);
        if row.frame == 0 {
            self.first_frame =
                Some(FirstFrame { gpu_ms: row.gpu_ms, fill_ms: row.fill_ms, wall_ms: row.wall_ms });
        }
    }

    fn time(&mut self, row: &Row) {
        self.gpu_ms.push(row.gpu_ms);
        self.wall_ms.push(row.wall_ms);
    }

    fn measure(&mut self, row: &Row) {
        self.time(row);
        self.steps.extend(row.step);
        self.scales.extend(row.scale);
        row.predicted_ms.into_iter().for_each(|predicted| self.forecast.add(predicted, row.gpu_ms));
        for (predictor, predicted) in &row.watched {
            self.watched.entry(predictor.clone()).or_default().add(*predicted, row.gpu_ms);
        }
        let Some(target) = row.target_ms else { return };
        *self.frames_over_target.get_or_insert(0) += u64::from(row.gpu_ms > target);
        self.frames_out_of_reach += u64::from(row.target_out_of_reach);
        self.worst_overshoot_ms = self.worst_overshoot_ms.max(row.gpu_ms - target);
        if row.gpu_ms > target || row.coarseness > Some(1.0) {
            self.from_target.add(row.gpu_ms, target);
        }
    }

    fn into_summary(self) -> ViewportSummary {
        let Self { worst_overshoot_ms, frames_out_of_reach, .. } = self;
        let holding =
            Holding { rmse_ms: self.from_target.finish().rmse_ms, worst_overshoot_ms, frames_out_of_reach };
        ViewportSummary {
            gpu_ms: self.gpu_ms.distribution(),
            wall_ms: self.wall_ms.distribution(),
            step: self.steps.distribution(),
            scale: self.scales.distribution(),
            forecast: self.forecast.finish(),
            watched: self.watched.into_iter().map(|(name, errors)| (name, errors.finish())).collect(),
            target: self.frames_over_target.map(|_| holding),
            frames_over_target: self.frames_over_target,
            strategies: self.strategies,
            peak_bytes: self.peak_bytes,
            first_frame: self.first_frame,
        }
    }
}
