//! The bits of a scan.

/// A scan without its stuffing, so that any place can be read with one load.
pub struct Bits {
    bytes: Vec<u8>,
    length: usize,
    position: usize,
}

impl Bits {
    /// Takes the bytes up to the next marker. A byte that follows 0xff holds only seven bits.
    pub fn unstuff(stored: &[u8]) -> Self {
        let mut bytes = Vec::with_capacity(stored.len() + 16);
        let (mut pending, mut count, mut width) = (0_u64, 0, 8);
        for &byte in stored {
            if width == 7 && byte >= 0x80 {
                break;
            }
            (pending, count) = (pending << width | u64::from(byte), count + width);
            width = if byte == 0xff { 7 } else { 8 };
            if count >= 32 {
                count -= 32;
                bytes.extend(((pending >> count) as u32).to_be_bytes());
            }
        }
        // A last 0xff belongs to the marker.
        let length = (8 * bytes.len() + count).saturating_sub(if width == 7 { 8 } else { 0 });
        bytes.extend((pending << 32 << (32 - count)).to_be_bytes());
        bytes.extend([0; 8]);
        Self { bytes, length, position: 0 }
    }

    /// At least the next 57 bits, at the top. Zeros follow the end.
    #[inline]
    fn peek(&self) -> u64 {
        let word = self.bytes.get(self.position / 8..).and_then(<[u8]>::first_chunk);
        word.map_or(0, |&word| u64::from_be_bytes(word)) << (self.position % 8)
    }

    /// The next 0 to 32 bits.
    #[inline]
    pub fn take(&mut self, count: u32) -> u64 {
        let value = self.peek() >> 32 >> (32 - count);
        self.position += count as usize;
        value
    }

    /// Counts zeros, and skips the one that ends them.
    #[inline]
    pub fn unary(&mut self) -> u32 {
        let zeros = self.peek().leading_zeros();
        self.position += zeros as usize + 1;
        zeros
    }

    /// Whether more has been read than there is.
    pub fn is_overrun(&self) -> bool {
        self.position > self.length
    }
}
