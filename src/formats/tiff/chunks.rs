//! The strips or tiles of a page, and their codecs.
//!
//! The `tiff` crate's own decoder reaches a page only by way of all before it, refuses palettes,
//! and rejects some valid LZW tiles, so it is used for the tags alone.

use std::fs::File;
use std::io::Read;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::page::{Page, Shape};
use crate::formats::array::{Encoding, Sample};
use crate::formats::binary::{bytes_at, copy_every};
use crate::formats::jpeg;
use crate::formats::packbits::unpack_bits;
use crate::formats::source::buffer_size;
use crate::volume::Voxels;

pub struct Chunks {
    /// Where each lies in the file: left to right, top to bottom, then plane after plane.
    pub runs: Vec<Range<u64>>,
    pub width: u64,
    pub height: u64,
    pub compression: Compression,
    pub predictor: Predictor,
}

#[derive(PartialEq)]
pub enum Compression {
    None,
    Lzw,
    Jpeg { tables: Vec<u8> },
    Deflate,
    PackBits,
    Zstandard,
}

impl Compression {
    pub fn new(code: u64, tables: Vec<u8>) -> Result<Self> {
        Ok(match code {
            1 => Self::None,
            5 => Self::Lzw,
            7 => Self::Jpeg { tables },
            8 | 32946 => Self::Deflate,
            32773 => Self::PackBits,
            50000 => Self::Zstandard,
            _ => bail!("the compression method {code} is not supported"),
        })
    }

    fn greatest_expansion(&self) -> u64 {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate => Encoding::Zlib.greatest_expansion(),
            Self::Lzw | Self::Jpeg { .. } => 1 << 12,
            Self::Zstandard => 1 << 15,
        }
    }

    /// Fills `bytes`, and leaves whatever follows them packed.
    fn unpack(&self, mut packed: &[u8], bytes: &mut [u8]) -> Result<()> {
        match self {
            Self::None => packed.read_exact(bytes)?,
            Self::Deflate => flate2::bufread::ZlibDecoder::new(packed).read_exact(bytes)?,
            Self::Zstandard => zstd::Decoder::with_buffer(packed)?.read_exact(bytes)?,
            Self::PackBits => {
                (&unpack_bits(packed, bytes.len()).unwrap_or_default()[..]).read_exact(bytes)?
            }
            Self::Lzw => {
                let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
                let mut filled = 0;
                while filled < bytes.len() {
                    let step = decoder.decode_bytes(packed, &mut bytes[filled..]);
                    (packed, filled) = (&packed[step.consumed_in..], filled + step.consumed_out);
                    ensure!(
                        filled == bytes.len() || step.consumed_in + step.consumed_out > 0,
                        "it ends early"
                    );
                }
            }
            Self::Jpeg { tables } => {
                // Shared tables are a JPEG stream of their own, so an end and a start marker are cut out.
                let joined = match tables.strip_suffix(&[0xff, 0xd9]) {
                    Some(tables) => [tables, packed.get(2..).unwrap_or_default()].concat(),
                    None => packed.to_vec(),
                };
                let (mut decoder, info) = jpeg::open(&joined)?;
                buffer_size("a JPEG image", &[info.width.into(), info.height.into(), 4])?;
                (&decoder.decode()?[..]).read_exact(bytes)?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Predictor {
    None,
    /// Each sample is stored as its difference from the one to its left.
    Horizontal,
    /// A row's bytes are sorted by significance, then stored as differences.
    FloatingPoint,
}

impl Predictor {
    pub fn new(code: u64) -> Result<Self> {
        Ok(match code {
            1 => Self::None,
            2 => Self::Horizontal,
            3 => Self::FloatingPoint,
            _ => bail!("the predictor {code} is not supported"),
        })
    }

    /// Takes a row as it was unpacked to samples in this machine's byte order.
    fn undo(self, row: &mut [u8], sample: Sample, per_pixel: usize) {
        let size = sample.size() as usize;
        if self == Self::FloatingPoint {
            accumulate(row, per_pixel, u8::wrapping_add);
            let (planes, count) = (row.to_vec(), row.len() / size);
            row.iter_mut().enumerate().for_each(|(at, byte)| *byte = planes[at % size * count + at / size]);
            return sample.in_order(true).to_native_order(row);
        }
        sample.to_native_order(row);
        match (self, size) {
            (Self::None, _) => {}
            (_, 1) => accumulate(row, per_pixel, u8::wrapping_add),
            (_, 2) => accumulate(row, per_pixel, u16::wrapping_add),
            (_, 4) => accumulate(row, per_pixel, u32::wrapping_add),
            _ => accumulate(row, per_pixel, u64::wrapping_add),
        }
    }
}

fn accumulate<T: bytemuck::Pod>(row: &mut [u8], distance: usize, add: impl Fn(T, T) -> T) {
    let values: &mut [T] = bytemuck::cast_slice_mut(row);
    for first in 0..distance {
        let mut sum = T::zeroed();
        for value in values[first..].iter_mut().step_by(distance) {
            sum = add(sum, *value);
            *value = sum;
        }
    }
}

impl Chunks {
    fn per_plane(&self, shape: Shape) -> u64 {
        shape.width.div_ceil(self.width) * shape.height.div_ceil(self.height)
    }

    fn stored_bytes(&self) -> u64 {
        self.runs.iter().map(|run| run.end - run.start).sum()
    }

    /// Refuses chunks that cannot make a page of this shape.
    pub fn check(&self, shape: Shape) -> Result<()> {
        let chunk_bytes =
            buffer_size("one tile", &[self.width, self.height, shape.samples, shape.sample.size()])?;
        ensure!(shape.bytes()? > 0 && chunk_bytes > 0, "a page or tile of {shape} is empty");
        let (needed, held) =
            (self.per_plane(shape) * if shape.planar { shape.samples } else { 1 }, self.runs.len());
        ensure!(held as u64 == needed, "a page of {shape} needs {needed} strips or tiles, but has {held}");
        let (stored, is_sparse) = (self.stored_bytes(), self.runs.iter().any(Range::is_empty));
        let room = stored.saturating_mul(self.compression.greatest_expansion());
        ensure!(
            is_sparse || room >= shape.bytes()? as u64,
            "truncated: a page of {shape} has only {stored} bytes"
        );
        Ok(())
    }

    /// Where the pixels start, if they are stored plainly and in one run.
    pub fn plain_offset(&self, shape: Shape) -> Option<u64> {
        let is_plain = self.compression == Compression::None && self.predictor == Predictor::None;
        let is_whole = self.width == shape.width && Some(self.stored_bytes() as usize) == shape.bytes().ok();
        let is_one_run = self.runs.array_windows().all(|[run, next]| run.end == next.start);
        (is_plain && is_whole && is_one_run).then(|| self.runs[0].start)
    }
}

/// One of the samples of each of a page's pixels.
pub fn decode(page: &Page, sample: usize) -> Result<Voxels> {
    let Page { shape, chunks, .. } = page;
    let file = File::open(&page.path)?;
    let (plane, per_pixel, sample) =
        if shape.planar { (sample, 1, 0) } else { (0, shape.samples as usize, sample) };
    let [width, height, chunk_width, chunk_height, size, per_plane] = [
        shape.width,
        shape.height,
        chunks.width,
        chunks.height,
        shape.sample.size(),
        chunks.per_plane(*shape),
    ]
    .map(|count| count as usize);
    let (across, row_bytes) = (width.div_ceil(chunk_width), chunk_width * per_pixel * size);
    // Words, so that the rows are aligned for any type of sample.
    let mut buffer = vec![0_u64; (row_bytes * chunk_height).div_ceil(8)];
    shape.sample.in_native_order().decode(width * height, |pixels| {
        let runs = chunks.runs[plane * per_plane..][..per_plane].iter().enumerate();
        for (number, run) in runs.filter(|(_, run)| !run.is_empty()) {
            let (left, top) = (number % across * chunk_width, number / across * chunk_height);
            let rows =
                &mut bytemuck::cast_slice_mut(&mut buffer)[..row_bytes * chunk_height.min(height - top)];
            let packed = bytes_at(&file, run.start, run.end - run.start)?;
            chunks.compression.unpack(&packed, rows).context("its compressed data is damaged")?;
            for (y, row) in (top..).zip(rows.chunks_mut(row_bytes)) {
                chunks.predictor.undo(row, shape.sample, per_pixel);
                let to = &mut pixels[(y * width + left) * size..][..chunk_width.min(width - left) * size];
                copy_every(per_pixel, size, &row[sample * size..], to);
            }
        }
        Ok(())
    })
}
