//! From a frame's stored bytes to its pixels.

use anyhow::{Context, Result, bail, ensure};
use glam::DVec2;

use crate::formats::array::Sample;
use crate::formats::binary::Record;
use crate::formats::jpeg;
use crate::formats::packbits::unpack_bits;
use crate::volume::{Scalar, Voxels};

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    LittleEndian,
    BigEndian,
    RunLength,
    Jpeg,
    JpegLs,
    Jpeg2000,
}

impl Codec {
    pub fn is_plain(self) -> bool {
        matches!(self, Self::LittleEndian | Self::BigEndian)
    }

    pub fn of(transfer_syntax: &str) -> Result<Self> {
        Ok(match transfer_syntax.strip_prefix("1.2.840.10008.1.2") {
            Some("" | ".1") => Self::LittleEndian,
            Some(".2") => Self::BigEndian,
            Some(".5") => Self::RunLength,
            Some(".4.50" | ".4.51" | ".4.57" | ".4.70") => Self::Jpeg,
            Some(".4.80" | ".4.81") => Self::JpegLs,
            Some(".4.90" | ".4.91" | ".4.201" | ".4.202" | ".4.203") => Self::Jpeg2000,
            _ => bail!("the transfer syntax {transfer_syntax:.64} is not supported"),
        })
    }
}

/// How the pixels of a frame are stored.
#[derive(Clone, Copy)]
pub struct PixelFormat {
    pub codec: Codec,
    pub columns: u32,
    pub rows: u32,
    pub scalar: Scalar,
    pub bits_allocated: u64,
    pub bits_stored: u32,
}

impl PixelFormat {
    pub fn area(&self) -> usize {
        self.columns as usize * self.rows as usize
    }

    pub fn decode(&self, stored: &[u8], first_bit: usize) -> Result<Voxels> {
        let mut pixels = match self.codec {
            plain if plain.is_plain() && self.bits_allocated == 1 => self.narrow(
                (first_bit..first_bit + self.area()).map(|bit| (stored[bit / 8] >> (bit % 8) & 1).into()),
            ),
            Codec::LittleEndian => Sample::new(self.scalar, false).values(stored),
            Codec::BigEndian => Sample::new(self.scalar, true).values(stored),
            Codec::RunLength => self.run_length(stored).context("its RLE data is damaged")?,
            Codec::Jpeg => self.jpeg(stored).context("cannot decode its JPEG data")?,
            Codec::JpegLs => {
                let values = super::jpeg_ls::decode(stored, |width, height| self.check_size(width, height))
                    .context("cannot decode its JPEG-LS data")?;
                self.narrow(values.into_iter().map(i32::from))
            }
            Codec::Jpeg2000 => self.jpeg_2000(stored).context("cannot decode its JPEG 2000 data")?,
        };
        ensure!(pixels.len() == self.area(), "a frame has {} pixels, not {}", pixels.len(), self.area());
        self.clear_unused_bits(&mut pixels);
        Ok(pixels)
    }

    /// Keeps the low bits of each value, since codecs do not agree with DICOM about signs.
    fn narrow(&self, values: impl Iterator<Item = i32>) -> Voxels {
        match self.scalar {
            Scalar::U8 => Voxels::U8(values.map(|value| value as u8).collect()),
            Scalar::I8 => Voxels::I8(values.map(|value| value as i8).collect()),
            Scalar::U16 => Voxels::U16(values.map(|value| value as u16).collect()),
            Scalar::I16 => Voxels::I16(values.map(|value| value as i16).collect()),
            Scalar::U32 => Voxels::U32(values.map(|value| value as u32).collect()),
            _ => Voxels::I32(values.collect()),
        }
    }

    /// The bits above those stored may hold anything. The shift back extends the sign of a signed type.
    fn clear_unused_bits(&self, pixels: &mut Voxels) {
        let unused = self.scalar.size() as u32 * 8 - self.bits_stored;
        macro_rules! shift {
            ($($variant:ident)*) => {
                match pixels {
                    $(Voxels::$variant(values) if unused > 0 => {
                        values.iter_mut().for_each(|value| *value = value.wrapping_shl(unused).wrapping_shr(unused));
                    })*
                    _ => {}
                }
            };
        }
        shift!(U8 I8 U16 I16 U32 I32);
    }

    /// Comes before decoding, which allocates by the size that the codestream claims.
    fn check_size(&self, width: u32, height: u32) -> Result<()> {
        let Self { columns, rows, .. } = *self;
        ensure!((width, height) == (columns, rows), "it is {width} x {height}, not {columns} x {rows}");
        Ok(())
    }

    fn jpeg(&self, stored: &[u8]) -> Result<Voxels> {
        let (mut decoder, info) = jpeg::open(stored)?;
        self.check_size(info.width.into(), info.height.into())?;
        let bytes = decoder.decode()?;
        Ok(match info.pixel_format {
            jpeg_decoder::PixelFormat::L16 => {
                self.narrow(bytes.as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair).into()))
            }
            _ => self.narrow(bytes.into_iter().map(i32::from)),
        })
    }

    /// OpenJPEG sets memory aside for each component of each tile as soon as it reads the header.
    fn check_jpeg_2000_sizes(&self, stored: &[u8]) -> Result<()> {
        /// The markers that open a tile and its data.
        const LEAST_TILE_BYTES: u64 = 14;
        let start = stored.windows(42).find(|bytes| bytes.starts_with(&[0xff, 0x4f, 0xff, 0x51]));
        let header = Record { bytes: start.context("it has no header")?, big_endian: true };
        let [end, origin, tile, first_tile] =
            [8, 16, 24, 32].map(|offset| DVec2::from(header.numbers((offset, Scalar::U32))));
        let size = (end - origin).as_uvec2();
        self.check_size(size.x, size.y)?;
        ensure!(header.count(40, Scalar::U16) == 1, "it has several components");
        let tiles = ((end - first_tile) / tile).ceil().element_product() as u64;
        ensure!(tiles <= stored.len() as u64 / LEAST_TILE_BYTES, "it is too short for its {tiles} tiles");
        Ok(())
    }

    fn jpeg_2000(&self, stored: &[u8]) -> Result<Voxels> {
        self.check_jpeg_2000_sizes(stored)?;
        let image = jpeg2k::Image::from_bytes_with(stored, jpeg2k::DecodeParameters::new().strict(true))?;
        Ok(self.narrow(image.components().first().context("it is empty")?.data().iter().copied()))
    }

    /// One PackBits segment for each byte of a pixel, the most significant first.
    fn run_length(&self, stored: &[u8]) -> Result<Voxels> {
        let (size, area) = (self.scalar.size(), self.area());
        let header = Record { bytes: stored.get(..64).context("it has no header")?, big_endian: false };
        ensure!(header.count(0, Scalar::U32) == size as u64, "it has the wrong number of segments");
        ensure!(area * size <= stored.len() * 64, "it is too short for its frame");
        Sample::new(self.scalar, false).decode(area, |bytes| {
            for segment in 0..size {
                let packed =
                    stored.get(header.count(4 + 4 * segment, Scalar::U32) as usize..).unwrap_or_default();
                let unpacked = unpack_bits(packed, area).context("a segment ends early")?;
                bytes
                    .chunks_exact_mut(size)
                    .zip(unpacked)
                    .for_each(|(pixel, byte)| pixel[size - 1 - segment] = byte);
            }
            Ok(())
        })
    }
}
