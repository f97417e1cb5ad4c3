//! Which voxels a slab holds. It takes a short run from each column of voxels that the plane cuts, so
//! nothing is resampled. `slab.wgsl` is the other half.

use voxbench::glam::{DVec2, I64Vec2, UVec2, UVec3, uvec2};
use voxbench::plugin::Region;

use super::plane::Plane;

/// Slopes are in fixed point, so that host and shader round alike.
const FRACTION_BITS: u32 = 16;
const ONE: f64 = (1 << FRACTION_BITS) as f64;
/// Voxels left for rounding in the shader.
const ROUNDING: f64 = 0.1;

/// The place of a slab.
#[derive(Clone, Copy, PartialEq)]
pub struct Shear {
    dims: UVec3,
    thickness: u32,
    /// The axis of the columns: the one that the plane faces most.
    axis: usize,
    /// The run of column `c` starts at `slope.dot(c) + start`, rounded down.
    slope: I64Vec2,
    start: i64,
}

fn across(axis: usize) -> [usize; 2] {
    [(axis + 1) % 3, (axis + 2) % 3]
}

/// The slope of a plane over the columns along an axis, and where it cuts the first.
fn cut(plane: Plane, axis: usize) -> (DVec2, f64) {
    (
        -DVec2::from(across(axis).map(|other| plane.normal[other])) / plane.normal[axis],
        plane.height / plane.normal[axis],
    )
}

impl Shear {
    /// The most voxels that a slab can have, whichever way it faces.
    pub fn capacity(dims: UVec3, thickness: u32) -> u64 {
        dims.as_u64vec3().element_product() / u64::from(dims.min_element()) * u64::from(thickness)
    }

    /// The slab with a plane in its middle.
    pub fn about(plane: Plane, dims: UVec3, thickness: u32) -> Self {
        let axis = plane.normal.abs().max_position();
        let (slope, height) = cut(plane, axis);
        // A plane that is this far away misses any volume.
        let start = ((height.clamp(-1e9, 1e9) - f64::from(thickness - 2) / 2.0) * ONE) as i64;
        Self { dims, thickness, axis, slope: (slope * ONE).round().as_i64vec2(), start }
    }

    fn columns(&self) -> UVec2 {
        across(self.axis).map(|other| self.dims[other]).into()
    }

    /// Whether it holds all eight voxels around every point of a plane.
    pub fn covers(&self, plane: Plane) -> bool {
        let (slope, height) = cut(plane, self.axis);
        let (own_slope, half) = (self.slope.as_dvec2() / ONE, f64::from(self.thickness - 2) / 2.0);
        let slack = half - own_slope.abs().element_sum() - ROUNDING;
        let corners = [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)];
        let off_middle = |corner: UVec2| {
            (slope - own_slope).dot((corner * self.columns()).as_dvec2() - 0.5) + height
                - self.start as f64 / ONE
                - half
        };
        *self == Self::about(plane, self.dims, self.thickness)
            || corners.into_iter().all(|corner| off_middle(corner).abs() <= slack)
    }

    /// Its texels in the order stored: through the runs slowest, so that neighbours are read together.
    pub fn texels(&self) -> Region {
        Region::whole(self.columns().extend(self.thickness))
    }

    /// The voxel that one of [`Self::texels`] holds, unless it lies before the volume.
    pub fn voxel(&self, texel: UVec3) -> Option<UVec3> {
        let first = (self.slope.dot(texel.truncate().as_i64vec2()) + self.start) >> FRACTION_BITS;
        let ([u, v], mut voxel) = (across(self.axis), UVec3::ZERO);
        (voxel[u], voxel[v], voxel[self.axis]) =
            (texel.x, texel.y, (first + i64::from(texel.z)).try_into().ok()?);
        Some(voxel)
    }

    /// The first three rows of `State` in `slab.wgsl`. The shader needs only the low bits of `start`.
    pub fn uniform(&self, front: u32) -> [[u32; 4]; 3] {
        let ([u, v], columns) = (across(self.axis), self.columns());
        let (mut slope, mut strides) = (UVec3::ZERO, UVec3::ZERO);
        (slope[u], slope[v]) = (self.slope.x as u32, self.slope.y as u32);
        (strides[u], strides[v]) = (1, columns.x);
        [
            self.dims.extend(self.axis as u32).into(),
            slope.extend(self.start as u32).into(),
            strides.extend(front).into(),
        ]
    }
}
