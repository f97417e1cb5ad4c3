//! The pages of a TIFF file, each of which can be decoded by itself.

use std::collections::HashSet;
use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ::tiff::decoder::{Decoder, IfdDecoder, Limits, ifd::Value};
use ::tiff::tags::{ByteOrder, Tag};
use anyhow::{Context, Result, bail, ensure};

use super::chunks::{Chunks, Compression, Predictor};
use crate::formats::array::Sample;
use crate::formats::source::buffer_size;
use crate::formats::text::decode;

pub struct TiffFile {
    pub pages: Vec<Page>,
    /// The first page's description, which is where ImageJ and OME keep their metadata.
    pub description: String,
    /// Pixels per unit along x and y.
    pub resolution: [Option<f64>; 2],
}

#[derive(Clone)]
pub struct Page {
    pub path: Arc<Path>,
    pub shape: Shape,
    pub is_thumbnail: bool,
    /// Where the pixels start, if they are stored plainly and in one run.
    pub plain_offset: Option<u64>,
    pub chunks: Arc<Chunks>,
}

/// What the pages of a volume must have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub width: u64,
    pub height: u64,
    pub samples: u64,
    pub sample: Sample,
    /// Whether each of a pixel's samples has a plane of its own.
    pub planar: bool,
}

impl Shape {
    fn new(tags: &mut IfdDecoder, big_endian: bool) -> Result<Self> {
        let mut number = |tag, usual| number(tags, tag, usual);
        let (bits, samples) = (number(Tag::BitsPerSample, 1)?, number(Tag::SamplesPerPixel, 1)?);
        let kind = match (number(Tag::SampleFormat, 1)?, bits) {
            (1 | 4, 8 | 16 | 32 | 64) => 'u',
            (2, 8 | 16 | 32 | 64) => 'i',
            (3, 16 | 32 | 64) => 'f',
            (format, _) => bail!("samples of {bits} bits in format {format} are not supported"),
        };
        Ok(Self {
            width: number(Tag::ImageWidth, 0)?,
            height: number(Tag::ImageLength, 0)?,
            samples,
            sample: Sample::from_type_code(&format!(
                "{}{kind}{}",
                if big_endian { '>' } else { '<' },
                bits / 8
            ))?,
            planar: samples > 1 && number(Tag::PlanarConfiguration, 1)? == 2,
        })
    }

    pub fn bytes(self) -> Result<usize> {
        buffer_size("one page", &[self.width, self.height, self.samples, self.sample.size()])
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} x {} x {} {}", self.width, self.height, self.samples, self.sample.scalar.name())
    }
}

impl TiffFile {
    pub fn read(path: &Path) -> Result<Self> {
        let (path, file) = (Arc::<Path>::from(path), File::open(path)?);
        let file_length = file.metadata()?.len();
        let mut limits = Limits::default();
        limits.ifd_value_size = limits.decoding_buffer_size;
        let mut decoder = Decoder::new(BufReader::with_capacity(1024, file))?.with_limits(limits);
        let big_endian = decoder.byte_order() == ByteOrder::BigEndian;
        let resolution = [Tag::XResolution, Tag::YResolution].map(|tag| match decoder.find_tag(tag) {
            Ok(Some(Value::Rational(pixels, units))) => Some(f64::from(pixels) / f64::from(units)),
            _ => None,
        });
        let description = bytes(&mut decoder.image_ifd(), Tag::ImageDescription, file_length)?;

        let (mut pages, mut seen, mut next) = (Vec::new(), HashSet::new(), decoder.ifd_pointer());
        while let Some(pointer) = next {
            ensure!(seen.insert(pointer.0), "its pages form a loop");
            let context = || format!("page {} is damaged or cut short", seen.len());
            let directory = decoder.read_directory(pointer).with_context(context)?;
            let mut tags = decoder.read_directory_tags(&directory);
            pages.push(Page::new(path.clone(), &mut tags, big_endian, file_length)?);
            next = directory.next();
        }
        Ok(Self { pages, description: decode(&description).trim_end_matches('\0').into(), resolution })
    }
}

impl Page {
    fn new(path: Arc<Path>, tags: &mut IfdDecoder, big_endian: bool, file_length: u64) -> Result<Self> {
        let shape = Shape::new(tags, big_endian)?;
        let is_tiled = tags.find_entry(Tag::TileOffsets).is_some();
        let (offsets, lengths, width, height) = if is_tiled {
            (
                Tag::TileOffsets,
                Tag::TileByteCounts,
                number(tags, Tag::TileWidth, 0)?,
                number(tags, Tag::TileLength, 0)?,
            )
        } else {
            let rows = number(tags, Tag::RowsPerStrip, shape.height)?.min(shape.height);
            (Tag::StripOffsets, Tag::StripByteCounts, shape.width, rows)
        };
        let run = |(start, length): (u64, u64)| start..start.saturating_add(length);
        let runs: Vec<Range<u64>> =
            list(tags, offsets)?.into_iter().zip(list(tags, lengths)?).map(run).collect();
        ensure!(runs.iter().all(|run| run.end <= file_length), "truncated: a page's pixels lie past its end");
        let chunks = Chunks {
            runs,
            width,
            height,
            compression: Compression::new(
                number(tags, Tag::Compression, 1)?,
                bytes(tags, Tag::JPEGTables, file_length)?,
            )?,
            predictor: Predictor::new(number(tags, Tag::Predictor, 1)?)?,
        };
        chunks.check(shape)?;
        Ok(Self {
            path,
            shape,
            is_thumbnail: number(tags, Tag::NewSubfileType, 0)? & 1 == 1,
            plain_offset: chunks.plain_offset(shape),
            chunks: chunks.into(),
        })
    }
}

fn list(tags: &mut IfdDecoder, tag: Tag) -> Result<Vec<u64>> {
    Ok(tags.find_tag_unsigned_vec(tag)?.unwrap_or_default())
}

fn number(tags: &mut IfdDecoder, tag: Tag, usual: u64) -> Result<u64> {
    Ok(list(tags, tag)?.first().copied().unwrap_or(usual))
}

fn bytes(tags: &mut IfdDecoder, tag: Tag, file_length: u64) -> Result<Vec<u8>> {
    let Some(entry) = tags.find_entry(tag) else { return Ok(Vec::new()) };
    let mut bytes = vec![0; entry.count().min(file_length) as usize];
    tags.find_tag_bytes(tag, &mut bytes, 0)?;
    Ok(bytes)
}
