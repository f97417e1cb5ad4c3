//! The JPEG decoder that TIFF and DICOM share.

use anyhow::{Context, Result, ensure};
use jpeg_decoder::{Decoder, ImageInfo};

/// Each block of 64 pixels takes a bit at least.
const MAX_PIXELS_PER_BYTE: usize = 512;

/// Reads the header. The decoder would make up the pixels of whatever size that claims.
pub fn open(stored: &[u8]) -> Result<(Decoder<&[u8]>, ImageInfo)> {
    let mut decoder = Decoder::new(stored);
    decoder.read_info()?;
    let info = decoder.info().context("it has no frame header")?;
    let [width, height] = [info.width, info.height].map(usize::from);
    ensure!(
        width * height <= stored.len() * MAX_PIXELS_PER_BYTE,
        "it is too short for {width} x {height} pixels"
    );
    Ok((decoder, info))
}
