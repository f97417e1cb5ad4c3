//! NumPy's `.npy` files and `.npz` archives.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use glam::DAffine3;
use npyz::{DType, NpyHeader, Order};
use zip::{CompressionMethod, ZipArchive};

use super::Options;
use super::array::{Array, Encoding, Part, Sample, in_usual_order};
use super::source::Opened;

/// NumPy itself refuses headers of more than 10,000 bytes.
const MAX_HEADER: u64 = 1 << 14;

const RECORDS: &str = "arrays of records are not supported";

pub fn open_npy(path: &Path, options: &Options) -> Result<Opened> {
    array(Part::new(path, 0, Encoding::Plain))?.open("NumPy", options)
}

pub fn open_npz(path: &Path, options: &Options) -> Result<Opened> {
    let mut archive =
        ZipArchive::new(BufReader::new(File::open(path)?)).context("it is not a whole ZIP archive")?;
    let (mut names, mut arrays) = (Vec::new(), Vec::new());
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?;
        let Some(name) = member.name()?.strip_suffix(".npy").map(str::to_owned) else { continue };
        let (start, checksum) = (member.data_start().context("its directory is damaged")?, member.crc32());
        let part = match member.compression() {
            CompressionMethod::STORE => Part::new(path, start, Encoding::Plain),
            CompressionMethod::DEFLATE => {
                Part::decoded_by(path, start, Encoding::Zlib.greatest_expansion(), move |file| {
                    Ok(Box::new(Verified { stream: CrcReader::new(DeflateDecoder::new(file)), checksum }))
                })
            }
            other => bail!("the compression method {other} is not supported"),
        };
        // Archives often hold a spacing or a name beside the volume, and those are no choices.
        let array = array(part).with_context(|| format!("array `{name}`"));
        if array.is_ok() || options.variable.as_ref() == Some(&name) {
            names.push(name);
            arrays.push(array);
        }
    }
    arrays.swap_remove(options.variable_of(&names)?)?.open("NumPy", &options.within_variable())
}

/// Fails at the end of a stream whose checksum is wrong.
struct Verified<R> {
    stream: CrcReader<R>,
    checksum: u32,
}

impl<R: Read> Read for Verified<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.stream.read(buffer)? {
            0 if !buffer.is_empty() && self.stream.crc().sum() != self.checksum => {
                Err(io::Error::other("the checksum is wrong"))
            }
            length => Ok(length),
        }
    }
}

/// The parser allocates whatever length a header claims, and its time doubles with each nested bracket.
fn check_header(start: &[u8]) -> Result<()> {
    let (length, rest) = match *start {
        [0x93, _, _, _, _, _, 1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [0x93, _, _, _, _, _, _, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => bail!("it is not a NumPy file"),
    };
    let header = rest.get(..length as usize).context("its header is too long or cut short")?;
    // Those of the dictionary and of the shape.
    ensure!(
        header.iter().filter(|letter| b"([{".contains(letter)).count() <= 2,
        "{RECORDS}, or it is damaged"
    );
    Ok(())
}

fn array(part: Part) -> Result<Array> {
    let start = part.first_bytes(MAX_HEADER)?;
    check_header(&start)?;
    let mut rest = start.as_slice();
    let header = NpyHeader::from_reader(&mut rest).context("it has no valid NumPy header")?;
    let DType::Plain(type_code) = header.dtype() else { bail!(RECORDS) };
    let mut sizes = header.shape().to_vec();
    ensure!((2..=5).contains(&sizes.len()), "its shape {sizes:?} is not that of an image or a volume");
    if header.order() == Order::C {
        sizes.reverse();
    }
    Ok(Array {
        axes: in_usual_order(sizes),
        sample: Sample::from_type_code(&type_code.to_string())?,
        parts: vec![part.skipping((start.len() - rest.len()) as u64)],
        index_to_world: DAffine3::IDENTITY,
    })
}
