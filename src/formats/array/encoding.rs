//! Compressed and printed forms of an array, as streams of its bytes.

use std::io::{self, BufRead, Read};

use anyhow::Result;

use crate::formats::text::number;
use crate::volume::{Scalar, Voxels};

/// A decoded stream.
pub type Stream = Box<dyn Read + Send>;

/// How bytes are written to a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Plain,
    Gzip,
    Zlib,
    Bzip2,
    /// Two hexadecimal digits a byte.
    Hex,
    /// Decimal numbers, decoded to this machine's byte order.
    Text(Scalar),
}

impl Encoding {
    /// The most bytes that one stored byte can become.
    pub fn greatest_expansion(self) -> u64 {
        match self {
            Self::Plain | Self::Hex => 1,
            Self::Gzip | Self::Zlib => 1032,
            Self::Bzip2 => 1 << 21,
            Self::Text(scalar) => scalar.size() as u64,
        }
    }

    pub fn decode(self, stored: impl BufRead + Send + 'static) -> Stream {
        match self {
            Self::Plain => Box::new(stored),
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(stored)),
            Self::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(stored)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(stored)),
            Self::Hex => from_blocks(words(stored, 2).map(|word| Ok(vec![u8::from_str_radix(&word?, 16)?]))),
            Self::Text(scalar) => from_blocks(words(stored, 400).map(move |word| {
                let mut value = Voxels::zeroed(scalar, 1);
                value.set(0, number(&word?)?);
                Ok(value.bytes().to_vec())
            })),
        }
    }
}

/// Words between white space or commas, cut into pieces of at most `longest` letters.
fn words(text: impl BufRead, longest: usize) -> impl Iterator<Item = Result<String>> {
    let mut bytes = text.bytes();
    std::iter::from_fn(move || {
        let mut word = String::new();
        while word.len() < longest {
            match bytes.next() {
                Some(Err(cause)) => return Some(Err(cause.into())),
                Some(Ok(byte)) if !byte.is_ascii_whitespace() && byte != b',' => word.push(byte.into()),
                Some(Ok(_)) if word.is_empty() => {}
                _ => break,
            }
        }
        (!word.is_empty()).then_some(Ok(word))
    })
}

/// Joins blocks, made as they are needed, into a stream.
pub fn from_blocks(blocks: impl Iterator<Item = Result<Vec<u8>>> + Send + 'static) -> Stream {
    Box::new(Joined { blocks, current: io::Cursor::default() })
}

struct Joined<I> {
    blocks: I,
    current: io::Cursor<Vec<u8>>,
}

impl<I: Iterator<Item = Result<Vec<u8>>>> Read for Joined<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.fill_buf()?.is_empty() {
            let Some(block) = self.blocks.next() else { return Ok(0) };
            self.current = io::Cursor::new(block.map_err(io::Error::other)?);
        }
        self.current.read(buffer)
    }
}
