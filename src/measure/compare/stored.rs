//! Pictures in files, with their colours as they are stored.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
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
            decode_png(BufReader::new(file)).map(Some).map_err(|cause| Error::in_file(path, cause))
        }
        Ok(PictureFormat::Npy) => read_npy(path),
        Err(_) => Ok(None),
    }
}

/// What a PNG of a picture would store.
pub fn as_in_png(picture: &Picture, background: Option<[f32; 3]>) -> Result<Picture> {
    let mut file = Vec::new();
    picture.write_png(&mut file, background).map_err(Error::input)?;
    decode_png(Cursor::new(file))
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

fn decode_png(file: impl BufRead + Seek) -> Result<Picture> {
    let damaged = |cause| Error::input(format!("it is no readable PNG: {cause}"));
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = UVec2::from(reader.info().size());
    check_size(size)?;
    let mut bytes = vec![0; reader.output_buffer_size().expect("its size was checked")];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    let values: Vec<f32> = match frame.bit_depth {
        png::BitDepth::Sixteen => {
            bytes.as_chunks().0.iter().map(|&pair| f32::from(u16::from_be_bytes(pair)) / 65535.0).collect()
        }
        _ => bytes.iter().map(|&byte| f32::from(byte) / 255.0).collect(),
    };
    Ok(Picture { size, pixels: values.chunks(frame.color_type.samples()).map(rgba).collect() })
}

fn rgba(channels: &[f32]) -> [f32; 4] {
    match *channels {
        [grey] => [grey, grey, grey, 1.0],
        [grey, alpha] => [grey, grey, grey, alpha],
        [r, g, b] => [r, g, b, 1.0],
        _ => channels.try_into().expect("a pixel has at most four channels"),
    }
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
        let values = [0, 1, 2, 3].map(|channel| {
            let at = UVec3::new(channel.min(channels as u32 - 1), index % size.x, index / size.x);
            volume.value(if header.order() == Order::C { at } else { at.zyx() }).unwrap_or(f64::NAN) as f32
        });
        rgba(&values[..channels])
    };
    Ok(Some(Picture { size, pixels: (0..size.element_product()).into_par_iter().map(pixel).collect() }))
}
