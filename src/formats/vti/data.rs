//! The ways in which VTK writes an array: printed or binary, raw or base64, whole or in compressed blocks.

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;

use super::outline::{DataArray, Outline};
use crate::formats::array::{Encoding, Part, Sample, Stream, from_blocks, scalar_named};
use crate::formats::binary::{Record, bytes_at};
use crate::formats::source::buffer_size;
use crate::volume::Scalar;

/// This much is unpacked at a time, on all cores.
const BATCH_BYTES: u64 = 4 << 20;

type Unpack = fn(&[u8], &mut [u8]) -> Result<()>;

/// What comes before binary data.
#[derive(Clone, Copy)]
struct Framing {
    count_type: Scalar,
    big_endian: bool,
    /// The length that the data must have.
    bytes: u64,
}

/// Where and how an array of `values` numbers is stored.
pub fn locate(path: &Path, outline: &Outline, array: &DataArray, values: u64) -> Result<(Sample, Part)> {
    let scalar =
        |name: &str| scalar_named(name).with_context(|| format!("the type `{name}` is not supported"));
    let (scalar, count_type) = (
        scalar(array.fields.require("type")?)?,
        scalar(outline.file.get("header_type").unwrap_or("UInt32"))?,
    );
    let (start, is_base64) = match (array.fields.require("format")?, &outline.appended) {
        ("ascii", _) => {
            let (text, length) = (Encoding::Text(scalar), array.inline.end - array.inline.start);
            let decode = move |file: std::io::BufReader<File>| Ok(text.decode(file.take(length)));
            let part = Part::decoded_by(path, array.inline.start, text.greatest_expansion(), decode);
            return Ok((Sample::native(scalar), part));
        }
        ("binary", _) => (array.inline.start, true),
        ("appended", Some((fields, start))) => {
            let offset = array.fields.number("offset")?.context("its array has no `offset`")?;
            (start.saturating_add(offset), fields.require("encoding")? == "base64")
        }
        ("appended", None) => bail!("it has no `AppendedData`"),
        (other, _) => bail!("the format `{other}` is not supported"),
    };
    let unpack: Option<Unpack> = match outline.file.get("compressor") {
        None | Some("") => None,
        Some("vtkZLibDataCompressor") => {
            Some(|packed, block| Ok(flate2::bufread::ZlibDecoder::new(packed).read_exact(block)?))
        }
        Some("vtkLZ4DataCompressor") => Some(|packed, block| {
            ensure!(lz4_flex::decompress_into(packed, block)? == block.len(), "a block is too short");
            Ok(())
        }),
        Some(other) => bail!("the compressor `{other}` is not supported"),
    };
    let big_endian = outline.file.get("byte_order") == Some("BigEndian");
    let framing = Framing { count_type, big_endian, bytes: values.saturating_mul(scalar.size() as u64) };
    let part = if is_base64 || unpack.is_some() {
        let expansion = unpack.map_or(Encoding::Plain, |_| Encoding::Zlib).greatest_expansion();
        Part::decoded_by(path, start, expansion, move |file| {
            let stream = if is_base64 { from_base64(file) } else { Box::new(file) };
            match unpack {
                Some(unpack) => framing.blocks(stream, unpack),
                None => framing.whole(stream),
            }
        })
    } else {
        let count_size = count_type.size() as u64;
        framing.whole(Box::new(std::io::Cursor::new(bytes_at(&File::open(path)?, start, count_size)?)))?;
        Part::new(path, start + count_size, Encoding::Plain)
    };
    Ok((Sample::new(scalar, big_endian), part))
}

impl Framing {
    fn count(self, stream: &mut Stream) -> Result<u64> {
        let bytes = &mut [0; 8][..self.count_type.size()];
        stream.read_exact(bytes)?;
        Ok(Record { bytes, big_endian: self.big_endian }.count(0, self.count_type))
    }

    fn check_length(self, held: u64) -> Result<()> {
        ensure!(held == self.bytes, "its extent needs {} bytes, but the array has {held}", self.bytes);
        Ok(())
    }

    fn whole(self, mut stream: Stream) -> Result<Stream> {
        self.check_length(self.count(&mut stream)?)?;
        Ok(Box::new(stream.take(self.bytes)))
    }

    fn blocks(self, mut stream: Stream, unpack: Unpack) -> Result<Stream> {
        let (count, full, last) =
            (self.count(&mut stream)?, self.count(&mut stream)?, self.count(&mut stream)?);
        let last = if last == 0 { full } else { last };
        ensure!(count > 0 && last > 0 && last <= full, "its table of blocks is damaged");
        self.check_length((count - 1).saturating_mul(full).saturating_add(last))?;
        let lengths = (1..=count)
            .map(|number| Ok((self.count(&mut stream)?, if number < count { full } else { last })));
        let mut lengths = lengths.collect::<Result<Vec<_>>>()?.into_iter();
        let batches = std::iter::from_fn(move || {
            let batch =
                lengths.by_ref().take(BATCH_BYTES.div_ceil(full) as usize).map(|(packed_length, length)| {
                    let mut packed = Vec::new();
                    stream.by_ref().take(packed_length).read_to_end(&mut packed)?;
                    Ok((packed, buffer_size("one block", &[length])?))
                });
            let batch: Vec<Result<_>> = batch.collect();
            let unpacked = batch.into_par_iter().map(|entry| {
                let (packed, length) = entry?;
                let mut block = vec![0; length];
                unpack(&packed, &mut block).context("a compressed block is damaged or cut short")?;
                Ok(block)
            });
            Some(unpacked.collect::<Vec<_>>()).filter(|blocks| !blocks.is_empty())
        });
        Ok(from_blocks(batches.flatten()))
    }
}

/// VTK encodes the table of blocks and the blocks separately, so padding may come in the middle.
fn from_base64(mut text: impl BufRead + Send + 'static) -> Stream {
    let (mut letters, mut ended) = (Vec::new(), false);
    from_blocks(std::iter::from_fn(move || {
        (!ended).then(|| {
            let fresh = text.by_ref().take(1 << 16).read_until(b'<', &mut letters)?;
            ended = fresh == 0 || letters.pop_if(|last| *last == b'<').is_some();
            letters.retain(|letter| !letter.is_ascii_whitespace());
            let (quads, rest) = letters.as_chunks::<4>();
            let mut bytes = Vec::new();
            for run in quads.split_inclusive(|quad| quad[3] == b'=') {
                BASE64_STANDARD
                    .decode_vec(run.as_flattened(), &mut bytes)
                    .context("its base64 is damaged")?;
            }
            letters = rest.to_vec();
            Ok(bytes)
        })
    }))
}
