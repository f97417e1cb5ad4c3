//! Stretches of binary files, and the numbers in them.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, ensure};

use super::array::Sample;
use crate::volume::Scalar;

/// The start of a file, which may be shorter than `count`.
pub fn first_bytes(path: &Path, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Refuses a stretch that does not lie inside a file.
pub fn check_inside(file: &File, offset: u64, length: u64) -> Result<()> {
    let (end, held) = (offset.saturating_add(length), file.metadata()?.len());
    ensure!(end <= held, "truncated: it promises {end} bytes, but has only {held}");
    Ok(())
}

/// A stretch of a file. Nothing is allocated for bytes that are not there.
pub fn bytes_at(mut file: &File, offset: u64, length: u64) -> Result<Vec<u8>> {
    check_inside(file, offset, length)?;
    let mut bytes = vec![0; length as usize];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Fills `to` with every `step`th value of `size` bytes in `from`.
#[inline]
pub fn copy_every(step: usize, size: usize, from: &[u8], to: &mut [u8]) {
    fn copy<const SIZE: usize>(step: usize, from: &[u8], to: &mut [u8]) {
        let pairs = to.as_chunks_mut::<SIZE>().0.iter_mut().zip(from.as_chunks().0.iter().step_by(step));
        pairs.for_each(|(to, from)| *to = *from);
    }
    match (step, size) {
        (1, _) => to.copy_from_slice(&from[..to.len()]),
        (_, 1) => copy::<1>(step, from, to),
        (_, 2) => copy::<2>(step, from, to),
        (_, 4) => copy::<4>(step, from, to),
        _ => copy::<8>(step, from, to),
    }
}

/// A header whose length has been checked.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub bytes: &'a [u8],
    pub big_endian: bool,
}

impl Record<'_> {
    /// `N` numbers of one type from an offset.
    pub fn numbers<const N: usize>(self, (offset, scalar): (usize, Scalar)) -> [f64; N] {
        let values = Sample::new(scalar, self.big_endian).values(&self.bytes[offset..][..N * scalar.size()]);
        std::array::from_fn(|place| values.get(place))
    }

    /// One count or offset.
    pub fn count(self, offset: usize, scalar: Scalar) -> u64 {
        self.numbers::<1>((offset, scalar))[0] as u64
    }
}
