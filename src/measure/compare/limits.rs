//! Thresholds on the error between pictures.

use super::ImageError;

/// How far apart pictures may be. What is None is not checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Thresholds, past which the exit status is 1")]
pub struct Limits {
    /// The lowest PSNR, in dB
    #[arg(long, value_name = "DB", value_parser = not_negative)]
    pub min_psnr: Option<f64>,
    /// The lowest SSIM
    #[arg(long, value_name = "SSIM", value_parser = not_negative)]
    pub min_ssim: Option<f64>,
    /// The highest mean FLIP error
    #[arg(long, value_name = "FLIP", value_parser = not_negative)]
    pub max_flip: Option<f64>,
    /// The largest difference in any channel, alpha included, where 1 is the full range
    #[arg(long, value_name = "ERROR", value_parser = not_negative)]
    pub max_error: Option<f64>,
}

/// Parses a threshold. NaN would let everything pass.
pub fn not_negative(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| *number >= 0.0).ok_or("write a number from 0")
}

impl Limits {
    /// Each threshold that an error is past, in words.
    pub fn breaches(&self, error: &ImageError) -> Vec<String> {
        let below = |name, found: f64, limit: Option<f64>| {
            limit.filter(|&limit| found < limit).map(|limit| format!("{name} is {found:.5}, below {limit}"))
        };
        let above = |name, found: f64, limit: Option<f64>| {
            limit.filter(|&limit| found > limit).map(|limit| format!("{name} is {found:.2e}, above {limit}"))
        };
        let ssim = match error.ssim {
            Some(ssim) => below("SSIM", ssim, self.min_ssim),
            None => self.min_ssim.map(|_| "the pictures are too small to have an SSIM".into()),
        };
        let largest = above("the largest error", error.max_error.max(error.max_alpha_error), self.max_error);
        [below("PSNR", error.psnr, self.min_psnr), ssim, above("FLIP", error.flip, self.max_flip), largest]
            .into_iter()
            .flatten()
            .collect()
    }
}
