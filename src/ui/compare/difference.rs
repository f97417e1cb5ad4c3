//! The error between two pictures, worked out on another thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use eframe::egui::{Color32, ColorImage, Context, TextureHandle};
use glam::UVec2;

use crate::measure::compare::ImageError;
use crate::ui::heatmap::{self, ColorScale};
use crate::{Picture, Result};

/// The scale ends at the largest error, but no lower than this, or rounding would look like a finding.
const LOWEST_TOP: f32 = 0.1;

pub struct Measured {
    error: ImageError,
    /// The FLIP error of each pixel.
    pub map: TextureHandle,
    pub scale: ColorScale,
}

impl Measured {
    fn new(context: &Context, [a, b]: &[Arc<ColorImage>; 2]) -> Result<Self> {
        let (error, flip) = ImageError::with_map(&picture(a), &picture(b))?;
        let high = flip.errors.iter().copied().fold(LOWEST_TOP, f32::max);
        let scale = ColorScale { colors: colorous::MAGMA, low: 0.0, high };
        Ok(Self {
            error,
            map: heatmap::texture(context, flip.size, flip.errors.iter().map(|&error| scale.color(error))),
            scale,
        })
    }

    pub fn in_words(&self) -> String {
        let ImageError { psnr, ssim, flip, max_error, .. } = self.error;
        if max_error == 0.0 {
            return "The colours are identical.".into();
        }
        let ssim = ssim.map(|ssim| format!(" · SSIM {ssim:.4}")).unwrap_or_default();
        format!("PSNR {psnr:.1} dB{ssim} · FLIP {flip:.4} · max error {max_error:.3}")
    }
}

fn picture(image: &ColorImage) -> Picture {
    let pixel = |color: &Color32| color.to_array().map(|channel| f32::from(channel) / 255.0);
    Picture {
        size: UVec2::from(image.size.map(|edge| edge as u32)),
        pixels: image.pixels.iter().map(pixel).collect(),
    }
}

#[derive(Default)]
pub struct Difference {
    /// The pictures that are, or were last, measured.
    of: Option<[Arc<ColorImage>; 2]>,
    coming: Option<Receiver<Result<Measured>>>,
    measured: Option<Result<Measured>>,
    /// Whether those are the pictures on show.
    is_current: bool,
}

impl Difference {
    /// Starts on the pictures if they are new, and nothing else is being measured.
    pub fn follow(&mut self, context: &Context, pictures: [Option<&Arc<ColorImage>>; 2]) {
        if let Some(measured) = self.coming.as_ref().and_then(|coming| coming.try_recv().ok()) {
            (self.measured, self.coming) = (Some(measured), None);
        }
        let [Some(a), Some(b)] = pictures else { return self.is_current = false };
        self.is_current =
            self.of.as_ref().is_some_and(|[of_a, of_b]| Arc::ptr_eq(a, of_a) && Arc::ptr_eq(b, of_b));
        if !self.is_current && self.coming.is_none() {
            let ((result, coming), pair, context) = (channel(), [a.clone(), b.clone()], context.clone());
            (self.of, self.coming, self.measured) = (Some(pair.clone()), Some(coming), None);
            std::thread::spawn(move || {
                _ = result.send(Measured::new(&context, &pair));
                context.request_repaint();
            });
        }
    }

    /// Never that of earlier pictures.
    pub fn measured(&self) -> Option<&Result<Measured>> {
        self.measured.as_ref().filter(|_| self.is_current)
    }
}
