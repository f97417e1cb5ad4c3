//! One Zarr array, read chunk by chunk.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use glam::UVec3;
use rayon::prelude::*;
use zarrs::array::{Array, ArrayBytes, ArrayShardedExt, ArraySubset};
use zarrs::filesystem::FilesystemStore;

use crate::formats::Options;
use crate::formats::array::{Axis, Sample, in_usual_order, scalar_named};
use crate::formats::binary::copy_every;
use crate::formats::source::{buffer_size, dims};
use crate::formats::space::padded;
use crate::volume::{Lattice, Scalar};

pub struct Level {
    array: Array<FilesystemStore>,
    /// Each axis and its size, fastest first.
    axes: Vec<(Axis, u64)>,
    channel: u64,
    pub sample: Sample,
    pub dims: UVec3,
    /// The smallest box that can be decoded alone.
    pub chunk: UVec3,
}

impl Level {
    /// `kinds` says what each dimension counts, slowest first.
    pub fn open(
        store: Arc<FilesystemStore>,
        name: &str,
        kinds: Option<&[Axis]>,
        options: &Options,
    ) -> Result<Self> {
        let array = Array::open(store, &format!("/{name}")).with_context(|| format!("array `/{name}`"))?;
        let (rank, sizes) = (array.shape().len(), array.shape().iter().rev().copied());
        let axes = match kinds {
            Some(kinds) => {
                ensure!(
                    kinds.len() == rank,
                    "array `/{name}` has {rank} dimensions for {} axes",
                    kinds.len()
                );
                kinds.iter().rev().copied().zip(sizes).collect()
            }
            None => in_usual_order(sizes),
        };
        let chunk = array.effective_subchunk_shape().map_or_else(|| array.chunk_shape(&vec![0; rank]), Ok)?;
        let chunk: Vec<u64> = chunk.iter().rev().map(|size| size.get()).collect();
        let sample = sample(&serde_json::to_value(array.metadata())?)?;
        buffer_size("one chunk", &[&chunk[..], &[sample.size()]].concat())?;

        let in_space = axes.iter().zip(chunk).filter(|((axis, _), _)| *axis == Axis::Space);
        let (sizes, chunk): (Vec<u64>, Vec<u32>) =
            in_space.map(|((_, size), chunk)| (size, chunk as u32)).unzip();
        ensure!((2..=3).contains(&sizes.len()), "array `/{name}` has {} axes in space", sizes.len());
        let (dims, chunk) = (dims(padded(&sizes, 1))?, padded(&chunk, 1).into());
        let level = Self { array, axes, channel: 0, sample, dims, chunk };
        Ok(Self { channel: options.channel_of(level.count(Axis::Channel))?, ..level })
    }

    /// How many time steps or channels there are.
    pub fn count(&self, kind: Axis) -> u64 {
        self.axes.iter().filter(|(axis, _)| *axis == kind).map(|&(_, size)| size).fold(1, u64::saturating_mul)
    }

    /// Writes a lattice into one buffer for each of its planes. Chunks that it passes over are not read.
    pub fn fill<'a>(
        &self,
        frame: u32,
        lattice: Lattice,
        planes: impl Iterator<Item = &'a mut [u8]>,
    ) -> Result<()> {
        let planes: Vec<_> = planes.map(Mutex::new).collect();
        let [xs, ys, zs] = [0, 1, 2].map(|axis| self.runs(lattice, axis));
        let size = self.sample.scalar.size();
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
            let [width, height, _] = spans.each_ref().map(|span| (span.end - span.start) as usize);
            let stored: ArrayBytes = self.array.retrieve_array_subset(&self.subset(frame, spans))?;
            let (stored, widened) = (stored.into_fixed()?, self.sample.size() != size as u64);
            let floats = widened.then(|| self.sample.values(&stored));
            let bytes = floats.as_ref().map_or(&*stored, |floats| floats.bytes());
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

    fn subset(&self, frame: u32, spans: [Range<u64>; 3]) -> ArraySubset {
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
        ArraySubset::new_with_ranges(&ranges)
    }
}

/// Decoded chunks are in this machine's byte order, whatever the metadata says.
fn sample(metadata: &serde_json::Value) -> Result<Sample> {
    let name = metadata["data_type"].as_str().or(metadata["dtype"].as_str()).unwrap_or("structured");
    let stored = match name {
        "bool" => Sample::native(Scalar::U8),
        "float16" => Sample::half_float(false),
        _ => scalar_named(name).map(Sample::native).map_or_else(|| Sample::from_type_code(name), Ok)?,
    };
    Ok(stored.in_native_order())
}
