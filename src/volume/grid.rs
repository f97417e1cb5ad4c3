//! Where voxels lie in the world.

use glam::{DAffine3, DMat3, DVec3, UVec3};

/// A box of voxels, placed in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Voxels per axis. In memory x varies fastest.
    pub dims: UVec3,
    /// Takes voxel (i, j, k) to the world position of its centre.
    pub index_to_world: DAffine3,
}

impl Grid {
    /// An axis-aligned grid whose first voxel is centred on the origin.
    pub fn with_spacing(dims: UVec3, spacing: DVec3) -> Self {
        Self { dims, index_to_world: DAffine3::from_scale(spacing) }
    }

    /// The distance between neighbouring voxel centres, per axis.
    pub fn spacing(&self) -> DVec3 {
        let axes = self.index_to_world.matrix3;
        DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length())
    }

    /// The mean of the three spacings.
    pub fn mean_spacing(&self) -> f64 {
        self.spacing().element_sum() / 3.0
    }

    /// How many voxels the grid has.
    pub fn voxel_count(&self) -> u64 {
        self.dims.as_u64vec3().element_product()
    }

    /// Takes the unit cube to the grid's box, which reaches half a voxel past the outer centres.
    pub fn unit_to_world(&self) -> DAffine3 {
        self.index_to_world
            * DAffine3::from_translation(DVec3::splat(-0.5))
            * DAffine3::from_scale(self.dims.as_dvec3())
    }

    /// The middle of the box.
    pub fn center(&self) -> DVec3 {
        self.unit_to_world().transform_point3(DVec3::splat(0.5))
    }

    /// The eight corners of the box.
    pub fn corners(&self) -> [DVec3; 8] {
        let to_world = self.unit_to_world();
        std::array::from_fn(|n| {
            let corner = UVec3::new(1, 2, 4).map(|bit| u32::from(n as u32 & bit != 0));
            to_world.transform_point3(corner.as_dvec3())
        })
    }

    /// The radius of the smallest sphere about the centre that holds the box.
    pub fn radius(&self) -> f64 {
        let center = self.center();
        self.corners().iter().map(|corner| corner.distance(center)).fold(0.0, f64::max)
    }

    /// The most steps of its smallest spacing that a line through it takes.
    pub fn steps_across(&self) -> f64 {
        2.0 * self.radius() / self.spacing().min_element()
    }

    /// The grid that holds some others at the finest of their spacings, whatever their order. It lies along
    /// their axes if they share them, and else along the world's.
    pub fn enclosing(grids: &[Self]) -> Option<Self> {
        let first = *grids.first()?;
        if grids.iter().all(|grid| *grid == first) {
            return Some(first);
        }
        let axes_of =
            |grid: &Self| grid.index_to_world.matrix3 * DMat3::from_diagonal(grid.spacing().recip());
        let are_aligned = grids.iter().all(|grid| axes_of(grid).abs_diff_eq(axes_of(&first), 1e-9));
        let axes = if are_aligned { axes_of(&first) } else { DMat3::IDENTITY };
        let corners = || grids.iter().flat_map(Self::corners).map(|corner| axes.inverse() * corner);
        let (low, high) = (corners().reduce(DVec3::min)?, corners().reduce(DVec3::max)?);
        let finest = grids.iter().map(Self::spacing).reduce(DVec3::min)?;
        let spacing = if are_aligned { finest } else { DVec3::splat(finest.min_element()) };
        let dims = ((high - low) / spacing - 1e-6).ceil().as_uvec3().max(UVec3::ONE);
        let matrix = axes * DMat3::from_diagonal(spacing);
        Some(Self {
            dims,
            index_to_world: DAffine3::from_mat3_translation(matrix, axes * (low + spacing / 2.0)),
        })
    }

    /// The same box, cut into another number of voxels.
    pub fn resampled(&self, dims: UVec3) -> Self {
        let index_to_world = self.unit_to_world()
            * DAffine3::from_scale(dims.as_dvec3().recip())
            * DAffine3::from_translation(DVec3::splat(0.5));
        Self { dims, index_to_world }
    }
}

/// Evenly spaced voxels of a grid: `size` of them per axis, `stride` apart, from `origin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lattice {
    /// The first voxel.
    pub origin: UVec3,
    /// How many voxels are taken per axis.
    pub size: UVec3,
    /// The distance between them; 1 takes a solid box.
    pub stride: UVec3,
}

impl Lattice {
    /// Every voxel of a box.
    pub fn solid(origin: UVec3, size: UVec3) -> Self {
        Self { origin, size, stride: UVec3::ONE }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_box_reaches_half_a_voxel_past_the_centres_at_any_resolution() {
        let grid = Grid::with_spacing(UVec3::new(32, 4, 1), DVec3::new(1.0, 2.0, 4.0));
        for grid in [grid, grid.resampled(UVec3::new(5, 3, 7))] {
            let corners = grid.corners();
            assert!(corners[0].abs_diff_eq(DVec3::new(-0.5, -1.0, -2.0), 1e-12));
            assert!(corners[7].abs_diff_eq(DVec3::new(31.5, 7.0, 2.0), 1e-12));
        }
    }
}
