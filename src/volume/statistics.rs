//! Range and mean, gathered slice by slice.

use super::{Rescale, Voxel, Voxels};
use crate::with_voxels;

/// A summary of voxel values. NaN and infinities count as missing and as nothing else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistics {
    min: f64,
    max: f64,
    sum: f64,
    /// Voxels with a finite value.
    pub valid: u64,
    /// Voxels without one.
    pub missing: u64,
    /// Whether a 32-bit float holds every value exactly.
    pub fits_f32: bool,
    /// A value that is no whole number, if there is one.
    pub fraction: Option<f64>,
}

impl Statistics {
    /// The summary of no voxels.
    pub const EMPTY: Self = Self {
        min: f64::INFINITY,
        max: f64::NEG_INFINITY,
        sum: 0.0,
        valid: 0,
        missing: 0,
        fits_f32: true,
        fraction: None,
    };

    /// Summarises stored values.
    pub fn of(voxels: &Voxels) -> Self {
        match voxels {
            Voxels::U8(values) => Self::of_small_integers(values),
            Voxels::I8(values) => Self::of_small_integers(values),
            Voxels::U16(values) => Self::of_small_integers(values),
            Voxels::I16(values) => Self::of_small_integers(values),
            wide => with_voxels!(wide, values => Self::of_any(values)),
        }
    }

    /// Integer arithmetic vectorises, and these types make up most large scans.
    fn of_small_integers<T: Voxel + Ord + Into<i32>>(values: &[T]) -> Self {
        const RUN_WITHOUT_OVERFLOW: usize = 1 << 15;
        let summarise = |run: &[T]| Self {
            min: run.iter().copied().fold(run[0], T::min).to_f64(),
            max: run.iter().copied().fold(run[0], T::max).to_f64(),
            sum: run.iter().map(|&value| value.into()).fold(0, i32::wrapping_add).into(),
            valid: run.len() as u64,
            ..Self::EMPTY
        };
        values.chunks(RUN_WITHOUT_OVERFLOW).map(summarise).fold(Self::EMPTY, Self::merge)
    }

    fn of_any<T: Voxel>(values: &[T]) -> Self {
        let mut all = Self::EMPTY;
        for value in values.iter().map(|value| value.to_f64()).filter(|value| value.is_finite()) {
            all.min = if value < all.min { value } else { all.min };
            all.max = if value > all.max { value } else { all.max };
            all.sum += value;
            all.valid += 1;
            all.fits_f32 &= f64::from(value as f32) == value;
            all.fraction =
                all.fraction.or((value as i64 as f64 != value && value.abs() < 1e18).then_some(value));
        }
        Self { missing: values.len() as u64 - all.valid, ..all }
    }

    /// The summary of two groups together.
    pub fn merge(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            sum: self.sum + other.sum,
            valid: self.valid + other.valid,
            missing: self.missing + other.missing,
            fits_f32: self.fits_f32 && other.fits_f32,
            fraction: self.fraction.or(other.fraction),
        }
    }

    /// The same summary in physical units.
    pub fn rescaled(self, rescale: Rescale) -> Self {
        let Some([low, high]) = self.range().map(|range| range.map(|end| rescale.apply(end))) else {
            return self;
        };
        let sum = self.sum * rescale.slope + self.valid as f64 * rescale.intercept;
        // A slope that is no whole number parts the lowest stored value from the next by a fraction.
        let suspects = self.fraction.into_iter().chain([self.min, self.max, self.max.min(self.min + 1.0)]);
        let fraction = suspects.map(|stored| rescale.apply(stored)).find(|value| value.fract() != 0.0);
        Self { min: low.min(high), max: low.max(high), sum, fraction, ..self }
    }

    /// The lowest and highest value, unless all are missing.
    pub fn range(&self) -> Option<[f64; 2]> {
        (self.valid > 0).then_some([self.min, self.max])
    }

    /// The mean, unless all values are missing.
    pub fn mean(&self) -> Option<f64> {
        (self.valid > 0).then(|| self.sum / self.valid as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_are_not_finite_are_counted_and_left_out() {
        let summary = Statistics::of(&vec![1.0, f32::NAN, 5.0, f32::INFINITY].into());
        assert_eq!((summary.range(), summary.mean(), summary.missing), (Some([1.0, 5.0]), Some(3.0), 2));
    }

    #[test]
    fn a_negative_slope_swaps_the_ends_of_the_range() {
        let summary = Statistics::of(&vec![u16::MAX; 100_000].into())
            .merge(Statistics::of(&vec![0_u16; 100_000].into()));
        let physical = summary.rescaled(Rescale { slope: -2.0, intercept: 1.0 });
        assert_eq!((physical.range(), physical.mean()), (Some([-131_069.0, 1.0]), Some(-65_534.0)));
    }
}
