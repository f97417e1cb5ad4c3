//! Noise that depends only on seed and place, so that any piece of a volume can be computed alone.

use glam::{IVec3, Vec3};

/// A seed of 32 bits to which all 64 contribute.
pub fn fold_seed(seed: u64) -> u32 {
    fastrand::Rng::with_seed(seed).u32(..)
}

/// A number from -1 to 1 for a cell.
#[inline]
pub fn white(seed: u32, cell: IVec3) -> f32 {
    let [x, y, z] = cell.as_uvec3().to_array();
    let mut bits =
        seed ^ x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77) ^ z.wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    (bits ^ (bits >> 16)) as i32 as f32 / i32::MAX as f32
}

/// Rises smoothly from 0 at 0 to 1 at 1.
#[inline]
pub fn ease(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Smooth noise from -1 to 1 along a line in x, with features one unit apart.
pub struct Line {
    knots: Vec<f32>,
    first_cell: f32,
}

impl Line {
    /// The noise from `start` to `length` further along x.
    pub fn new(seed: u32, start: Vec3, length: f32) -> Self {
        let corner = start.floor();
        let (along_y, along_z) = (ease(start.y - corner.y), ease(start.z - corner.z));
        let knot = |x| {
            let at = |y, z| white(seed, corner.as_ivec3() + IVec3::new(x, y, z));
            let across = |z| at(0, z) * (1.0 - along_y) + at(1, z) * along_y;
            across(0) * (1.0 - along_z) + across(1) * along_z
        };
        Self { knots: (0..length as i32 + 4).map(knot).collect(), first_cell: corner.x }
    }

    #[inline]
    pub fn at(&self, x: f32) -> f32 {
        let place = x - self.first_cell;
        let cell = place as usize;
        self.knots[cell] + (self.knots[cell + 1] - self.knots[cell]) * ease(place - cell as f32)
    }
}
