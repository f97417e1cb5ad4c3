//! One colour for each viewport, which it keeps for as long as it exists.

use std::collections::HashMap;

use eframe::egui::{Color32, Sense, Theme, Ui, Vec2};
use glam::{DVec3, Vec3};

/// From Okabe and Ito's palette for colour-blind readers.
const PALETTE: [Color32; 6] = [
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(230, 159, 0),
    Color32::from_rgb(0, 158, 115),
    Color32::from_rgb(204, 121, 167),
    Color32::from_rgb(240, 228, 66),
    Color32::from_rgb(0, 114, 178),
];
/// That palette's vermilion, which no viewport gets.
pub const ALARM: Color32 = Color32::from_rgb(240, 105, 40);
/// For what is as it should be, or better.
pub const GOOD: Color32 = Color32::from_rgb(52, 168, 118);
/// For what belongs to no viewport.
pub const NEUTRAL: Color32 = Color32::from_gray(150);

/// The colour of a watched predictor, by its place among them. They are greyer than any viewport's.
pub fn of_predictor(index: usize) -> Color32 {
    let pale = [[160, 160, 170], [215, 135, 120], [155, 135, 225], [145, 175, 85]];
    let [red, green, blue] = pale[index % pale.len()];
    Color32::from_rgb(red, green, blue)
}

/// Red, green and blue from 0 to 1, as pictures show them.
pub fn color_of(channels: DVec3) -> Color32 {
    let [red, green, blue] = channels.to_array().map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgb(red, green, blue)
}

/// What lies behind a viewport's picture.
pub fn of_background(background: Option<[f32; 3]>) -> Color32 {
    color_of(Vec3::from(background.unwrap_or_default()).into())
}

#[derive(Default)]
pub struct Colors {
    slots: HashMap<String, usize>,
    is_on_light: bool,
}

impl Colors {
    /// Frees the colours of viewports that are gone, and gives each new one the first that is free.
    pub fn assign<'a>(&mut self, viewports: impl Iterator<Item = &'a String> + Clone, theme: Theme) {
        self.is_on_light = theme == Theme::Light;
        self.slots.retain(|name, _| viewports.clone().any(|viewport| viewport == name));
        for name in viewports {
            if !self.slots.contains_key(name) {
                let free = (0..).find(|slot| !self.slots.values().any(|taken| taken == slot));
                self.slots.insert(name.clone(), free.unwrap_or_default());
            }
        }
    }

    pub fn of(&self, viewport: &str) -> Color32 {
        let color = self.slots.get(viewport).map_or(NEUTRAL, |slot| PALETTE[slot % PALETTE.len()]);
        color.lerp_to_gamma(Color32::BLACK, if self.is_on_light { 0.25 } else { 0.0 })
    }

    /// Shows a viewport's colour.
    pub fn dot(&self, ui: &mut Ui, viewport: &str) {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(9.0), Sense::hover());
        ui.painter().circle_filled(rect.center(), 4.5, self.of(viewport));
    }
}
