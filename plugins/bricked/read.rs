//! Bricks from a file, a generator or host memory.

use std::borrow::Cow;

use rayon::prelude::*;
use voxbench::Result;
use voxbench::glam::{UVec3, uvec2};
use voxbench::plugin::{Encoding, Load, Source};
use voxbench::volume::{Lattice, Pieces, Statistics, Voxels};
use voxbench::with_voxels;

use super::pyramid::{Brick, Pyramid};
use super::ranges::{self, Range};

/// Bricks of one row that are at most this far apart are read as one: a file gives whole rows for
/// little more than a part of one.
const MAX_STEP_IN_RUN: u32 = 3;

/// A brick that has been read.
pub struct Content {
    pub brick: Brick,
    /// Encoded, with the apron.
    pub texels: Voxels,
    pub blocks: Vec<Range>,
    /// Of all its blocks.
    pub range: Range,
    /// Whether encoding kept every value.
    pub exact: bool,
}

impl Content {
    fn new(pyramid: &Pyramid, brick: Brick, texels: Voxels, exact: bool) -> Self {
        let blocks = ranges::of_blocks(pyramid, &texels);
        Self { brick, texels, range: Range::union(blocks.iter().copied()), blocks, exact }
    }
}

fn pieces(source: &Source) -> Option<&dyn Pieces> {
    source.reader.pieces().filter(|_| source.load == Load::Piecewise)
}

/// How a level of the pyramid is taken from the coarsest stored level that is no coarser.
pub struct Sampling {
    level: u32,
    volume_dims: UVec3,
    stored_level: usize,
    stored_dims: UVec3,
    stride: UVec3,
}

impl Sampling {
    pub fn new(source: &Source, level: u32) -> Self {
        let volume_dims = source.header().grid.dims;
        let stored = pieces(source).map_or_else(|| vec![volume_dims], Pieces::levels);
        let wanted = (volume_dims >> level).max(UVec3::ONE);
        let stored_level = stored.iter().rposition(|dims| level > 0 && dims.cmpge(wanted).all()).unwrap_or(0);
        let stored_dims = stored[stored_level];
        let stride = (stored_dims.as_dvec3() / volume_dims.as_dvec3() * f64::from(1_u32 << level)).round();
        Self { level, volume_dims, stored_level, stored_dims, stride: stride.as_uvec3().max(UVec3::ONE) }
    }

    /// How the level is made, for the quality record.
    pub fn reduction(&self) -> &'static str {
        if self.stored_level > 0 && self.stride == UVec3::ONE {
            "the file's own levels"
        } else {
            "decimation"
        }
    }

    /// The first stored voxel that is taken: the middle one of its stride.
    fn phase(&self) -> UVec3 {
        (self.stride / 2).min(self.stored_dims - 1)
    }

    /// Which of the taken voxels stands for a voxel of the level, along an axis. It depends on nothing
    /// else, so an apron always agrees with its neighbour.
    fn taken(&self, axis: usize, voxel: i32) -> u32 {
        let (stored, stride) = (self.stored_dims[axis], self.stride[axis]);
        let doubled_center = (2 * voxel.max(0) as u64 + 1) << self.level;
        let under = doubled_center * u64::from(stored) / (2 * u64::from(self.volume_dims[axis]));
        (under as u32 / stride).min((stored - 1 - self.phase()[axis]) / stride)
    }

    /// The same for each voxel of a brick and its apron, per axis.
    fn taken_for(&self, pyramid: &Pyramid, brick: Brick) -> [Vec<u32>; 3] {
        let (corner, edge) = (pyramid.corner(brick), pyramid.padded_edge() as i32);
        [0, 1, 2].map(|axis| (0..edge).map(|step| self.taken(axis, corner[axis] + step)).collect())
    }
}

/// Reads bricks, which must be in order, on all cores.
pub fn bricks(
    source: &Source,
    encoding: &Encoding,
    pyramid: &Pyramid,
    bricks: &[Brick],
) -> Result<Vec<Content>> {
    let Some(pieces) = pieces(source) else {
        return Ok(bricks.par_iter().map(|&brick| from_memory(source, encoding, pyramid, brick)).collect());
    };
    let in_one_run = |a: &Brick, b: &Brick| {
        (a.level, a.at.y, a.at.z) == (b.level, b.at.y, b.at.z) && b.at.x - a.at.x <= MAX_STEP_IN_RUN
    };
    let runs = bricks.par_chunk_by(in_one_run).map(|run| read_run(source, pieces, encoding, pyramid, run));
    // Collected first, so that of several failures the same one is always reported.
    let runs: Result<Vec<_>> = runs.collect::<Vec<_>>().into_iter().collect();
    Ok(runs?.into_iter().flatten().collect())
}

fn read_run(
    source: &Source,
    pieces: &dyn Pieces,
    encoding: &Encoding,
    pyramid: &Pyramid,
    run: &[Brick],
) -> Result<Vec<Content>> {
    let sampling = Sampling::new(source, run[0].level);
    let first = UVec3::from(sampling.taken_for(pyramid, run[0]).map(|taken| taken[0]));
    let last =
        UVec3::from(sampling.taken_for(pyramid, run[run.len() - 1]).map(|taken| taken[taken.len() - 1]));
    let (size, stride) = (last - first + 1, sampling.stride);
    let lattice = Lattice { origin: sampling.phase() + first * stride, size, stride };
    let voxels = pieces.read_lattice(source.time, sampling.stored_level, lattice)?;
    let cut_out = |&brick: &Brick| {
        let taken = sampling.taken_for(pyramid, brick);
        let [xs, ys, zs]: [Vec<usize>; 3] =
            [0, 1, 2].map(|axis| taken[axis].iter().map(|&at| (at - first[axis]) as usize).collect());
        let mut gathered = Voxels::zeroed(voxels.scalar(), xs.len().pow(3));
        for (layer, z) in zs.into_iter().enumerate() {
            let rows = ys.iter().map(|y| (z * size.y as usize + y) * size.x as usize);
            gather(&voxels, rows, &xs, &mut gathered, layer);
        }
        let exact = !encoding.is_float() || Statistics::of(&gathered).fits_f32;
        Content::new(pyramid, brick, encoding.encode(Cow::Owned(gathered)).into_owned(), exact)
    };
    Ok(run.par_iter().map(cut_out).collect())
}

fn from_memory(source: &Source, encoding: &Encoding, pyramid: &Pyramid, brick: Brick) -> Content {
    let (sampling, slice_size) = (Sampling::new(source, brick.level), source.header().grid.dims.truncate());
    let taken = sampling.taken_for(pyramid, brick);
    let [xs, ys, zs]: [Vec<u32>; 3] = [0, 1, 2].map(|axis| {
        taken[axis].iter().map(|&at| sampling.phase()[axis] + at * sampling.stride[axis]).collect()
    });
    let (mut gathered, mut absent) = (Voxels::zeroed(source.header().scalar, xs.len().pow(3)), Vec::new());
    for (layer, z) in zs.into_iter().enumerate() {
        let Some(slice) = source.volume.slice(z) else {
            absent.push(layer);
            continue;
        };
        let columns: Vec<usize> = xs.iter().map(|&x| slice.offset(uvec2(x, 0), slice_size)).collect();
        let rows = ys.iter().map(|&y| slice.offset(uvec2(0, y), slice_size));
        gather(slice.voxels(), rows, &columns, &mut gathered, layer);
    }
    let (mut texels, area) = (encoding.encode(Cow::Owned(gathered)).into_owned(), xs.len().pow(2));
    for at in absent.into_iter().flat_map(|layer| layer * area..(layer + 1) * area) {
        texels.set(at, encoding.blank());
    }
    Content::new(pyramid, brick, texels, true)
}

/// Fills a layer of a brick with some columns of the rows that start at some offsets.
fn gather(
    voxels: &Voxels,
    rows: impl Iterator<Item = usize>,
    columns: &[usize],
    brick: &mut Voxels,
    layer: usize,
) {
    let (edge, solid) = (columns.len(), columns.windows(2).all(|pair| pair[1] == pair[0] + 1));
    with_voxels!(voxels, values => {
        let targets = bytemuck::cast_slice_mut(brick.bytes_mut())[layer * edge * edge..].chunks_mut(edge);
        for (row, target) in rows.map(|start| &values[start..]).zip(targets) {
            match solid {
                true => target.copy_from_slice(&row[columns[0]..][..edge]),
                false => target.iter_mut().zip(columns).for_each(|(value, &x)| *value = row[x]),
            }
        }
    })
}
