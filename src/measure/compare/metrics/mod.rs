//! How far apart two pictures are. Colours count as they are stored, with a peak of 1.

mod flip;
mod plane;
mod ssim;

use rayon::prelude::*;
use serde::Serialize;

pub use flip::{ErrorMap, flip};
pub use ssim::ssim;

use crate::{Error, Picture, Result};

/// The distance between two pictures, or between two sequences of them. Each measure is symmetric.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ImageError {
    /// The peak signal-to-noise ratio in dB. Infinite, and so null in JSON, where the colours are the same.
    pub psnr: f64,
    /// The structural similarity, at most 1. None for pictures of fewer than 7 pixels a side.
    pub ssim: Option<f64>,
    /// The mean of the FLIP map, from 0 to 1.
    pub flip: f64,
    /// The largest difference in red, green or blue.
    pub max_error: f64,
    /// The largest difference in alpha.
    pub max_alpha_error: f64,
}

impl ImageError {
    /// Every measure. Refuses pictures of different sizes, and pixels that are not finite.
    pub fn between(a: &Picture, b: &Picture) -> Result<Self> {
        Ok(Self::with_map(a, b)?.0)
    }

    /// The same, with the FLIP error of each pixel.
    pub fn with_map(a: &Picture, b: &Picture) -> Result<(Self, ErrorMap)> {
        check_comparable(a, b)?;
        let map = flip(a, b);
        let error = Self {
            psnr: a.psnr(b),
            ssim: ssim(a, b),
            flip: map.mean(),
            max_error: a.largest_difference(b, 0..3),
            max_alpha_error: a.largest_difference(b, 3..4),
        };
        Ok((error, map))
    }

    /// The error of a sequence: the PSNR of the mean squared error, mean SSIM and FLIP, and the largest maxima.
    pub fn pooled(frames: &[Self]) -> Option<Self> {
        let mean = |of: fn(&Self) -> f64| frames.iter().map(of).sum::<f64>() / frames.len() as f64;
        let largest = |of: fn(&Self) -> f64| frames.iter().map(of).reduce(f64::max);
        Some(Self {
            psnr: -10.0 * mean(|frame| frame.rmse().powi(2)).log10(),
            ssim: frames
                .iter()
                .map(|frame| frame.ssim)
                .sum::<Option<f64>>()
                .map(|sum| sum / frames.len() as f64),
            flip: mean(|frame| frame.flip),
            max_error: largest(|frame| frame.max_error)?,
            max_alpha_error: largest(|frame| frame.max_alpha_error)?,
        })
    }

    /// The root of the mean squared error.
    pub fn rmse(&self) -> f64 {
        rmse(self.psnr)
    }
}

/// The root of the mean squared error that has a PSNR.
pub(super) fn rmse(psnr: f64) -> f64 {
    10f64.powf(psnr / -20.0)
}

/// Refuses what the measures would give no meaningful number for.
pub(super) fn check_comparable(a: &Picture, b: &Picture) -> Result<()> {
    if a.size != b.size {
        let [a, b] = [a, b].map(|picture| format!("{} x {}", picture.size.x, picture.size.y));
        return Err(Error::input(format!("the pictures differ in size: {a} and {b}")));
    }
    [("first", a), ("second", b)].into_iter().try_for_each(|(which, picture)| {
        let broken =
            picture.pixels.par_iter().position_first(|pixel| !pixel.iter().all(|value| value.is_finite()));
        broken.map_or(Ok(()), |index| {
            let (column, row) = (index as u32 % picture.size.x, index as u32 / picture.size.x);
            Err(Error::input(format!("the {which} picture is not finite in column {column} of row {row}")))
        })
    })
}
