//! Light words on a dark ground, which can be read over any picture.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

pub const INK: Color32 = Color32::from_gray(235);
pub const SHADE: Color32 = Color32::from_black_alpha(170);

/// Wraps them at `width`, and returns where they lie.
pub fn paint(painter: &Painter, (align, at): (Align2, Pos2), width: f32, text: String) -> Rect {
    let galley = painter.layout(text, FontId::proportional(11.0), INK, width);
    let place = align.anchor_size(at, galley.size());
    painter.rect_filled(place.expand2(vec2(3.0, 1.0)), 3.0, SHADE);
    painter.galley(place.min, galley, INK);
    place
}
