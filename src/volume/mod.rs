//! Grids and voxels in host memory, their reduction, and the record of what has arrived.

mod grid;
mod reader;
mod slices;
mod statistics;
mod voxels;

pub use grid::{Grid, Lattice};
pub use reader::{Deliver, Header, Pieces, Reader, Rescale};
pub use slices::{Quality, Slice, Volume};
pub use statistics::Statistics;
pub use voxels::{Scalar, Voxel, Voxels};
