//! A volume on a coarser grid over the same box, computed one slice at a time.
//!
//! Of `M` boxes over `N` voxels, box `j` covers `[jN/M, (j+1)N/M)`, and a voxel that is cut counts
//! by the part that lies inside. So any size works and nothing is stretched.

use std::borrow::Cow;
use std::ops::Range;

use glam::UVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Header, Quality, Slice, Volume, Voxel, Voxels};
use crate::with_voxels;

/// How a box of voxels becomes one. Voxels that are missing or not finite take no part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Statistic {
    /// The mean.
    Average,
    /// The commonest value other than 0. A tie goes to the one that reached its count first,
    /// scanning x fastest and z slowest.
    Majority,
    /// The highest physical value.
    Maximum,
}

impl Statistic {
    /// The one that suits a volume: a majority for labels, and otherwise the mean.
    pub fn suiting(header: &Header) -> Self {
        if header.labels { Self::Majority } else { Self::Average }
    }

    /// The name that scenes use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Average => "average",
            Self::Majority => "majority",
            Self::Maximum => "maximum",
        }
    }
}

/// The voxels under each box of one axis.
#[derive(Clone, Debug)]
struct Boxes {
    /// Each box's first voxel, and its part of `weights`.
    spans: Vec<(usize, Range<usize>)>,
    /// The part of each voxel that is inside its box.
    weights: Vec<f64>,
}

impl Boxes {
    fn new(voxels: u32, boxes: u32) -> Self {
        let (n, m) = (u64::from(voxels), u64::from(boxes));
        let mut weights = Vec::new();
        // In units of 1/m voxel, every edge is a whole number.
        let span = |j: u64| {
            let (start, end, before) = (j * n, (j + 1) * n, weights.len());
            let inside = |voxel: u64| (end.min((voxel + 1) * m) - start.max(voxel * m)) as f64 / m as f64;
            weights.extend((start / m..end.div_ceil(m)).map(inside));
            ((start / m) as usize, before..weights.len())
        };
        Self { spans: (0..m).map(span).collect(), weights }
    }

    fn under(&self, index: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let (first, part) = &self.spans[index];
        (*first..).zip(self.weights[part.clone()].iter().copied())
    }
}

/// What a slice of a reduced grid was made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Provenance {
    /// The worst and the best of the slices that were read, if any were.
    pub qualities: Option<[Quality; 2]>,
    /// The share of the box that has not arrived.
    pub missing: f64,
}

impl Provenance {
    /// Nothing was read.
    pub const NOTHING: Self = Self { qualities: None, missing: 1.0 };
}

/// Reduces volumes of one size to another.
#[derive(Clone, Debug)]
pub struct Reducer {
    axes: [Boxes; 3],
    from: UVec3,
    to: UVec3,
    statistic: Statistic,
}

impl Reducer {
    /// `to` is at most `from` on every axis.
    pub fn new(from: UVec3, to: UVec3, statistic: Statistic) -> Self {
        Self { axes: [0, 1, 2].map(|axis| Boxes::new(from[axis], to[axis])), from, to, statistic }
    }

    /// The source slices under slice `z` of the reduced grid.
    pub fn sources(&self, z: u32) -> Range<usize> {
        let (first, part) = &self.axes[2].spans[z as usize];
        *first..first + part.len()
    }

    /// What [`Self::slice`] would be made from.
    pub fn provenance(&self, volume: &Volume, z: u32) -> Provenance {
        self.arrived(volume, z).1
    }

    /// The weighted slices under slice `z`. Replicates count only where no real slice is in the box.
    fn arrived<'a>(&self, volume: &'a Volume, z: u32) -> (Vec<(&'a Slice, f64)>, Provenance) {
        let under = self.axes[2].under(z as usize);
        let mut slices: Vec<_> =
            under.clone().filter_map(|(z, weight)| Some((volume.slice(z as u32)?, weight))).collect();
        if slices.iter().any(|(slice, _)| !slice.quality.is_replicate()) {
            slices.retain(|(slice, _)| !slice.quality.is_replicate());
        }
        let qualities = slices.iter().map(|(slice, _)| slice.quality);
        let Some((lowest, highest)) = qualities.clone().min().zip(qualities.max()) else {
            return (slices, Provenance::NOTHING);
        };
        let arrived: f64 = slices.iter().map(|(_, weight)| weight).sum();
        let missing = 1.0 - arrived / under.map(|(_, weight)| weight).sum::<f64>();
        (slices, Provenance { qualities: Some([lowest, highest]), missing })
    }

    /// Slice `z` of the reduced grid, from the slices that have arrived, unless none has.
    pub fn slice<'a>(&self, volume: &'a Volume, z: u32) -> (Option<Cow<'a, Voxels>>, Provenance) {
        let (slices, provenance) = self.arrived(volume, z);
        if slices.is_empty() {
            return (None, provenance);
        }
        let mut planes: Vec<_> =
            slices.iter().map(|(slice, weight)| (slice.at_size(self.from.truncate()), *weight)).collect();
        let voxels = if planes.len() == 1 && self.from.truncate() == self.to.truncate() {
            planes.remove(0).0
        } else {
            let upward = volume.header().rescale.slope.signum();
            Cow::Owned(with_voxels!(&*planes[0].0, first => Voxel::wrap(self.reduce(first, &planes, upward))))
        };
        (Some(voxels), provenance)
    }

    /// `_typed` only names the voxel type.
    fn reduce<T: Voxel>(&self, _typed: &[T], planes: &[(Cow<Voxels>, f64)], upward: f64) -> Vec<T> {
        let width = self.from.x as usize;
        let mut reduced = Vec::with_capacity(self.to.x as usize * self.to.y as usize);
        let mut rows: Vec<(&[T], f64)> = Vec::new();
        let mut scratch = [vec![0.0; width], vec![0.0; width]];
        for y in 0..self.to.y as usize {
            rows.clear();
            for (plane, z_weight) in planes {
                let values: &[T] = bytemuck::cast_slice(plane.bytes());
                rows.extend(
                    self.axes[1]
                        .under(y)
                        .map(|(y, weight)| (&values[y * width..][..width], weight * z_weight)),
                );
            }
            match self.statistic {
                Statistic::Average => self.average(&rows, &mut scratch, &mut reduced),
                Statistic::Maximum => self.maximum(&rows, upward, &mut scratch[0], &mut reduced),
                Statistic::Majority => self.majority(&rows, &mut reduced),
            }
        }
        reduced
    }

    fn average<T: Voxel>(&self, rows: &[(&[T], f64)], [sums, weights]: &mut [Vec<f64>; 2], out: &mut Vec<T>) {
        sums.fill(0.0);
        weights.fill(0.0);
        for &(row, weight) in rows {
            for ((sum, total), value) in sums.iter_mut().zip(weights.iter_mut()).zip(row) {
                let value = value.to_f64();
                *sum += if value.is_finite() { value * weight } else { 0.0 };
                *total += if value.is_finite() { weight } else { 0.0 };
            }
        }
        if self.from.x == self.to.x {
            return out.extend(sums.iter().zip(weights.iter()).map(|(sum, total)| T::from_f64(sum / total)));
        }
        out.extend((0..self.to.x as usize).map(|x| {
            let gather = |(sum, total), (x, weight): (usize, f64)| {
                (sum + sums[x] * weight, total + weights[x] * weight)
            };
            let (sum, total): (f64, f64) = self.axes[0].under(x).fold((0.0, 0.0), gather);
            T::from_f64(sum / total)
        }));
    }

    fn maximum<T: Voxel>(&self, rows: &[(&[T], f64)], upward: f64, highest: &mut [f64], out: &mut Vec<T>) {
        highest.fill(f64::NEG_INFINITY);
        for (row, _) in rows {
            for (high, value) in highest.iter_mut().zip(*row) {
                let value = value.to_f64() * upward;
                *high = if value.is_finite() && value > *high { value } else { *high };
            }
        }
        out.extend((0..self.to.x as usize).map(|x| {
            T::from_f64(
                upward * self.axes[0].under(x).map(|(x, _)| highest[x]).fold(f64::NEG_INFINITY, f64::max),
            )
        }));
    }

    fn majority<T: Voxel>(&self, rows: &[(&[T], f64)], out: &mut Vec<T>) {
        let mut votes: Vec<(T, f64)> = Vec::new();
        out.extend((0..self.to.x as usize).map(|x| {
            votes.clear();
            let mut leader = (T::zeroed(), 0.0);
            let voters = rows.iter().flat_map(|(row, weight)| {
                self.axes[0].under(x).map(move |(x, part)| (row[x], weight * part))
            });
            for (label, weight) in voters.filter(|(label, _)| label.to_f64().is_normal()) {
                let known = votes.iter().position(|(known, _)| *known == label).unwrap_or_else(|| {
                    votes.push((label, 0.0));
                    votes.len() - 1
                });
                votes[known].1 += weight;
                if votes[known].1 > leader.1 + 1e-9 {
                    leader = votes[known];
                }
            }
            leader.0
        }));
    }
}
