//! Per block of 16^3 voxels: a histogram of values, and from that a histogram of opacities.

use glam::UVec3;
use rayon::prelude::*;

use crate::scene::Transfer;
use crate::strategy::Source;
use crate::volume::Voxel;
use crate::with_voxels;

pub(super) const BLOCK_EDGE: u32 = 16;
const DENSITY_BINS: usize = 64;
const OPACITY_BINS: usize = 16;
/// Where the transfer function is evaluated to integrate it over a density bin.
const POINTS_PER_BIN: u32 = 16;

pub(super) struct Densities {
    blocks: UVec3,
    range: [f64; 2],
    histograms: Vec<[u16; DENSITY_BINS]>,
}

impl Densities {
    /// Voxels that are missing or not finite are in no bin.
    pub fn new(source: &Source) -> Self {
        let (dims, rescale, [low, high]) = (source.header().grid.dims, source.header().rescale, source.range);
        let blocks = dims.map(|edge| edge.div_ceil(BLOCK_EDGE));
        let per_value = DENSITY_BINS as f64 / (high - low).max(f64::MIN_POSITIVE * 1e3);
        let mut histograms = vec![[0; DENSITY_BINS]; blocks.element_product() as usize];
        histograms.par_chunks_mut((blocks.x * blocks.y) as usize).enumerate().for_each(|(layer, histograms)| {
            let slices = (layer as u32 * BLOCK_EDGE..).take(BLOCK_EDGE as usize).filter_map(|z| source.volume.slice(z));
            for voxels in slices.map(|slice| slice.at_size(dims.truncate())) {
                with_voxels!(&*voxels, values => for (y, row) in values.chunks(dims.x as usize).enumerate() {
                    let histograms = &mut histograms[y / BLOCK_EDGE as usize * blocks.x as usize..];
                    for (histogram, run) in histograms.iter_mut().zip(row.chunks(BLOCK_EDGE as usize)) {
                        for value in run.iter().map(|value| rescale.apply(value.to_f64())).filter(|value| value.is_finite()) {
                            histogram[(((value - low) * per_value) as usize).min(DENSITY_BINS - 1)] += 1;
                        }
                    }
                });
            }
        });
        Self { blocks, range: source.range, histograms }
    }
}

pub(super) struct Opacities {
    blocks: UVec3,
    /// Per block, the share of its voxels up to each bin, of 255. Bin 0 is clear.
    cumulative: Vec<[u8; OPACITY_BINS]>,
    /// The opacity that each bin stands for.
    opacities: [f64; OPACITY_BINS],
}

impl Opacities {
    pub fn new(densities: &Densities, transfer: &Transfer) -> Self {
        let [low, high] = densities.range;
        let mean_opacity: [f64; DENSITY_BINS] = std::array::from_fn(|bin| {
            let shares = (0..POINTS_PER_BIN).map(|point| {
                (bin as f64 + (f64::from(point) + 0.5) / f64::from(POINTS_PER_BIN)) / DENSITY_BINS as f64
            });
            shares.map(|share| f64::from(transfer.opacity(low + share * (high - low)))).sum::<f64>()
                / f64::from(POINTS_PER_BIN)
        });
        let bins = mean_opacity.map(|opacity| (opacity * (OPACITY_BINS - 1) as f64).ceil() as usize);
        let opacities = std::array::from_fn(|bin| {
            let members = mean_opacity
                .iter()
                .zip(bins)
                .filter(|(_, member)| *member == bin)
                .map(|(opacity, _)| opacity);
            members.clone().sum::<f64>() / members.count().max(1) as f64
        });
        let accumulate = |histogram: &[u16; DENSITY_BINS]| {
            let mut counts = [0_u32; OPACITY_BINS];
            histogram.iter().zip(bins).for_each(|(&count, bin)| counts[bin] += u32::from(count));
            let (total, mut sum) = (counts.iter().sum::<u32>(), 0);
            // Rounded down, so that one visible voxel keeps its block from being empty.
            counts.map(|count| {
                sum += count;
                (sum * 255).checked_div(total).unwrap_or(255) as u8
            })
        };
        Self {
            blocks: densities.blocks,
            cumulative: densities.histograms.par_iter().map(accumulate).collect(),
            opacities,
        }
    }

    /// An opacity drawn at random from a block's histogram, unless the block is empty.
    pub fn draw(&self, block: UVec3, random: &mut fastrand::Rng) -> Option<f64> {
        let block = block.min(self.blocks - 1);
        let cumulative =
            &self.cumulative[((block.z * self.blocks.y + block.y) * self.blocks.x + block.x) as usize];
        (cumulative[0] < 255).then(|| {
            let pick = random.u8(..255);
            self.opacities[cumulative.partition_point(|&share| share <= pick)]
        })
    }
}
