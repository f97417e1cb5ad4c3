//! Which label numbers occur in some voxels.

use super::{Rescale, Voxel, Voxels};
use crate::with_voxels;

/// The physical values that occur, rising, each rounded and brought within 16 bits. A missing one counts as 0.
pub(super) fn numbers_in(voxels: &Voxels, rescale: Rescale) -> Vec<u16> {
    with_voxels!(voxels, values => {
        let runs = values.chunk_by(|a, b| a == b);
        distinct(runs.map(|run| u16::from_f64(rescale.apply(run[0].to_f64()))))
    })
}

/// Each number once, rising.
pub(super) fn distinct(numbers: impl Iterator<Item = u16>) -> Vec<u16> {
    let mut seen = vec![false; 1 << u16::BITS];
    let mut found: Vec<_> =
        numbers.filter(|&number| !std::mem::replace(&mut seen[usize::from(number)], true)).collect();
    found.sort_unstable();
    found
}
