//! Placing a grid in the world.

use anyhow::{Result, ensure};
use glam::{DAffine3, DMat3, DVec3};

use crate::volume::Grid;

/// Takes right-anterior-superior coordinates to left-posterior-superior ones.
pub const RAS_TO_LPS: DVec3 = DVec3::new(-1.0, -1.0, 1.0);

/// The length of a unit, by its symbol or name.
pub fn millimetres_in(unit: &str) -> Option<f64> {
    Some(match unit {
        "m" | "meter" => 1e3,
        "cm" | "centimeter" => 10.0,
        "mm" | "millimeter" => 1.0,
        "um" | "µm" | "μm" | "\\u00B5m" | "micron" | "microns" | "micrometer" => 1e-3,
        "nm" | "nanometer" => 1e-6,
        "Å" | "angstrom" => 1e-7,
        _ => return None,
    })
}

/// Three lengths in the unit of the first. A length whose unit is unknown stays as it is.
#[cfg(any(feature = "tiff", feature = "zarr"))]
pub fn in_first_unit(lengths: DVec3, units: [Option<&str>; 3]) -> DVec3 {
    let sizes = units.map(|unit| unit.and_then(millimetres_in));
    lengths * DVec3::from(sizes.map(|size| size.zip(sizes[0]).map_or(1.0, |(size, first)| size / first)))
}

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
