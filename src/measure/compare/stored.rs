//! Pictures in files, with their colours as they are stored.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use glam::{UVec2, UVec3, Vec3Swizzles};
use npyz::{NpyHeader, Order};
use rayon::prelude::*;

use crate::scene::MAX_IMAGE_EDGE;
use crate::volume::{Scalar, Volume};
use crate::{Error, Picture, PictureFormat, Result, formats};

/// Reads a `.png`, or a `.npy` of floats in height x width x 3 or 4. None for any other file, such as a volume.
/// A PNG's colours are not multiplied by its alpha.
pub fn read_picture(path: &Path) -> Result<Option<Picture>> {
    match PictureFormat::of(path) {
        Ok(PictureFormat::Png) => {
            let file = File::open(path).map_err(|cause| Error::in_file(path, cause))?;
            decode_png(file).map(Some).map_err(|cause| Error::in_file(path, cause))
        }
        Ok(PictureFormat::Npy) => read_npy(path),
        Err(_) => Ok(None),
    }
}

/// What a PNG of a picture would store.
pub fn as_in_png(picture: &Picture, background: Option<[f32; 3]>) -> Picture {
    let pixels = picture.png_pixels(background).into_par_iter().map(|pixel| pixel.map(from_8_bits));
    Picture { size: picture.size, pixels: pixels.collect() }
}

fn from_8_bits(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}

fn check_size(size: UVec2) -> Result<()> {
    let too_large = || {
        Error::input(format!(
            "it has {} x {} pixels, and the limit is {MAX_IMAGE_EDGE} a side",
            size.x, size.y
        ))
    };
    (size.max_element() <= MAX_IMAGE_EDGE).then_some(()).ok_or_else(too_large)
}

fn decode_png(file: File) -> Result<Picture> {
    let damaged = |cause| Error::input(format!("it is no readable PNG: {cause}"));
    let mut decoder = png::Decoder::new(BufReader::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = UVec2::from(reader.info().size());
    check_size(size)?;
    let mut bytes = vec![0; reader.output_buffer_size().expect("its size was checked")];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    let (channels, depth) = (frame.color_type.samples(), frame.bit_depth as usize / 8);
    let pixel = |bytes: &[u8]| {
        rgba(channels, |channel| match bytes[channel * depth..][..depth] {
            [high, low] => f32::from(u16::from_be_bytes([high, low])) / 65535.0,
            _ => from_8_bits(bytes[channel]),
        })
    };
    Ok(Picture { size, pixels: bytes.par_chunks(channels * depth).map(pixel).collect() })
}

/// A pixel from so many channels: grey or colour, and then alpha or none.
fn rgba(channels: usize, value: impl Fn(usize) -> f32) -> [f32; 4] {
    let [r, g, b] = if channels < 3 { [value(0); 3] } else { [0, 1, 2].map(&value) };
    [r, g, b, if channels.is_multiple_of(2) { value(channels - 1) } else { 1.0 }]
}

/// The reader of volumes takes every number type and byte order, and calls the axis that varies fastest x.
fn read_npy(path: &Path) -> Result<Option<Picture>> {
    let reader = formats::open(path, &formats::Options::default())?;
    let header =
        File::open(path).and_then(NpyHeader::from_reader).map_err(|cause| Error::in_file(path, cause))?;
    let (&[height, width, channels @ (3 | 4)], Scalar::F32 | Scalar::F64) =
        (header.shape(), reader.header().scalar)
    else {
        return Ok(None);
    };
    let (size, channels) = (UVec2::new(width as u32, height as u32), channels as usize);
    check_size(size).map_err(|cause| Error::in_file(path, cause))?;
    let volume = Volume::read(&*reader, 0, &|| Ok(()))?;
    let pixel = |index: u32| {
        rgba(channels, |channel| {
            let at = UVec3::new(channel as u32, index % size.x, index / size.x);
            volume.value(if header.order() == Order::C { at } else { at.zyx() }).unwrap_or(f64::NAN) as f32
        })
    };
    Ok(Some(Picture { size, pixels: (0..size.element_product()).into_par_iter().map(pixel).collect() }))
}
