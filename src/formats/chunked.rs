//! The reader behind the formats that store an array as chunks, at one resolution or several.

use std::ops::Range;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, UVec3};
use rayon::prelude::*;

use super::Options;
use super::array::Axis;
use super::binary::copy_every;
use super::source::{MAX_BUFFER, Opened, Source, buffer_size, dims};
use super::space::padded;
use crate::volume::{Deliver, Grid, Header, Lattice, Scalar, Voxels};

/// Reads a box, given as a range for each axis, slowest first. Only the bytes of the result count, so a
/// decoder's own buffer can be passed on without a copy.
type Fetch = dyn Fn(&[Range<u64>]) -> Result<Voxels> + Send + Sync;

/// Opens the resolutions of one image, finest first.
pub fn open(format: &'static str, levels: Vec<Level>, index_to_world: DAffine3) -> Result<Opened> {
    let finest = levels.first().context("it names no arrays")?;
    let (scalar, frames) = (finest.scalar, finest.count(Axis::Time));
    let agrees = |level: &Level| level.scalar == scalar && level.count(Axis::Time) == frames;
    ensure!(levels.iter().all(agrees), "its resolution levels differ in type or in time steps");
    let grid = Grid { dims: finest.dims, index_to_world };
    let frames = frames.try_into().ok().context("it has too many time steps")?;
    let channels = finest.count(Axis::Channel);
    Ok(Opened::new(Header { frames, channels, ..Header::new(format, grid, scalar) }, Pyramid(levels)))
}

struct Pyramid(Vec<Level>);

impl Source for Pyramid {
    /// Goes by layers of chunks, so that each chunk is decoded once and straight into its slices.
    /// A layer that is too large to hold is cut into thinner ones.
    fn read(&self, header: &Header, frame: u32, deliver: &Deliver) -> Result<()> {
        let Level { dims, chunk, .. } = self.0[0];
        let area = dims.x as usize * dims.y as usize;
        let depth = chunk.z.min((MAX_BUFFER / (area * header.scalar.size()) as u64) as u32);
        (0..dims.z).into_par_iter().step_by(depth as usize).try_for_each(|first| {
            let layer = Lattice::solid(UVec3::Z * first, dims.with_z(depth.min(dims.z - first)));
            let blank = |_| Voxels::try_zeroed(header.scalar, area);
            let mut slices: Vec<Voxels> = (0..layer.size.z).map(blank).collect::<Result<_>>()?;
            self.0[0].fill(frame, layer, slices.iter_mut().map(Voxels::bytes_mut))?;
            (first..).zip(slices).try_for_each(|(z, slice)| Ok(deliver(z, slice)?))
        })
    }

    fn levels(&self, _header: &Header) -> Vec<UVec3> {
        self.0.iter().map(|level| level.dims).collect()
    }

    fn read_lattice(&self, header: &Header, frame: u32, level: usize, lattice: Lattice) -> Result<Voxels> {
        let area = lattice.size.x as usize * lattice.size.y as usize;
        let mut voxels = Voxels::zeroed(header.scalar, area * lattice.size.z as usize);
        self.0[level].fill(frame, lattice, voxels.bytes_mut().chunks_mut(area * header.scalar.size()))?;
        Ok(voxels)
    }
}

/// The chosen channel of one array.
pub struct Level {
    /// Each axis and its size, fastest first.
    axes: Vec<(Axis, u64)>,
    channel: u64,
    scalar: Scalar,
    dims: UVec3,
    /// The smallest box that can be decoded alone.
    chunk: UVec3,
    fetch: Box<Fetch>,
}

impl Level {
    /// `axes` and the sizes of a `chunk` are given fastest first.
    pub fn new(
        axes: Vec<(Axis, u64)>,
        chunk: &[u64],
        scalar: Scalar,
        options: &Options,
        fetch: impl Fn(&[Range<u64>]) -> Result<Voxels> + Send + Sync + 'static,
    ) -> Result<Self> {
        let in_space = axes.iter().zip(chunk).filter(|((axis, _), _)| *axis == Axis::Space);
        let (sizes, edges): (Vec<u64>, Vec<u32>) =
            in_space.map(|((_, size), edge)| (size, *edge as u32)).unzip();
        ensure!((2..=3).contains(&sizes.len()), "it has {} axes in space", sizes.len());
        let dims = dims(padded(&sizes, 1))?;
        ensure!(
            buffer_size("one chunk", &[chunk, &[scalar.size() as u64]].concat())? > 0,
            "its chunks are empty"
        );
        let level =
            Self { axes, channel: 0, scalar, dims, chunk: padded(&edges, 1).into(), fetch: Box::new(fetch) };
        Ok(Self { channel: options.channel_of(level.count(Axis::Channel))?, ..level })
    }

    /// How many time steps or channels there are.
    fn count(&self, kind: Axis) -> u64 {
        self.axes.iter().filter(|(axis, _)| *axis == kind).map(|&(_, size)| size).fold(1, u64::saturating_mul)
    }

    /// Writes a lattice into one buffer for each of its planes. Chunks that it passes over are not read.
    fn fill<'a>(
        &self,
        frame: u32,
        lattice: Lattice,
        planes: impl Iterator<Item = &'a mut [u8]>,
    ) -> Result<()> {
        let planes: Vec<_> = planes.map(Mutex::new).collect();
        let [xs, ys, zs] = [0, 1, 2].map(|axis| self.runs(lattice, axis));
        let size = self.scalar.size();
        let stride = lattice.stride.as_usizevec3();
        (0..xs.len() * ys.len() * zs.len()).into_par_iter().try_for_each(|number| {
            let runs = [
                &xs[number % xs.len()],
                &ys[number / xs.len() % ys.len()],
                &zs[number / xs.len() / ys.len()],
            ];
            let spans: [Range<u64>; 3] = std::array::from_fn(|axis| {
                let voxel = |step: usize| u64::from(lattice.origin[axis]) + (step * stride[axis]) as u64;
                voxel(runs[axis].start)..voxel(runs[axis].end - 1) + 1
            });
            let [width, height, depth] = spans.each_ref().map(|span| (span.end - span.start) as usize);
            let first = spans.each_ref().map(|span| span.start);
            let stored = (self.fetch)(&self.ranges(frame, spans))
                .with_context(|| format!("cannot read the chunk with voxel {first:?}"))?;
            let bytes = stored.bytes();
            ensure!(bytes.len() == width * height * depth * size, "a chunk has the wrong size");
            for (z, slice) in runs[2].clone().zip(bytes.chunks(width * height * size).step_by(stride.z)) {
                let mut plane = planes[z].lock().expect("copying does not panic");
                for (y, from) in runs[1].clone().zip(slice.chunks(width * size).step_by(stride.y)) {
                    let to = &mut plane[(y * lattice.size.x as usize + runs[0].start) * size..]
                        [..runs[0].len() * size];
                    copy_every(stride.x, size, from, to);
                }
            }
            Ok(())
        })
    }

    /// The lattice's steps along an axis, grouped by the chunk in which they land.
    fn runs(&self, lattice: Lattice, axis: usize) -> Vec<Range<usize>> {
        let chunk_of =
            |step: &usize| (lattice.origin[axis] + *step as u32 * lattice.stride[axis]) / self.chunk[axis];
        let steps: Vec<usize> = (0..lattice.size[axis] as usize).collect();
        steps.chunk_by(|a, b| chunk_of(a) == chunk_of(b)).map(|run| run[0]..run[0] + run.len()).collect()
    }

    fn ranges(&self, frame: u32, spans: [Range<u64>; 3]) -> Vec<Range<u64>> {
        let (mut spans, mut frame, mut channel) = (spans.into_iter(), u64::from(frame), self.channel);
        let next_index = |rest: &mut u64, size| {
            let index = *rest % size;
            *rest /= size;
            index..index + 1
        };
        let range = |&(axis, size): &(Axis, u64)| match axis {
            Axis::Space => spans.next().unwrap_or_default(),
            Axis::Time => next_index(&mut frame, size),
            Axis::Channel => next_index(&mut channel, size),
        };
        let mut ranges: Vec<_> = self.axes.iter().map(range).collect();
        ranges.reverse();
        ranges
    }
}
