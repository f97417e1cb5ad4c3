//! Replays, and the files that they leave: tables, a summary and a report.

pub mod compare;
mod distribution;
mod holding;
mod provenance;
mod replay;
mod report;
mod run_folder;
mod summary;
mod table;

pub use distribution::Distribution;
pub use holding::{Forecast, Holding};
pub use provenance::{DataHash, Provenance};
pub use replay::Replay;
pub use run_folder::RunFolder;
pub use summary::{FirstFrame, Summary, Totals, ViewportSummary};
