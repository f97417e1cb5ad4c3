//! The run-length code that TIFF and DICOM share.

/// At least `length` bytes, unless the data ends before that.
pub fn unpack_bits(mut packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length + 128);
    while bytes.len() < length {
        match usize::from(*packed.split_off_first()?) {
            code @ ..128 => bytes.extend_from_slice(packed.split_off(..=code)?),
            128 => {}
            code => bytes.resize(bytes.len() + 257 - code, *packed.split_off_first()?),
        }
    }
    Some(bytes)
}
