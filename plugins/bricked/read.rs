//! Bricks from a file, a generator or host memory.

use std::borrow::Cow;

use rayon::prelude::*;
use voxbench::Result;
use voxbench::glam::UVec3;
use voxbench::plugin::{Encoding, Load, Source};
use voxbench::volume::{Lattice, Pieces, Statistics, Voxel, Voxels};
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
    /// Whether encoding kept every value.
    pub exact: bool,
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
}

/// Reads bricks, which must be in order, on all cores.
pub fn bricks(
    source: &Source,
    encoding: &Encoding,
    pyramid: &Pyramid,
    bricks: &[Brick],
) -> Result<Vec<Content>> {
    let in_one_run = |a: &Brick, b: &Brick| {
        (a.level, a.at.y, a.at.z) == (b.level, b.at.y, b.at.z) && b.at.x - a.at.x <= MAX_STEP_IN_RUN
    };
    let runs = bricks.par_chunk_by(in_one_run).map(|run| read_run(source, encoding, pyramid, run));
    // Collected first, so that of several failures the same one is always reported.
    let runs: Result<Vec<_>> = runs.collect::<Vec<_>>().into_iter().collect();
    Ok(runs?.into_iter().flatten().collect())
}

fn read_run(source: &Source, encoding: &Encoding, pyramid: &Pyramid, run: &[Brick]) -> Result<Vec<Content>> {
    let sampling = Sampling::new(source, run[0].level);
    let edge = pyramid.padded_edge() as i32;
    let taken = |brick: Brick, axis, step| sampling.taken(axis, pyramid.corner(brick)[axis] + step);
    let first = UVec3::from([0, 1, 2].map(|axis| taken(run[0], axis, 0)));
    let last = UVec3::from([0, 1, 2].map(|axis| taken(run[run.len() - 1], axis, edge - 1)));
    let (size, stride) = (last - first + 1, sampling.stride);
    let lattice = Lattice { origin: sampling.phase() + first * stride, size, stride };
    let (texels, exact) = match pieces(source) {
        Some(pieces) => {
            let voxels = pieces.read_lattice(source.time, sampling.stored_level, lattice)?;
            let exact = !encoding.is_float() || Statistics::of(&voxels).fits_f32;
            (encoding.encode(Cow::Owned(voxels)).into_owned(), exact)
        }
        None => (from_memory(source, encoding, lattice), true),
    };
    let cut_out = |&brick: &Brick| {
        let [xs, ys, zs]: [Vec<usize>; 3] = [0, 1, 2]
            .map(|axis| (0..edge).map(|step| (taken(brick, axis, step) - first[axis]) as usize).collect());
        let rows =
            zs.iter().flat_map(|z| ys.iter().map(move |y| (z * size.y as usize + y) * size.x as usize));
        let texels = gather(&texels, rows, &xs);
        Content { brick, blocks: ranges::of_blocks(pyramid, &texels), texels, exact }
    };
    Ok(run.iter().map(cut_out).collect())
}

/// The values in some columns of the rows that start at some offsets.
fn gather(voxels: &Voxels, rows: impl Iterator<Item = usize>, columns: &[usize]) -> Voxels {
    let solid = columns.windows(2).all(|pair| pair[1] == pair[0] + 1);
    with_voxels!(voxels, values => {
        let mut gathered = Vec::new();
        for row in rows.map(|start| &values[start..]) {
            match solid {
                true => gathered.extend_from_slice(&row[columns[0]..][..columns.len()]),
                false => gathered.extend(columns.iter().map(|&x| row[x])),
            }
        }
        Voxel::wrap(gathered)
    })
}

fn from_memory(source: &Source, encoding: &Encoding, lattice: Lattice) -> Voxels {
    let slice_size = source.header().grid.dims.truncate();
    let along =
        |axis: usize| (0..lattice.size[axis]).map(move |n| lattice.origin[axis] + n * lattice.stride[axis]);
    let columns: Vec<usize> = along(0).map(|x| x as usize).collect();
    let (scalar, area) = (encoding.storage().0, columns.len() * lattice.size.y as usize);
    let mut texels = Voxels::zeroed(scalar, area * lattice.size.z as usize);
    for (start, z) in (0..).step_by(area).zip(along(2)) {
        let Some(slice) = source.volume.slice(z) else {
            (start..start + area).for_each(|at| texels.set(at, encoding.blank()));
            continue;
        };
        let rows = along(1).map(|y| y as usize * slice_size.x as usize);
        let plane = encoding.encode(Cow::Owned(gather(&slice.at_size(slice_size), rows, &columns)));
        texels.bytes_mut()[start * scalar.size()..][..area * scalar.size()].copy_from_slice(plane.bytes());
    }
    texels
}
