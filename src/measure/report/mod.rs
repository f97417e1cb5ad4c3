//! `report.html`, one file with no scripts and no links to others, and the figures beside it.

pub mod axes;
pub mod curve;
pub mod figure;
pub mod histogram;
pub mod html;
pub mod lane_plot;
pub mod lanes;
pub mod line_plot;
pub mod page;
pub mod scale;
pub mod thumbnail;
mod trace;
pub mod xy_plot;

pub use figure::Report;
pub use page::page;
pub use thumbnail::Thumbnail;
pub use trace::Trace;
