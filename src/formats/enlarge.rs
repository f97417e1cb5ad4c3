//! A larger volume from a small one, for measuring at sizes of which no file is at hand.

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result};
use glam::{DVec3, UVec3};

use super::source::{Opened, Planes};
use crate::volume::{Header, Lattice, Reader, Voxel, Voxels};
use crate::{Error, with_voxels};

/// The same box with `factor` times as many voxels per axis, by trilinear interpolation.
///
/// Labels take the nearest voxel instead, because a blend of two labels would be a third.
pub fn enlarge(reader: Arc<dyn Reader>, factor: [f64; 3]) -> crate::Result<Arc<dyn Reader>> {
    let factor = DVec3::from(factor);
    if !factor.is_finite() || factor.min_element() <= 0.0 {
        return Err(Error::input(format!("cannot enlarge by {factor}: each factor must be above 0")));
    }
    let original = reader.header();
    let dims = (original.grid.dims.as_dvec3() * factor).round().as_uvec3().max(UVec3::ONE);
    let header = Header { grid: original.grid.resampled(dims), weather: None, ..original.clone() };
    let source = Enlarged { reader, dims, held: Mutex::default() };
    Opened::new(header, source).into_reader("the enlarged volume".as_ref(), None)
}

type Slices = Arc<[OnceLock<Voxels>]>;

struct Enlarged {
    reader: Arc<dyn Reader>,
    dims: UVec3,
    /// The original's frame that was last used.
    held: Mutex<Option<(u32, Slices)>>,
}

/// The two original voxels about a new one along an axis.
#[derive(Clone, Copy, PartialEq)]
struct Between {
    low: usize,
    high: usize,
    weight: f64,
}

impl Enlarged {
    /// The lock is not held during the read, which may run other planes' work on this thread.
    fn original(&self, frame: u32) -> Result<Slices> {
        let held = || self.held.lock().expect("nothing panics under this lock");
        if let Some((_, slices)) = held().as_ref().filter(|(number, _)| *number == frame) {
            return Ok(slices.clone());
        }
        let slices: Slices = (0..self.reader.header().grid.dims.z).map(|_| OnceLock::new()).collect();
        self.reader.read(frame, &|z, voxels| {
            slices[z as usize].get_or_init(|| voxels);
            Ok(())
        })?;
        *held() = Some((frame, slices.clone()));
        Ok(slices)
    }

    fn neighbours(&self, plane: Lattice, axis: usize) -> Vec<Between> {
        let Header { grid, labels, .. } = self.reader.header();
        let (old, new) = (f64::from(grid.dims[axis]), f64::from(self.dims[axis]));
        let between = |step| {
            let index = f64::from(plane.origin[axis] + step * plane.stride[axis]);
            let place = ((index + 0.5) * old / new - 0.5).clamp(0.0, old - 1.0);
            let place = if *labels { place.round() } else { place };
            Between { low: place as usize, high: place.ceil() as usize, weight: place.fract() }
        };
        (0..plane.size[axis]).map(between).collect()
    }
}

impl Planes for Enlarged {
    fn prepare(&self, frame: u32) -> Result<()> {
        self.original(frame).map(drop)
    }

    fn plane(&self, frame: u32, plane: Lattice) -> Result<Voxels> {
        let slices = self.original(frame)?;
        let [xs, ys, zs] = [0, 1, 2].map(|axis| self.neighbours(plane, axis));
        let slice = |z: usize| slices[z].get().context("a slice of the original is missing");
        let (below, above) = (slice(zs[0].low)?, slice(zs[0].high)?.bytes());
        let width = self.reader.header().grid.dims.x as usize;
        Ok(with_voxels!(below, below => {
            interpolate([below, bytemuck::cast_slice(above)], zs[0].weight, width, &xs, &ys).into()
        }))
    }
}

#[inline]
fn mix(low: f64, high: f64, weight: f64) -> f64 {
    low + (high - low) * weight
}

/// Widens each original row once, so that most new voxels cost a single blend.
fn interpolate<T: Voxel>(
    slices: [&[T]; 2],
    z_weight: f64,
    width: usize,
    xs: &[Between],
    ys: &[Between],
) -> Vec<T> {
    let (first, last) = (xs[0].low, xs[xs.len() - 1].high);
    let widen = |y: usize| -> (usize, Vec<f64>) {
        let [below, above] = slices.map(|slice| &slice[y * width..][first..=last]);
        let row: Vec<f64> =
            below.iter().zip(above).map(|(a, b)| mix(a.to_f64(), b.to_f64(), z_weight)).collect();
        (y, xs.iter().map(|x| mix(row[x.low - first], row[x.high - first], x.weight)).collect())
    };
    let mut values = Vec::with_capacity(xs.len() * ys.len());
    let (mut low, mut high) = (widen(ys[0].low), widen(ys[0].high));
    for y in ys {
        if low.0 != y.low {
            low = if high.0 == y.low { high.clone() } else { widen(y.low) };
        }
        if high.0 != y.high {
            high = widen(y.high);
        }
        values.extend(low.1.iter().zip(&high.1).map(|(&low, &high)| T::from_f64(mix(low, high, y.weight))));
    }
    values
}
