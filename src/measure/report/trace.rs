//! What the report keeps of the frames as they go by.

use indexmap::IndexMap;

use super::curve::Curve;
use super::histogram::Histogram;
use super::lanes::Lanes;
use crate::measure::summary::is_measurement;
use crate::session::Frame;
use crate::strategy::{Event, EventKind};

const MAX_LISTED_EVENTS: usize = 200;

/// The plots' data. Its size does not depend on the number of frames.
pub struct Trace {
    pub(super) frames: u32,
    pub viewports: IndexMap<String, Times>,
    pub(super) resident_bytes: Curve,
    pub(super) budget_bytes: Curve,
    pub(super) lanes: Lanes,
    /// The first events that a reader should know of, and how many more there were.
    pub(super) events: Vec<Event>,
    pub(super) unlisted_events: u64,
}

pub struct Times {
    pub gpu: Curve,
    pub spread: Histogram,
    pub wall: Curve,
    pub predicted: Curve,
    pub target: Curve,
    pub step: Curve,
    pub watched: IndexMap<String, Curve>,
}

impl Trace {
    /// For a run of so many frames.
    pub fn new(frames: u32) -> Self {
        Self {
            frames,
            viewports: IndexMap::new(),
            resident_bytes: Curve::new(frames),
            budget_bytes: Curve::new(frames),
            lanes: Lanes::new(frames),
            events: Vec::new(),
            unlisted_events: 0,
        }
    }

    /// Takes in the next frame.
    pub fn add(&mut self, frame: &Frame) {
        let frames = self.frames;
        for row in frame.rows.iter().filter(|row| is_measurement(row, frames)) {
            let times = self.viewports.entry(row.viewport.clone()).or_insert_with(|| {
                let [gpu, wall, predicted, target, step] = std::array::repeat(Curve::new(frames));
                Times {
                    gpu,
                    spread: Histogram::default(),
                    wall,
                    predicted,
                    target,
                    step,
                    watched: IndexMap::new(),
                }
            });
            times.gpu.add(frame.index, Some(row.gpu_ms));
            times.spread.add(row.gpu_ms);
            times.wall.add(frame.index, Some(row.wall_ms));
            times.predicted.add(frame.index, row.predicted_ms);
            times.target.add(frame.index, row.target_ms);
            times.step.add(frame.index, row.step);
            for (predictor, ms) in &row.watched {
                times
                    .watched
                    .entry(predictor.clone())
                    .or_insert_with(|| Curve::new(frames))
                    .add(frame.index, Some(*ms));
            }
        }
        let last = frame.rows.last();
        self.resident_bytes.add(frame.index, last.map(|row| row.resident_bytes as f64));
        self.budget_bytes.add(frame.index, last.map(|row| row.budget_bytes as f64));
        for event in &frame.events {
            self.lanes.add(event);
            match event.kind {
                EventKind::Provision | EventKind::Rebuild => {}
                _ if self.events.len() < MAX_LISTED_EVENTS => self.events.push(event.clone()),
                _ => self.unlisted_events += 1,
            }
        }
    }
}
