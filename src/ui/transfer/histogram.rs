//! How a volume's values and gradients are distributed, counted on a thread of its own.

use std::sync::mpsc::{Receiver, channel};

use eframe::egui::Context;
use glam::{DVec3, UVec3};

use crate::strategy::{Source, SourceId};
use crate::volume::{Scalar, Volume};

/// Of a larger volume, so many voxels are picked at random.
const MOST_VALUES: u64 = 1 << 20;
const MOST_GRADIENTS: u64 = 1 << 16;

/// Finite numbers in rising order, which can be put into bins of any width.
#[derive(Default)]
pub struct Histogram {
    sorted: Vec<f64>,
    /// The distance between the values that can occur; 0 if any can.
    quantum: f64,
    /// Whether voxels were left out.
    pub is_sampled: bool,
}

impl Histogram {
    fn of(volume: &Volume, most: u64, quantum: f64, number: impl Fn(UVec3) -> Option<f64>) -> Self {
        let (grid, mut random) = (volume.header().grid, fastrand::Rng::with_seed(0));
        let (count, dims) = (grid.voxel_count(), grid.dims.as_u64vec3());
        let picks = (0..count.min(most)).map(|pick| if count > most { random.u64(..count) } else { pick });
        let place = |at: u64| {
            UVec3::from([at % dims.x, at / dims.x % dims.y, at / dims.x / dims.y].map(|it| it as u32))
        };
        let mut sorted: Vec<_> = picks.map(place).filter_map(number).filter(|it| it.is_finite()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        Self { sorted, quantum, is_sampled: count > most }
    }

    fn of_values(volume: &Volume) -> Self {
        let header = volume.header();
        let is_whole = !matches!(header.scalar, Scalar::F32 | Scalar::F64);
        Self::of(volume, MOST_VALUES, if is_whole { header.rescale.slope.abs() } else { 0.0 }, |at| {
            volume.value(at)
        })
    }

    /// By central differences, in physical units per world unit.
    fn of_gradients(volume: &Volume) -> Self {
        let grid = volume.header().grid;
        let to_world = grid.index_to_world.matrix3.inverse().transpose();
        Self::of(volume, MOST_GRADIENTS, 0.0, |at| {
            let [x, y, z] = UVec3::AXES.map(|axis| {
                let (low, high) = (at.saturating_sub(axis), (at + axis).min(grid.dims - 1));
                Some(
                    (volume.value(high)? - volume.value(low)?) / f64::from((high - low).max_element().max(1)),
                )
            });
            Some((to_world * DVec3::new(x?, y?, z?)).length())
        })
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    /// The number below which a share of all lie.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        self.sorted.get((share * self.sorted.len().checked_sub(1)? as f64) as usize).copied()
    }

    /// About `count` bins over a range, as their ends and how many numbers they hold. Each spans equally
    /// many of the values that can occur, or the bars would form a comb.
    pub fn bins(&self, [low, high]: [f64; 2], count: usize) -> Vec<([f64; 2], usize)> {
        let Some(&least) = self.sorted.first() else { return Vec::new() };
        let width = (high - low) / count as f64;
        let width = if self.quantum > 0.0 { (width / self.quantum).ceil() * self.quantum } else { width };
        let origin = least - self.quantum / 2.0;
        let first = ((low - origin) / width).floor();
        let edge = |bin: usize| origin + (first + bin as f64) * width;
        let below = |bin| self.sorted.partition_point(|&number| number < edge(bin));
        let bins = (0..=count).take_while(|&bin| edge(bin) <= high);
        bins.map(|bin| ([edge(bin), edge(bin + 1)], below(bin + 1) - below(bin))).collect()
    }
}

#[derive(Default)]
pub struct Histograms {
    pub values: Histogram,
    pub gradients: Histogram,
}

/// Keeps the histograms of one volume up to date. One count runs at a time.
#[derive(Default)]
pub struct Counter {
    counted: Histograms,
    /// The volume that is or was last counted, and its version.
    subject: Option<(String, (SourceId, u64))>,
    running: Option<Receiver<Histograms>>,
}

impl Counter {
    /// Those of an earlier time step stand in until the new ones are ready.
    pub fn of(&mut self, context: &Context, source: &Source) -> &Histograms {
        if let Some(counted) = self.running.as_ref().and_then(|running| running.try_recv().ok()) {
            (self.counted, self.running) = (counted, None);
        }
        if self.subject.as_ref().is_some_and(|(volume, _)| *volume != source.volume_name) {
            *self = Self::default();
        }
        let subject = Some((source.volume_name.clone(), source.version()));
        if self.running.is_none() && self.subject != subject {
            let ((sender, running), volume, context) = (channel(), source.volume.clone(), context.clone());
            std::thread::spawn(move || {
                let (values, gradients) = (Histogram::of_values(&volume), Histogram::of_gradients(&volume));
                _ = sender.send(Histograms { values, gradients });
                context.request_repaint();
            });
            (self.subject, self.running) = (subject, Some(running));
        }
        &self.counted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::volume::{Grid, Header, Rescale};

    /// From -1000 to -802 in steps of 2, over voxels that lie 4 apart.
    fn ramp() -> Volume {
        let grid = Grid::with_spacing(UVec3::new(100, 3, 2), DVec3::new(4.0, 1.0, 1.0));
        let rescale = Rescale { slope: 2.0, intercept: -1000.0 };
        Volume::from_fn(Header { rescale, ..Header::new("test", grid, Scalar::U8) }, |at| at.x.into())
    }

    #[test]
    fn evenly_spread_whole_numbers_fill_all_bins_alike_in_physical_units() {
        let bins = Histogram::of_values(&ramp()).bins([-1000.0, -802.0], 64);
        assert_eq!((bins.len(), bins[0].0), (50, [-1001.0, -997.0]));
        assert!(bins.iter().all(|(_, count)| *count == 12), "{bins:?}");
    }

    #[test]
    fn gradients_are_per_world_unit() {
        let gradients = Histogram::of_gradients(&ramp());
        assert_eq!([0.0, 1.0].map(|share| gradients.quantile(share)), [Some(0.5); 2]);
    }
}
