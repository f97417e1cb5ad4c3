//! The widget for a parameter, from its declaration in a manifest.

use eframe::egui::{Checkbox, DragValue, Response, Slider, SliderClamping, Ui};
use indexmap::IndexMap;
use serde_json::Value;

use super::controls::digits;
use super::fields::{Field, choice, typed};
use super::remote::Remote;
use super::yaml::yaml_field;
use crate::scene::{Param, ParamKind, Params, to_yaml};

/// A slider cannot aim within a range whose ends differ by more than this factor.
const WIDEST_SLIDER: f64 = 100.0;

/// A row for each parameter below a dotted key. `data_range` is that of the viewport's volume.
pub fn show_all(
    ui: &mut Ui,
    remote: &mut Remote,
    parent: &str,
    declared: &IndexMap<String, Param>,
    values: &Params,
    data_range: [f64; 2],
) {
    for (name, param) in declared {
        let field = Field::new(name, format!("{parent}.{name}"), &param.help);
        if param.kind == ParamKind::Data {
            ui.label(name).on_hover_text(&param.help);
            let hint = if param.default.is_null() { "YAML".into() } else { to_yaml(&param.default) };
            yaml_field(ui, remote, name, &field.key, hint.trim_end());
            ui.end_row();
        } else {
            field.edit(ui, remote, values.get(name), |ui, value| widget(ui, value, param, data_range));
        }
    }
}

fn widget(ui: &mut Ui, value: &mut Value, param: &Param, data_range: [f64; 2]) -> Response {
    let (min, max) = (param.min.unwrap_or(f64::NEG_INFINITY), param.max.unwrap_or(f64::INFINITY));
    match param.kind {
        ParamKind::Bool => typed(value, |on| ui.add(Checkbox::without_text(on))),
        ParamKind::Integer => {
            typed(value, |number: &mut i64| ui.add(DragValue::new(number).speed(0.1).range(min..=max)))
        }
        ParamKind::Number if (max - min).is_finite() && (min <= 0.0 || max / min <= WIDEST_SLIDER) => {
            typed(value, |number: &mut f64| ui.add(slider(number, min, max)))
        }
        ParamKind::Number => typed(value, |number| ui.add(drag(number, min, max))),
        ParamKind::Value => {
            let [low, high] = data_range.map(|end| end.max(min).min(max));
            typed(value, |number| ui.add(slider(number, low, high)))
        }
        ParamKind::Color => color(ui, value),
        ParamKind::Vector => typed(value, |vector: &mut [f64; 3]| {
            let [x, y, z] = vector.each_mut().map(|part| ui.add(drag(part, min, max)));
            x | y.accessible_name("y") | z.accessible_name("z")
        }),
        ParamKind::Text | ParamKind::Data => typed(value, |text| line(ui, text)),
        ParamKind::Choice => choice(&param.options)(ui, value),
    }
}

pub fn color(ui: &mut Ui, value: &mut Value) -> Response {
    typed(value, |color: &mut [f64; 3]| {
        // Scene colours are composited as written, so the button must not convert them.
        let mut bytes = color.map(|channel| (channel * 255.0).round() as u8);
        let response = ui.color_edit_button_srgb(&mut bytes);
        *color = bytes.map(|byte| (f64::from(byte) / 0.0255).round() / 1e4);
        response
    })
}

/// Counts as changed once the user leaves it, since half a name would be refused.
fn line(ui: &mut Ui, text: &mut String) -> Response {
    let id = ui.scope_id().with("typed");
    let mut typed = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| text.clone());
    let mut response = ui.text_edit_singleline(&mut typed);
    response.flags.set(eframe::egui::response::Flags::CHANGED, response.lost_focus() && typed != *text);
    match response.has_focus() {
        true => ui.data_mut(|data| _ = data.insert_temp(id, typed)),
        false => *text = typed,
    }
    response
}

fn slider(number: &mut f64, min: f64, max: f64) -> Slider<'_> {
    Slider::new(number, min..=max)
        .clamping(SliderClamping::Edits)
        .custom_formatter(|value, _| digits(value, 6))
}

/// Dragging changes it by a share of itself, which suits any magnitude.
pub fn drag(number: &mut f64, min: f64, max: f64) -> DragValue<'_> {
    let speed = 0.01 * number.abs().max(if min > 0.0 { min } else { 1.0 });
    DragValue::new(number)
        .speed(speed)
        .range(min..=max)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
}
