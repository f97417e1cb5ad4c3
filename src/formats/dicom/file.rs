//! One file's attributes, and where each of its frames lies.

use std::fs::File;
use std::io::{BufReader, Cursor, Seek};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use dicom_dictionary_std::tags;

use super::attributes::Attributes;
use super::codecs::PixelFormat;
use super::data_set::{DataSet, PixelElement, Syntax};
use crate::formats::binary::{Record, bytes_at, check_inside, first_bytes};
use crate::volume::Scalar;

const PREAMBLE: u64 = 128;
const DAMAGED: &str = "its attributes are damaged or cut short";
const ITEM_TAG: [u8; 4] = [0xfe, 0xff, 0x00, 0xe0];

pub fn is_dicom(path: &Path) -> bool {
    first_bytes(path, PREAMBLE + 4).is_ok_and(|start| start.get(PREAMBLE as usize..) == Some(b"DICM"))
}

/// A file whose attributes have been read and whose pixels have not.
pub struct DicomFile {
    pub object: DataSet,
    pub transfer_syntax: String,
    pixels: Option<PixelElement>,
    file: File,
    /// Where the value of the pixel data starts.
    pixels_start: u64,
}

/// Where one frame's pixels are.
#[derive(Clone)]
pub struct Location {
    pub runs: Vec<Range<u64>>,
    /// Frames of one-bit pixels need not start on a byte.
    pub first_bit: usize,
}

impl DicomFile {
    pub fn read(path: &Path) -> Result<Self> {
        ensure!(is_dicom(path), "it is not a DICOM file: `DICM` is missing from its start");
        let file = File::open(path)?;
        // The meta information opens with an element of 12 bytes that gives the length of the rest.
        let first = bytes_at(&file, PREAMBLE + 4, 12)?;
        ensure!(first.starts_with(b"\x02\0\0\0UL"), "its meta information does not state its length");
        let meta = bytes_at(
            &file,
            PREAMBLE + 16,
            Record { bytes: &first, big_endian: false }.count(8, Scalar::U32),
        )?;
        let file_length = file.metadata()?.len();
        let (meta, _) = DataSet::read(Cursor::new(meta), Syntax::Explicit, file_length).context(DAMAGED)?;
        let transfer_syntax = Attributes::of(&meta).text(tags::TRANSFER_SYNTAX_UID);
        let syntax = match transfer_syntax.as_str() {
            "1.2.840.10008.1.2" => Syntax::Implicit,
            "1.2.840.10008.1.2.2" => Syntax::ExplicitBigEndian,
            "1.2.840.10008.1.2.1.99" => bail!("the deflated transfer syntax is not supported"),
            _ => Syntax::Explicit,
        };
        let mut file = BufReader::new(file);
        let (object, pixels) = DataSet::read(&mut file, syntax, file_length).context(DAMAGED)?;
        Ok(Self {
            object,
            transfer_syntax,
            pixels,
            pixels_start: file.stream_position()?,
            file: file.into_inner(),
        })
    }

    pub fn pixels(&self) -> Result<PixelElement> {
        self.pixels.context("truncated: it has no pixel data")
    }

    pub fn locate_frames(&self, format: &PixelFormat, frames: u64) -> Result<Vec<Location>> {
        let length = self.pixels()?.length;
        ensure!(
            format.codec.is_plain() == length.is_some(),
            "its pixel data does not match its transfer syntax"
        );
        let Some(length) = length else { return self.locate_fragments(frames) };
        let bits = format.area() as u64 * format.bits_allocated;
        let needed = bits.saturating_mul(frames).div_ceil(8);
        ensure!(
            needed <= length,
            "truncated: its frames need {needed} bytes, but its pixel data has {length}"
        );
        check_inside(&self.file, self.pixels_start, needed)?;
        let locate = |frame: u64| {
            let run =
                self.pixels_start + frame * bits / 8..self.pixels_start + ((frame + 1) * bits).div_ceil(8);
            Location { runs: vec![run], first_bit: (frame * bits % 8) as usize }
        };
        Ok((0..frames).map(locate).collect())
    }

    /// Compressed frames are items, after a first item that may list where each frame starts.
    fn locate_fragments(&self, frames: u64) -> Result<Vec<Location>> {
        let (mut items, mut offset) = (Vec::new(), self.pixels_start);
        loop {
            let bytes = bytes_at(&self.file, offset, 8)?;
            if !bytes.starts_with(&ITEM_TAG) {
                break;
            }
            let start = offset + 8;
            offset = start + Record { bytes: &bytes, big_endian: false }.count(4, Scalar::U32);
            items.push(start..offset);
        }
        let (table, fragments) = items.split_first().context("its pixel data is empty")?;
        let table_bytes = bytes_at(&self.file, table.start, table.end - table.start)?;
        let starts: Vec<u64> =
            table_bytes.as_chunks().0.iter().map(|&start| u32::from_le_bytes(start).into()).collect();
        let mut located: Vec<Location> = Vec::new();
        for fragment in fragments {
            let begins_frame = match frames {
                _ if fragments.len() as u64 == frames => true,
                1 => false,
                _ if !starts.is_empty() => starts.binary_search(&(fragment.start - 8 - table.end)).is_ok(),
                // Without a table, only the codestreams' opening markers tell.
                _ => matches!(bytes_at(&self.file, fragment.start, 2)?[..], [0xff, 0xd8 | 0x4f]),
            };
            match located.last_mut().filter(|_| !begins_frame) {
                Some(frame) => frame.runs.push(fragment.clone()),
                None => located.push(Location { runs: vec![fragment.clone()], first_bit: 0 }),
            }
        }
        ensure!(located.len() as u64 == frames, "it promises {frames} frames, but has {}", located.len());
        Ok(located)
    }
}
