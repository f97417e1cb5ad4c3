//! The sums of one play of a timeline, and the table of all plays.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use crate::measure::table::csv_text;
use crate::scene::{Bytes, Eviction};
use crate::session::{RehearsedFrame, RehearsedTurn};
use crate::strategy::{EventKind, State};

/// What a timeline comes to under one budget and policy.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The budget.
    pub budget: Bytes,
    /// The policy.
    pub eviction: Eviction,
    /// The most bytes in texture sets at once.
    pub peak_resident_bytes: u64,
    /// The bytes of all sets that were given a texture, computed ones included.
    pub provisioned_bytes: u64,
    /// How many sets were evicted.
    pub evictions: u64,
    /// Each viewport's part.
    pub viewports: IndexMap<String, ViewportOutcome>,
}

/// One viewport's part of an [`Outcome`].
#[derive(Clone, Debug, Default)]
pub struct ViewportOutcome {
    /// The frames in which it exists.
    pub frames: u64,
    /// Those in which it can be drawn.
    pub drawn_frames: u64,
    /// Those in which nothing is given up or awaited.
    pub lossless_frames: u64,
    /// The bytes that it copies into texture sets.
    pub uploaded_bytes: u64,
    /// The strategies that draw it, in the order of their first frames.
    pub strategies: IndexSet<String>,
    /// The highest `quality_factor` of a frame.
    pub worst_quality_factor: Option<f64>,
    /// Whether a driver had to guess what its shader would report.
    pub is_estimate: bool,
    quality_factors: f64,
}

impl Outcome {
    pub(super) fn new(budget: Bytes, eviction: Eviction) -> Self {
        let (peak_resident_bytes, provisioned_bytes, evictions, viewports) = Default::default();
        Self { budget, eviction, peak_resident_bytes, provisioned_bytes, evictions, viewports }
    }

    pub(super) fn add(&mut self, frame: RehearsedFrame) {
        self.peak_resident_bytes = self.peak_resident_bytes.max(frame.resident_bytes);
        for event in frame.events {
            match event.kind {
                EventKind::Provision => self.provisioned_bytes += event.bytes.unwrap_or(0),
                EventKind::Evict => self.evictions += 1,
                _ => {}
            }
        }
        for turn in frame.turns {
            self.viewports.entry(turn.viewport.clone()).or_default().add(turn);
        }
    }

    /// The bytes that all viewports copy into texture sets.
    pub fn uploaded_bytes(&self) -> u64 {
        self.viewports.values().map(|viewport| viewport.uploaded_bytes).sum()
    }
}

impl ViewportOutcome {
    fn add(&mut self, turn: RehearsedTurn) {
        self.frames += 1;
        self.uploaded_bytes += turn.uploaded_bytes;
        self.is_estimate |= turn.is_estimate;
        let Some((strategy, verdict)) = turn.drawn else { return };
        self.drawn_frames += 1;
        self.lossless_frames += u64::from(verdict.state == State::Lossless);
        self.quality_factors += verdict.magnitude;
        self.worst_quality_factor = Some(verdict.magnitude.max(self.worst_quality_factor.unwrap_or(0.0)));
        self.strategies.insert(strategy);
    }

    /// The mean `quality_factor` of the frames that can be drawn.
    pub fn mean_quality_factor(&self) -> Option<f64> {
        (self.drawn_frames > 0).then(|| self.quality_factors / self.drawn_frames as f64)
    }

    /// The strategies as one text.
    pub fn strategy_names(&self) -> String {
        Vec::from_iter(self.strategies.iter().map(String::as_str)).join("; ")
    }
}

/// `results.csv`: a row per budget, policy and viewport.
pub(super) fn table(outcomes: &[Outcome]) -> String {
    let header = [
        "budget_bytes",
        "eviction",
        "viewport",
        "uploaded_bytes",
        "frames",
        "drawn_frames",
        "lossless_frames",
        "mean_quality_factor",
        "worst_quality_factor",
        "strategies",
        "estimate",
        "peak_resident_bytes",
        "provisioned_bytes",
        "evictions",
    ];
    let rows = outcomes.iter().flat_map(|outcome| {
        outcome.viewports.iter().map(|(name, viewport)| {
            vec![
                json!(outcome.budget),
                json!(outcome.eviction),
                json!(name),
                json!(viewport.uploaded_bytes),
                json!(viewport.frames),
                json!(viewport.drawn_frames),
                json!(viewport.lossless_frames),
                json!(viewport.mean_quality_factor()),
                json!(viewport.worst_quality_factor),
                json!(viewport.strategy_names()),
                json!(viewport.is_estimate),
                json!(outcome.peak_resident_bytes),
                json!(outcome.provisioned_bytes),
                json!(outcome.evictions),
            ]
        })
    });
    csv_text(&header, rows)
}
