//! Where a field is sampled: the size of its cells, and the box that they cover.

use voxbench::glam::{DVec3, UVec3};
use voxbench::scene::{Camera, Projection};

use super::bounds::Bounds;

/// Samples along the edge of a brick. Neighbours repeat one layer, so that a cell never spans two.
pub const BRICK: u32 = 16;
const BRICK_CELLS: u32 = BRICK - 1;
/// No axis of a field has fewer cells than this, so that a small or flat one is not lost. They fit one brick.
const FEWEST_CELLS: f64 = 8.0;

/// How cells grow as the camera zooms out.
#[derive(Clone, Copy)]
pub struct CellLaw {
    pub base: f64,
    pub pixels: f64,
    pub exponent: f64,
    pub cap: f64,
}

impl CellLaw {
    /// The cell for a field about `center`, of which a part of size `seen` is in a picture `rows` high.
    pub fn cell(self, camera: &Camera, rows: u32, center: DVec3, seen: f64) -> f64 {
        let height = match camera.projection {
            Projection::Orthographic { height } => height,
            Projection::Perspective { .. } => Camera { target: center, ..*camera }.height_at_target(),
        };
        let linear = (self.pixels * height / f64::from(rows)).min(seen);
        // Rounded, so that an orbit about the field does not change it in the last digit.
        let ratio = f64::from((linear / self.base).clamp(1.0, self.cap) as f32);
        self.base * ratio.powf(self.exponent)
    }
}

/// Samples on the corners of cells, measured from the middle of their field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub origin: DVec3,
    pub cell: DVec3,
    pub cells: UVec3,
}

impl Lattice {
    /// Covers a part of a field, and one cell more for normals. The samples do not move with the part.
    pub fn over(field: Bounds, part: Bounds, cell: f64) -> Self {
        let cell = DVec3::splat(cell).min(field.size() / FEWEST_CELLS);
        let first = ((part.min - field.min) / cell).floor() - 1.0;
        let last = ((part.max - field.min) / cell).ceil() + 1.0;
        Self { origin: first * cell - field.size() / 2.0, cell, cells: (last - first).as_uvec3() }
    }

    /// Covers all of a field with some bricks per edge.
    pub fn backstop(field: Bounds, bricks: u32) -> Self {
        let cells = bricks * BRICK_CELLS;
        let cell = field.size() / f64::from(cells - 2);
        Self { origin: -field.size() / 2.0 - cell, cell, cells: UVec3::splat(cells) }
    }

    pub fn bricks(&self) -> UVec3 {
        self.cells.map(|cells| cells.div_ceil(BRICK_CELLS))
    }

    pub fn brick_count(&self) -> u64 {
        self.bricks().to_array().iter().fold(1, |count, &edge| count.saturating_mul(edge.into()))
    }

    /// The texels that it takes per axis, with the repeated layers.
    pub fn texels(&self) -> UVec3 {
        self.cells + self.bricks()
    }

    /// The box of its samples.
    pub fn extent(&self) -> Bounds {
        Bounds { min: self.origin, max: self.origin + self.cell * self.cells.as_dvec3() }
    }
}
