//! Numbers at fixed places in a binary header.

use super::array::Sample;
use crate::volume::Scalar;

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
}
