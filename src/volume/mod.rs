//! Grids and voxels in host memory, their reduction, and the record of what has arrived.

mod census;
mod grid;
mod landmarks;
mod reader;
mod reduce;
mod slices;
mod statistics;
mod voxels;
pub mod weather;

pub use grid::{Grid, Lattice};
pub use landmarks::Landmarks;
pub use reader::{Deliver, Header, Pieces, Reader, Rescale};
pub use reduce::{Provenance, Reducer, Statistic};
pub use slices::{Quality, Slice, Volume};
pub use statistics::Statistics;
pub use voxels::{Scalar, Voxel, Voxels};
