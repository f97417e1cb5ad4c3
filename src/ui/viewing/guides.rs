//! What explains a picture from its corners: the orientation marker, the scale bar and the colour bar.

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo,
    pos2, vec2,
};

use super::Pane;
use super::sides::{SIDES, Side};
use crate::scene::Projection;
use crate::ui::colors::color_of;
use crate::ui::controls::digits;
use crate::ui::heatmap::paint_ramp;
use crate::ui::tag::{self, INK, SHADE};
use crate::ui::transfer::Curve;

/// Of x, y and z.
pub const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(245, 130, 110), Color32::from_rgb(140, 210, 130), Color32::from_rgb(120, 170, 255)];
const MARKER_RADIUS: f32 = 20.0;
const TIP_RADIUS: f32 = 7.0;
const BAR_SIZE: Vec2 = vec2(110.0, 7.0);

/// Words over the picture, which a screen reader finds under `name`.
pub fn write(ui: &Ui, pane: &Pane, corner: (Align2, Pos2), name: &str, text: String) -> Rect {
    let area = pane.lens.area;
    let place = tag::paint(&ui.painter_at(area), corner, area.width() - 12.0, text.clone());
    let response = ui.interact(place, pane.picture.id.with(name), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name}: {text}")));
    place
}

/// The world's axes as the camera sees them. Returns the side whose tip was clicked.
pub fn show_marker(ui: &Ui, pane: &Pane) -> Option<Side> {
    let painter = ui.painter_at(pane.lens.area);
    let center = pane.lens.area.right_top() + (MARKER_RADIUS + TIP_RADIUS + 5.0) * vec2(-1.0, 1.0);
    let depth = |side: &Side| side.outward.dot(pane.lens.camera.axes()[2]);
    let mut sides: Vec<_> = SIDES.into_iter().zip(AXIS_COLORS.into_iter().cycle()).collect();
    sides.sort_by(|(a, _), (b, _)| depth(b).total_cmp(&depth(a)));
    let mut clicked = None;
    for (side, color) in sides.into_iter().filter(|(side, _)| depth(side) < 0.99) {
        let tip = center + MARKER_RADIUS * pane.lens.heading(side.outward);
        let place = Rect::from_center_size(tip, Vec2::splat(2.0 * TIP_RADIUS));
        let name = format!("See {} from {}", pane.name, side.name(pane.is_anatomical));
        let response = ui.interact(place, pane.picture.id.with(side.axis), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let is_positive = side.outward.element_sum() > 0.0;
        let (fill, ink) =
            if is_positive || response.hovered() { (color, Color32::BLACK) } else { (SHADE, color) };
        if is_positive {
            painter.line_segment([center, tip], Stroke::new(1.5, color));
        }
        painter.circle(tip, TIP_RADIUS, fill, Stroke::new(1.0, color));
        let letter =
            if pane.is_anatomical { &side.anatomical[..1] } else { side.axis.trim_start_matches('+') };
        painter.text(tip, Align2::CENTER_CENTER, letter, FontId::proportional(10.5), ink);
        if response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(name).clicked() {
            clicked = Some(side);
        }
    }
    clicked
}

/// The longest of 1, 2 or 5 times a power of ten that is no longer than `most`.
fn round_length(most: f64) -> f64 {
    let power = 10_f64.powf(most.log10().floor());
    [5.0, 2.0].into_iter().map(|factor| factor * power).find(|length| *length <= most).unwrap_or(power)
}

fn paint_outlined(painter: &Painter, line: [Pos2; 2]) {
    painter.line_segment(line, Stroke::new(4.0, SHADE));
    painter.line_segment(line, Stroke::new(2.0, INK));
}

/// Ends at `corner`, and returns the corner above it.
pub fn show_scale_bar(ui: &Ui, pane: &Pane, corner: Pos2) -> Pos2 {
    let lens = pane.lens;
    let length = round_length(f64::from((0.3 * lens.area.width()).min(BAR_SIZE.x)) * lens.resolution());
    paint_outlined(
        &ui.painter_at(lens.area),
        [corner - vec2((length / lens.resolution()) as f32, 0.0), corner],
    );
    let place =
        if matches!(lens.camera.projection, Projection::Perspective { .. }) { " at the target" } else { "" };
    let text = format!("{} {}{place}", digits(length, 1), pane.unit().unwrap_or("units"));
    let words = write(ui, pane, (Align2::RIGHT_BOTTOM, corner - vec2(3.0, 4.0)), "Scale", text);
    pos2(corner.x, words.top() - 6.0)
}

/// One for each layer, upwards from `corner`.
pub fn show_color_bars(ui: &Ui, pane: &Pane, mut corner: Pos2) {
    for (index, layer) in pane.status.colored_layers().rev() {
        let colors = Curve::colors_of(&layer.transfer.points);
        let [low, high] = [colors.0[0].x, colors.0[colors.0.len() - 1].x];
        let (bar, painter) =
            (Align2::RIGHT_BOTTOM.anchor_size(corner, BAR_SIZE), ui.painter_at(pane.lens.area));
        painter.rect_filled(bar.expand(1.0), 0.0, Color32::GRAY);
        paint_ramp(&painter, bar, |share| color_of(colors.at(low + share * (high - low))));
        let text = format!("{}: {} to {}", layer.volume, digits(low, 4), digits(high, 4));
        let at = (Align2::RIGHT_BOTTOM, bar.right_top() - vec2(3.0, 3.0));
        corner.y = write(ui, pane, at, &format!("Colour bar {}", index + 1), text).top() - 6.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scale_bar_has_a_round_length() {
        assert_eq!([99.0, 100.0, 4.9, 0.7].map(round_length), [50.0, 100.0, 2.0, 0.5]);
    }
}
