//! A finished picture, and its files.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use glam::UVec2;
use npyz::WriterBuilder;
use rayon::prelude::*;

use crate::{Error, Result};

/// Premultiplied RGBA with no background, top row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Width and height.
    pub size: UVec2,
    /// The pixels.
    pub pixels: Vec<[f32; 4]>,
}

/// The formats in which a picture can be saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    /// 8 bits with straight alpha.
    Png,
    /// The floats as they are, height x width x 4.
    Npy,
}

impl PictureFormat {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("npy") => Ok(Self::Npy),
            _ => Err(Error::in_file(path, "a picture's name must end in .png or .npy")),
        }
    }
}

impl Picture {
    /// The pixel in a column and row.
    pub fn pixel(&self, x: u32, y: u32) -> [f32; 4] {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// The peak signal-to-noise ratio against a picture of the same size, over RGB with peak 1, in dB.
    pub fn psnr(&self, other: &Self) -> f64 {
        assert_eq!(self.size, other.size, "picture sizes");
        let channels = self.pixels.iter().zip(&other.pixels).flat_map(|(a, b)| a[..3].iter().zip(b));
        let squared: f64 = channels.map(|(a, b)| f64::from(a - b).powi(2)).sum();
        -10.0 * (squared / (3 * self.pixels.len()) as f64).log10()
    }

    /// The largest difference in some channels from a picture of the same size. It is NaN where only one has a NaN.
    pub fn largest_difference(&self, other: &Self, channels: Range<usize>) -> f64 {
        assert_eq!(self.size, other.size, "picture sizes");
        let differences = self.pixels.par_iter().zip(&other.pixels).flat_map_iter(|(a, b)| {
            let unequal = channels.clone().filter(|&channel| a[channel].to_bits() != b[channel].to_bits());
            unequal.map(|channel| (f64::from(a[channel]) - f64::from(b[channel])).abs())
        });
        differences.max_by(f64::total_cmp).unwrap_or(0.0)
    }

    /// The pixels in 8 bits: with straight alpha, or opaque over `background`.
    pub fn png_pixels(&self, background: Option<[f32; 3]>) -> Vec<[u8; 4]> {
        let straight = |&[r, g, b, a]: &[f32; 4]| match background {
            Some(behind) => {
                [r + behind[0] * (1.0 - a), g + behind[1] * (1.0 - a), b + behind[2] * (1.0 - a), 1.0]
            }
            None if a > 0.0 => [r / a, g / a, b / a, a],
            None => [0.0; 4],
        };
        self.pixels.par_iter().map(|pixel| straight(pixel).map(|value| (value * 255.0 + 0.5) as u8)).collect()
    }

    /// Writes those pixels as a PNG.
    pub fn write_png(&self, to: impl Write, background: Option<[f32; 3]>) -> std::io::Result<()> {
        let mut encoder = png::Encoder::new(to, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.png_pixels(background).as_flattened())?;
        Ok(writer.finish()?)
    }

    fn write_npy(&self, mut to: impl Write) -> std::io::Result<()> {
        let shape = [self.size.y.into(), self.size.x.into(), 4];
        // Only the header, which names this machine's byte order: npyz writes values one by one, and slowly.
        npyz::WriteOptions::<f32>::new().default_dtype().shape(&shape).writer(&mut to).begin_nd()?;
        to.write_all(bytemuck::cast_slice(&self.pixels))
    }

    /// Saves it in the format that the extension names. Only a PNG takes the background.
    pub fn save(&self, path: &Path, background: Option<[f32; 3]>) -> Result<()> {
        let mut content = Vec::new();
        let encoded = match PictureFormat::of(path)? {
            PictureFormat::Png => self.write_png(&mut content, background),
            PictureFormat::Npy => self.write_npy(&mut content),
        };
        encoded.map_err(|cause| Error::in_file(path, cause))?;
        crate::files::write_atomically(path, &content)
    }
}
