//! What a file format or a generator must supply.

use std::sync::Arc;

use glam::UVec3;

use super::weather::Weather;
use super::{Grid, Lattice, Scalar, Voxels};
use crate::Result;

/// Turns stored values into physical ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rescale {
    /// Multiplies the stored value.
    pub slope: f64,
    /// Is added to the product.
    pub intercept: f64,
}

impl Rescale {
    /// Stored values are physical already.
    pub const NONE: Self = Self { slope: 1.0, intercept: 0.0 };

    /// The physical value of a stored one.
    pub fn apply(self, stored: f64) -> f64 {
        stored * self.slope + self.intercept
    }
}

/// What is known about a volume before its voxels are read.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    /// The format's name, for people.
    pub format: &'static str,
    /// Size and place.
    pub grid: Grid,
    /// The type of the voxels that the reader delivers. Missing values are NaN, so a format with
    /// a fill value delivers floats.
    pub scalar: Scalar,
    /// From stored to physical values.
    pub rescale: Rescale,
    /// Time steps; at least 1.
    pub frames: u32,
    /// How many channels the file has, of which the reader delivers one.
    pub channels: u64,
    /// Whether the file says that its values are label numbers.
    pub labels: bool,
    /// Whether the file says how it lies in a patient, so that x, y and z run to the left, back and top.
    pub anatomical: bool,
    /// Whether the programs of its field show it down the z axis, as a map or a stack of pictures.
    pub seen_from_above: bool,
    /// Which slices the files lack, in words. No picture of such a volume is lossless.
    pub lacks: Option<Arc<str>>,
    /// What a weather file says about it.
    pub weather: Option<Arc<Weather>>,
}

impl Header {
    /// One frame of unscaled intensities.
    pub fn new(format: &'static str, grid: Grid, scalar: Scalar) -> Self {
        Self {
            format,
            grid,
            scalar,
            rescale: Rescale::NONE,
            frames: 1,
            channels: 1,
            labels: false,
            anatomical: false,
            seen_from_above: false,
            lacks: None,
            weather: None,
        }
    }

    /// What one frame takes in host memory.
    pub fn frame_bytes(&self) -> u64 {
        self.grid.voxel_count().saturating_mul(self.scalar.size() as u64)
    }
}

/// Takes slice `z`, whole. It may be called from any thread, and an error from it ends the read.
pub type Deliver<'a> = dyn Fn(u32, Voxels) -> Result<()> + Sync + 'a;

/// An opened volume.
pub trait Reader: Send + Sync {
    /// What the volume holds.
    fn header(&self) -> &Header;

    /// Delivers every slice of a frame once, in any order, each as soon as it is decoded.
    fn read(&self, frame: u32, deliver: &Deliver) -> Result<()>;

    /// Access to parts, where a part costs less than the whole.
    fn pieces(&self) -> Option<&dyn Pieces> {
        None
    }
}

/// Random access to a volume that may be larger than memory.
pub trait Pieces: Send + Sync {
    /// The size of each stored resolution, finest first. All cover the same box.
    fn levels(&self) -> Vec<UVec3>;

    /// The voxels of a lattice that lies inside a level.
    fn read_lattice(&self, frame: u32, level: usize, lattice: Lattice) -> Result<Voxels>;
}
