//! Small widgets that the tools of panes, plots and the transfer editor share.

use std::ops::RangeInclusive;

use eframe::egui::{DragValue, Popup, PopupCloseBehavior, Response, Ui};
use glam::DVec3;

const PANEL_WIDTH: f32 = 290.0;

/// A panel that a button opens. Unlike a menu, it stays open while it is used.
pub fn panel(button: &Response, content: impl FnOnce(&mut Ui)) {
    let popup =
        Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.width(PANEL_WIDTH).show(content);
}

/// A number to drag or type, shown to six digits. Returns whether the user changed it.
pub fn number(ui: &mut Ui, name: &str, value: &mut f64, speed: f64, range: RangeInclusive<f64>) -> bool {
    let mut edited = *value;
    let field = DragValue::new(&mut edited)
        .speed(speed)
        .range(range)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_formatter(|value, _| digits(value, 6));
    // Leaving the field parses its text, which must not round the value.
    let changed = ui.add(field).accessible_name(name).changed() && edited.is_finite();
    let changed = changed && edited != *value && Ok(edited) != digits(*value, 6).parse();
    if changed {
        *value = edited;
    }
    changed
}

/// Any number that a scene takes.
pub const ANY: RangeInclusive<f64> = -1e36..=1e36;

/// Three numbers, named by their axes.
pub fn vector(ui: &mut Ui, name: &str, value: &mut DVec3, speed: f64) -> bool {
    let mut changed = false;
    for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
        changed |= number(ui, &format!("{name} {letter}"), &mut value[axis], speed, ANY);
    }
    changed
}

/// At most so many significant digits, with no trailing zeros.
pub fn digits(value: f64, count: usize) -> String {
    let rounded = format!("{value:.*e}", count - 1).parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e10).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// Without the digits that lie below a resolution, so that a dragged value reads well in a scene.
pub fn rounded(value: f64, resolution: f64) -> f64 {
    let decimals = (-resolution.abs().log10()).ceil().clamp(0.0, 60.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_at_any_size() {
        assert_eq!(
            [1234.5678, -0.0, 0.1 + 0.2, 2.5e-9].map(|value| digits(value, 6)),
            ["1234.57", "0", "0.3", "2.5e-9"]
        );
        assert_eq!([rounded(123.456, 4.0), rounded(0.123_456, 0.004)], [123.0, 0.123]);
    }
}
