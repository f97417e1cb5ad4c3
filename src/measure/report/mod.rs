//! `report.html`: one file with no scripts and no links to others.

mod axes;
mod curve;
mod html;
mod lane_plot;
mod lanes;
mod line_plot;
mod page;
mod thumbnail;
mod trace;

pub use page::page;
pub use thumbnail::Thumbnail;
pub use trace::Trace;
