//! The bytes of an array, in one file or spread over several.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::encoding::{Encoding, Stream};
use crate::formats::binary::first_bytes;

/// Padding after an array is harmless, but much more means a wrong header or a decompression bomb.
const MAX_SURPLUS: u64 = 1 << 20;

type Decode = dyn Fn(BufReader<File>) -> Result<Stream> + Send + Sync;

/// A run of an array's bytes in one file.
pub struct Part {
    path: PathBuf,
    /// Where the stored bytes start.
    offset: u64,
    /// Decoded bytes that come before the array's.
    skip: u64,
    decode: Option<Box<Decode>>,
    greatest_expansion: u64,
    detached: bool,
}

impl Part {
    /// The bytes from `offset` on.
    pub fn new(path: &Path, offset: u64, encoding: Encoding) -> Self {
        let decode = move |file| Ok(encoding.decode(file));
        let part = Self::decoded_by(path, offset, encoding.greatest_expansion(), decode);
        if encoding == Encoding::Plain { Self { decode: None, ..part } } else { part }
    }

    /// Bytes in an encoding that belongs to one format.
    pub fn decoded_by(
        path: &Path,
        offset: u64,
        greatest_expansion: u64,
        decode: impl Fn(BufReader<File>) -> Result<Stream> + Send + Sync + 'static,
    ) -> Self {
        let decode = Some(Box::new(decode) as Box<Decode>);
        Self { path: path.into(), offset, skip: 0, decode, greatest_expansion, detached: false }
    }

    /// A whole file, plain or gzipped. Content decides, because browsers unpack downloads and keep the `.gz`.
    pub fn whole_file(path: &Path) -> Result<Self> {
        let is_gzip = first_bytes(path, 3)? == [0x1f, 0x8b, 8];
        Ok(Self::new(path, 0, if is_gzip { Encoding::Gzip } else { Encoding::Plain }))
    }

    /// The last `bytes` bytes of a file, which must not begin before `earliest`.
    pub fn at_end(path: &Path, earliest: u64, bytes: u64) -> Self {
        // A missing or short file is reported when the part is checked.
        let length = path.metadata().map_or(0, |file| file.len());
        Self::new(path, length.saturating_sub(bytes).max(earliest), Encoding::Plain)
    }

    /// Leaves out the first decoded bytes.
    pub fn skipping(self, skip: u64) -> Self {
        Self { skip, ..self }
    }

    /// Says which file the header is in, so that messages can name the part's if it is another.
    pub fn described_in(self, header: &Path) -> Self {
        Self { detached: self.path != header, ..self }
    }

    /// Up to `count` decoded bytes from the start.
    pub fn first_bytes(&self, count: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stream()?.take(count).read_to_end(&mut bytes).map_err(|cause| self.explain(cause.into()))?;
        Ok(bytes)
    }

    /// The decoded bytes, from the first of the array's.
    fn stream(&self) -> Result<Stream> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(&self.path)?);
        file.seek(SeekFrom::Start(self.offset))?;
        let mut stream = match &self.decode {
            Some(decode) => decode(file)?,
            None => Box::new(file),
        };
        discard(&mut stream, self.skip)?;
        Ok(stream)
    }

    fn check(&self, bytes: u64) -> Result<()> {
        let file = self.path.metadata()?;
        ensure!(file.is_file(), "it is not a file");
        let stored = file.len().saturating_sub(self.offset);
        let room = stored.saturating_mul(self.greatest_expansion).saturating_sub(self.skip);
        let held = if self.decode.is_some() { format!("{stored} encoded bytes") } else { format!("{room}") };
        ensure!(room >= bytes, "truncated: {bytes} bytes of voxels are promised, but there are only {held}");
        Ok(())
    }

    fn explain(&self, cause: anyhow::Error) -> anyhow::Error {
        let cause = match cause.downcast_ref().map(io::Error::kind) {
            Some(io::ErrorKind::UnexpectedEof) => anyhow!("truncated: the data ends early"),
            _ => cause,
        };
        if self.detached { cause.context(format!("data file {}", self.path.display())) } else { cause }
    }
}

fn discard(stream: &mut Stream, bytes: u64) -> io::Result<u64> {
    io::copy(&mut stream.take(bytes), &mut io::sink())
}

/// The part that one thread has open.
#[derive(Default)]
pub enum Cursor {
    #[default]
    Closed,
    Plain {
        part: usize,
        file: File,
    },
    Encoded {
        part: usize,
        stream: Stream,
        position: u64,
    },
}

/// Parts of equal length, end to end.
pub struct Storage {
    parts: Vec<Part>,
    part_length: u64,
}

impl Storage {
    pub fn new(parts: Vec<Part>, bytes: u64) -> Result<Self> {
        let count = parts.len() as u64;
        ensure!(
            bytes.is_multiple_of(count),
            "{bytes} bytes of voxels do not divide among {count} data files"
        );
        let part_length = bytes / count;
        parts.iter().try_for_each(|part| part.check(part_length).map_err(|cause| part.explain(cause)))?;
        Ok(Self { parts, part_length })
    }

    /// Whether any byte can be reached without those before it.
    pub fn is_plain(&self) -> bool {
        self.parts.iter().all(|part| part.decode.is_none())
    }

    pub fn read_at(&self, cursor: &mut Cursor, mut offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        while !buffer.is_empty() {
            let (part, within) = ((offset / self.part_length) as usize, offset % self.part_length);
            let length = (self.part_length - within).min(buffer.len() as u64);
            let (here, later) = buffer.split_at_mut(length as usize);
            self.read_part(cursor, part, within, here).map_err(|cause| self.parts[part].explain(cause))?;
            (offset, buffer) = (offset + length, later);
        }
        Ok(())
    }

    fn read_part(&self, cursor: &mut Cursor, index: usize, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let wanted = &self.parts[index];
        loop {
            match cursor {
                Cursor::Plain { part, file } if *part == index => {
                    return Ok(read_exact_at(file, wanted.offset + wanted.skip + offset, buffer)?);
                }
                Cursor::Encoded { part, stream, position } if *part == index && *position <= offset => {
                    discard(stream, offset - *position)?;
                    *position = offset + buffer.len() as u64;
                    return Ok(stream.read_exact(buffer)?);
                }
                Cursor::Encoded { position, .. } if *position == self.part_length => {
                    self.finish(std::mem::take(cursor))?;
                }
                _ if wanted.decode.is_some() => {
                    *cursor = Cursor::Encoded { part: index, stream: wanted.stream()?, position: 0 };
                }
                _ => *cursor = Cursor::Plain { part: index, file: File::open(&wanted.path)? },
            }
        }
    }

    /// Reads an encoded part to its end, which is where checksums are verified.
    pub fn finish(&self, cursor: Cursor) -> Result<()> {
        let Cursor::Encoded { part, mut stream, position } = cursor else { return Ok(()) };
        let limit = self.part_length - position + MAX_SURPLUS;
        match discard(&mut stream, limit) {
            // Bytes after the compressed stream, such as a final newline, look like a cut-off next stream.
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => Ok(()),
            Err(cause) => Err(cause).context("its data is damaged"),
            Ok(surplus) if surplus == limit => {
                Err(anyhow!("it unpacks to far more than its header describes"))
            }
            Ok(_) => Ok(()),
        }
        .map_err(|cause| self.parts[part].explain(cause))
    }
}

#[cfg(unix)]
fn read_exact_at(file: &mut File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(not(unix))]
fn read_exact_at(file: &mut File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}
