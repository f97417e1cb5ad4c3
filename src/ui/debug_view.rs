//! What rays did, as colours with a key.

use eframe::egui::ecolor::Hsva;
use eframe::egui::{Color32, Context, RichText, TextureHandle, Ui};

use super::colors::ALARM;
use super::heatmap::{self, ColorScale};
use crate::gpu::RayStatistics;
use crate::session::DebugPicture;

const MISSING: Color32 = Color32::from_rgb(86, 180, 233);
const FINE: Color32 = Color32::from_gray(45);

#[derive(Clone, Copy, PartialEq)]
pub enum DebugView {
    Samples,
    Skipped,
    Level,
    Brick,
    Nan,
}

/// A debug view of one picture.
pub struct Colored {
    pub texture: TextureHandle,
    scale: ColorScale,
    /// How many rays met a missing value, and how many pixels are not finite.
    flagged: [usize; 2],
}

impl DebugView {
    pub const ALL: [Self; 5] = [Self::Samples, Self::Skipped, Self::Level, Self::Brick, Self::Nan];

    pub fn name(self) -> &'static str {
        match self {
            Self::Samples => "samples per pixel",
            Self::Skipped => "skipped share",
            Self::Level => "level",
            Self::Brick => "brick",
            Self::Nan => "NaN",
        }
    }

    /// The number that a scale colours.
    fn number(self, ray: &RayStatistics) -> Option<f32> {
        match self {
            Self::Samples => (ray.samples > 0).then_some(ray.samples as f32),
            Self::Skipped => ray.skipped.map(|share| 100.0 * share),
            Self::Level => ray.origin.map(|origin| origin.level),
            Self::Brick | Self::Nan => None,
        }
    }

    pub fn color(self, context: &Context, DebugPicture { size, rays }: &DebugPicture) -> Colored {
        let least_top = if self == Self::Skipped { 100.0 } else { 1.0 };
        let high = rays.iter().filter_map(|ray| self.number(ray)).fold(least_top, f32::max).round();
        let scale = ColorScale { colors: colorous::VIRIDIS, low: 0.0, high };
        let color = |ray: &RayStatistics| match self {
            Self::Brick => {
                ray.origin.map(|origin| Hsva::new((origin.brick % 97) as f32 / 97.0, 0.8, 0.7, 1.0).into())
            }
            Self::Nan if ray.not_finite => Some(ALARM),
            Self::Nan if ray.met_missing => Some(MISSING),
            Self::Nan => (ray.samples > 0).then_some(FINE),
            _ => self.number(ray).map(|number| scale.color(number)),
        };
        let texture =
            heatmap::texture(context, *size, rays.iter().map(|ray| color(ray).unwrap_or(Color32::BLACK)));
        let count = |flag: fn(&&RayStatistics) -> bool| rays.iter().filter(flag).count();
        Colored { texture, scale, flagged: [count(|ray| ray.met_missing), count(|ray| ray.not_finite)] }
    }

    pub fn show_key(self, ui: &mut Ui, Colored { scale, flagged: [missing, not_finite], .. }: &Colored) {
        let small = |text: String| RichText::new(text).size(11.0);
        match self {
            Self::Samples => _ = ui.horizontal(|ui| scale.show(ui, "samples")),
            Self::Skipped => _ = ui.horizontal(|ui| scale.show(ui, "%")),
            Self::Level => _ = ui.horizontal(|ui| scale.show(ui, "halvings")),
            Self::Brick => _ = ui.label(small("A colour for each brick".into())),
            Self::Nan => {
                ui.label(small(format!("{missing} rays met a missing value")).color(MISSING));
                ui.label(small(format!("{not_finite} pixels are not finite")).color(ALARM));
            }
        }
    }
}

/// All the numbers of one pixel.
pub fn describe(ray: &RayStatistics) -> String {
    let skipped = ray.skipped.map(|share| format!(", {:.0}% skipped", 100.0 * share)).unwrap_or_default();
    let level =
        ray.origin.map(|origin| format!(", level {}", heatmap::short(origin.level))).unwrap_or_default();
    format!("{} samples{skipped}{level}", ray.samples)
}
