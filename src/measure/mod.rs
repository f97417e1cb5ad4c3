//! Replays, and the files that they leave: tables, a summary and a report.

pub mod compare;
pub(crate) mod held;
mod holding;
pub(crate) mod output;
mod pictures;
mod playthrough;
mod provenance;
mod replay;
pub(crate) mod report;
mod reproduce;
mod run_folder;
mod run_writer;
mod sample;
mod stored_run;
mod summary;
mod sweep;
pub(crate) mod table;
mod timings;
mod what_if;
mod whole_volumes;

pub use crate::distribution::Distribution;
pub use holding::{Forecast, Holding};
pub use provenance::{DataHash, Provenance};
pub use replay::{Method, Replay};
pub use reproduce::{Agreement, Reproduction, Sought};
pub use run_folder::RunFolder;
pub use stored_run::{SceneFile, StoredRun};
pub use summary::{FirstFrame, Summary, Totals, ViewportSummary};
pub use sweep::{Experiment, Shard, Standing, Sweep, merge};
pub use what_if::{Outcome, ViewportOutcome, WhatIf};
pub use whole_volumes::WholeVolumes;
