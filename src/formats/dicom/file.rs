//! One file's attributes, and where each of its frames lies.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use dicom_dictionary_std::tags;
use dicom_object::file::ReadPreamble;
use dicom_object::{DefaultDicomObject, OpenFileOptions};

use super::codecs::{Codec, PixelFormat};
use crate::formats::binary::{Record, bytes_at, check_inside, first_bytes};
use crate::volume::Scalar;

const PREAMBLE: u64 = 128;
const UNDEFINED_LENGTH: u64 = u32::MAX as u64;
const ITEM_TAG: [u8; 4] = [0xfe, 0xff, 0x00, 0xe0];

pub fn is_dicom(path: &Path) -> bool {
    first_bytes(path, PREAMBLE + 4).is_ok_and(|start| start.get(PREAMBLE as usize..) == Some(b"DICM"))
}

/// A file whose attributes have been read and whose pixels have not.
pub struct DicomFile {
    pub object: DefaultDicomObject,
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

/// The parser buffers what it reads and does not say where it stopped. Fed a byte at a time, it cannot read ahead.
struct Trickle<R>(R);

impl<R: Read> Read for Trickle<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1);
        self.0.read(&mut buffer[..length])
    }
}

impl DicomFile {
    pub fn read(path: &Path) -> Result<Self> {
        ensure!(is_dicom(path), "it is not a DICOM file: `DICM` is missing from its start");
        let mut file = BufReader::new(File::open(path)?);
        file.seek(SeekFrom::Start(PREAMBLE))?;
        let options =
            OpenFileOptions::new().read_preamble(ReadPreamble::Never).read_until(tags::FLOAT_PIXEL_DATA);
        // Only the outermost cause is kept, because inner ones may quote an attribute's value.
        let object = options.from_reader(Trickle(&mut file));
        let object =
            object.map_err(|cause| anyhow::anyhow!("its attributes are damaged or cut short: {cause}"))?;
        Ok(Self { object, pixels_start: file.stream_position()?, file: file.into_inner() })
    }

    pub fn codec(&self) -> Result<Codec> {
        Codec::of(self.object.meta().transfer_syntax())
    }

    /// The element that ended the attributes, as its number within the pixel group and its length.
    pub fn pixel_element(&self, codec: Codec) -> Result<(u64, u64)> {
        let bytes = bytes_at(&self.file, self.pixels_start - 12, 12)?;
        let record = Record { bytes: &bytes, big_endian: codec == Codec::BigEndian };
        // The tag lies further back where the type is spelled out.
        let tag = [0, 4].into_iter().find(|&at| record.count(at, Scalar::U16) == 0x7fe0);
        let tag = tag.context("truncated: it has no pixel data")?;
        Ok((record.count(tag + 2, Scalar::U16), record.count(8, Scalar::U32)))
    }

    pub fn locate_frames(&self, format: &PixelFormat, frames: u64) -> Result<Vec<Location>> {
        let (_, length) = self.pixel_element(format.codec)?;
        let is_plain = matches!(format.codec, Codec::LittleEndian | Codec::BigEndian);
        ensure!(
            is_plain == (length != UNDEFINED_LENGTH),
            "its pixel data does not match its transfer syntax"
        );
        if !is_plain {
            return self.locate_fragments(frames);
        }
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
