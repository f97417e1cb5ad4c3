//! Host bytes to textures, through one staging buffer of bounded size.

use glam::UVec3;
use rayon::prelude::*;
use wgpu::{BufferUsages, Texture, WriteOnly};

use super::Gpu;
use super::device::unmappable;
use crate::Result;
use crate::pacing::Timing;

/// A failed staging allocation loses the device, so it stays small whatever is uploaded.
const MAX_STAGING_BYTES: usize = 32 << 20;
/// Rows start at multiples of this in a buffer that is copied to or from a texture.
const RUN_BYTES: usize = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize;
const BYTES_PER_TASK: usize = 1 << 18;

/// Tightly packed texels for a box of a texture.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    /// Where they go.
    pub texture: &'a Texture,
    /// The first texel.
    pub origin: UVec3,
    /// Texels per axis.
    pub size: UVec3,
    /// The texels, x fastest.
    pub bytes: &'a [u8],
}

pub(super) fn extent(size: UVec3) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z }
}

/// The distance between rows in a buffer that is copied to or from a texture.
pub(super) fn row_pitch(row_bytes: usize) -> usize {
    row_bytes.next_multiple_of(RUN_BYTES)
}

impl<'a> Piece<'a> {
    fn rows(&self) -> usize {
        self.size.y as usize * self.size.z as usize
    }

    fn row_bytes(&self) -> usize {
        self.bytes.len() / self.rows()
    }

    fn staged_bytes(&self) -> usize {
        row_pitch(self.row_bytes()) * self.rows()
    }

    /// Writes its rows, each padded to whole runs.
    fn stage(&self, runs: &mut [Option<WriteOnly<[u8; RUN_BYTES]>>]) {
        let rows = runs
            .par_chunks_mut(self.row_bytes().div_ceil(RUN_BYTES))
            .zip(self.bytes.par_chunks(self.row_bytes()));
        rows.with_min_len(BYTES_PER_TASK / self.row_bytes()).for_each(|(runs, row)| {
            for (run, bytes) in runs.iter_mut().filter_map(Option::take).zip(row.chunks(RUN_BYTES)) {
                WriteOnly::<[u8]>::from(run).into_slice(..bytes.len()).copy_from_slice(bytes);
            }
        });
    }

    /// Halves it along its slowest axis until each part fits the staging buffer.
    fn split_into(self, parts: &mut Vec<Piece<'a>>) {
        if self.staged_bytes() <= MAX_STAGING_BYTES {
            return parts.push(self);
        }
        let axis = if self.size.z > 1 { 2 } else { 1 };
        let (mut first, mut second) = (self, self);
        first.size[axis] /= 2;
        second.size[axis] -= first.size[axis];
        second.origin[axis] += first.size[axis];
        (first.bytes, second.bytes) = self.bytes.split_at(first.rows() * self.row_bytes());
        first.split_into(parts);
        second.split_into(parts);
    }
}

impl Gpu {
    /// The bytes of the staging buffer.
    pub fn staging_bytes(&self) -> u64 {
        self.staging.as_ref().map_or(0, wgpu::Buffer::size)
    }

    pub(super) fn upload(&mut self, pieces: &[Piece]) -> Result<Timing> {
        let mut parts = Vec::new();
        pieces.iter().filter(|piece| !piece.bytes.is_empty()).for_each(|piece| piece.split_into(&mut parts));
        let (mut timing, mut rest) = (Timing::ZERO, parts.as_slice());
        while !rest.is_empty() {
            let mut offsets = vec![0];
            let ends = rest.iter().scan(0, |end, piece| {
                *end += piece.staged_bytes().next_multiple_of(512);
                Some(*end)
            });
            offsets.extend(ends.take_while(|&end| end <= MAX_STAGING_BYTES));
            let batch;
            (batch, rest) = rest.split_at(offsets.len() - 1);
            timing += self.upload_batch(batch, &offsets)?;
        }
        Ok(timing)
    }

    /// `offsets` has each piece's place in the buffer, and then their end.
    fn upload_batch(&mut self, batch: &[Piece], offsets: &[usize]) -> Result<Timing> {
        let size = offsets[batch.len()] as u64;
        self.staging.take_if(|buffer| buffer.size() < size);
        let new = || self.buffer(size.next_power_of_two(), BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC);
        let buffer = &self.staging.clone().unwrap_or_else(new);
        self.staging = Some(buffer.clone());
        self.map(buffer, wgpu::MapMode::Write)?;
        let mut mapped = buffer.get_mapped_range_mut(..size).map_err(unmappable)?;
        // Threads cannot be given slices of mapped memory, but they can be given arrays.
        let mut runs: Vec<_> = mapped.slice(..).into_chunks::<RUN_BYTES>().0.into_iter().map(Some).collect();
        let mut rest = runs.as_mut_slice();
        let spans = offsets.windows(2).map(|ends| rest.split_off_mut(..(ends[1] - ends[0]) / RUN_BYTES));
        let staged: Vec<_> = batch.iter().zip(spans.flatten()).collect();
        staged.into_par_iter().for_each(|(piece, runs)| piece.stage(runs));
        drop(mapped);
        buffer.unmap();
        self.copy(|encoder| {
            for (piece, &offset) in batch.iter().zip(offsets) {
                let layout = wgpu::TexelCopyBufferLayout {
                    offset: offset as u64,
                    bytes_per_row: Some(row_pitch(piece.row_bytes()) as u32),
                    rows_per_image: Some(piece.size.y),
                };
                let origin = wgpu::Origin3d { x: piece.origin.x, y: piece.origin.y, z: piece.origin.z };
                let target = wgpu::TexelCopyTextureInfo { origin, ..piece.texture.as_image_copy() };
                encoder.copy_buffer_to_texture(
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    target,
                    extent(piece.size),
                );
            }
        })
    }
}
