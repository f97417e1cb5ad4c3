//! Placing a grid in the world.

use anyhow::{Result, ensure};
use glam::{DAffine3, DMat3, DVec3};

use crate::volume::Grid;

/// Takes right-anterior-superior coordinates to left-posterior-superior ones.
pub const RAS_TO_LPS: DVec3 = DVec3::new(-1.0, -1.0, 1.0);

/// The transform whose matrix has these first three rows.
pub fn from_rows(rows: [[f64; 4]; 3]) -> DAffine3 {
    DAffine3::from_cols_array_2d(&std::array::from_fn(|column| rows.map(|row| row[column])))
}

/// Up to three leading values, and `fill` for those that are missing.
pub fn padded<T: Copy>(values: &[T], fill: T) -> [T; 3] {
    std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(fill))
}

/// Replaces the spacing, and keeps the origin and those directions that exist.
pub fn set_spacing(grid: &mut Grid, spacing: DVec3) -> Result<()> {
    ensure!(spacing.is_finite() && spacing.min_element() > 0.0, "the spacing {spacing} must be above 0");
    for axis in 0..3 {
        let step = grid.index_to_world.matrix3.col_mut(axis);
        *step = step.normalize_or(DVec3::AXES[axis]) * spacing[axis];
    }
    Ok(())
}

/// Refuses a grid that has no thickness or no place.
pub fn check(grid: &Grid) -> Result<()> {
    let spacing = grid.spacing();
    ensure!(
        spacing.as_vec3().to_array().iter().all(|step| step.is_normal()),
        "its voxel spacing {spacing} is not usable; state a `spacing`"
    );
    let DAffine3 { matrix3, translation } = grid.index_to_world;
    ensure!(translation.as_vec3().is_finite(), "its origin {translation} is not usable");
    let directions = matrix3 * DMat3::from_diagonal(spacing.recip());
    ensure!(
        directions.determinant().abs() > 1e-6,
        "its transform is singular: the three axes lie in one plane"
    );
    Ok(())
}
