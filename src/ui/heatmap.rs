//! Numbers per pixel as colours, with the scale that explains them.

use std::sync::Arc;

use eframe::egui::{
    Color32, ColorImage, Context, Mesh, Painter, Rect, RichText, Sense, TextureHandle, TextureOptions, Ui,
    pos2, vec2,
};
use glam::UVec2;

use crate::Picture;

const BAR_WIDTH: f32 = 96.0;

/// Colours for the numbers from `low` to `high`.
#[derive(Clone, Copy)]
pub struct ColorScale {
    pub colors: colorous::Gradient,
    pub low: f32,
    pub high: f32,
}

impl ColorScale {
    pub fn color(&self, number: f32) -> Color32 {
        let share = (number - self.low) / (self.high - self.low).max(f32::MIN_POSITIVE);
        let color = self.colors.eval_continuous(share.clamp(0.0, 1.0).into());
        Color32::from_rgb(color.r, color.g, color.b)
    }

    /// A bar between its ends, in a row.
    pub fn show(&self, ui: &mut Ui, unit: &str) {
        ui.label(RichText::new(short(self.low)).size(11.0));
        let (bar, _) = ui.allocate_exact_size(vec2(BAR_WIDTH, 9.0), Sense::hover());
        paint_ramp(ui.painter(), bar, |share| self.color(self.low + (self.high - self.low) * share as f32));
        ui.label(RichText::new(format!("{} {unit}", short(self.high))).size(11.0));
    }
}

/// A finished picture in 8 bits.
pub fn image_of(picture: &Picture) -> ColorImage {
    let color = |pixel: &[f32; 4]| {
        let [red, green, blue, alpha] = pixel.map(|channel| (channel.min(pixel[3]) * 255.0).round() as u8);
        Color32::from_rgba_premultiplied(red, green, blue, alpha)
    };
    ColorImage::new(
        picture.size.to_array().map(|edge| edge as usize),
        picture.pixels.iter().map(color).collect(),
    )
}

/// Fills a bar with the colour of each share of the way from left to right.
pub fn paint_ramp(painter: &Painter, bar: Rect, color: impl Fn(f64) -> Color32) {
    let (mut mesh, columns) = (Mesh::default(), bar.width().ceil() as u16);
    for column in (0..columns).map(f32::from) {
        let strip = Rect::from_min_size(bar.min + vec2(column, 0.0), vec2(1.0, bar.height()));
        mesh.add_colored_rect(strip.intersect(bar), color(((column + 0.5) / f32::from(columns)).into()));
    }
    painter.add(mesh);
}

/// To about three significant digits.
pub fn short(number: f32) -> String {
    let decimals = if number.fract() == 0.0 { 0.0 } else { 2.0 - number.abs().log10().floor() };
    format!("{number:.*}", decimals.clamp(0.0, 9.0) as usize)
}

/// Top row first. Its texels stay sharp.
pub fn texture(context: &Context, size: UVec2, colors: impl Iterator<Item = Color32>) -> TextureHandle {
    let image = ColorImage::new(size.to_array().map(|edge| edge as usize), colors.collect());
    context.load_texture("heatmap", image, TextureOptions::NEAREST)
}

/// Stretches all of a texture over an area.
pub fn paint(painter: &Painter, texture: &TextureHandle, area: Rect) {
    painter.image(texture.id(), area, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
}

/// Something made from a finding, and made again only when the finding is another.
pub struct Derived<From, To>(Option<(Arc<From>, To)>);

impl<From, To> Default for Derived<From, To> {
    fn default() -> Self {
        Self(None)
    }
}

impl<From, To> Derived<From, To> {
    pub fn of(&mut self, finding: &Arc<From>, make: impl FnOnce(&From) -> To) -> &To {
        self.0.take_if(|(source, _)| !Arc::ptr_eq(source, finding));
        &self.0.get_or_insert_with(|| (finding.clone(), make(finding))).1
    }
}
