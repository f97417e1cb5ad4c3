//! The rows of exact numbers around the graph.

use eframe::egui::{Button, RichText, Ui};
use glam::{DVec3, U8Vec3};

use super::curves::{Curve, Curves, Knot};
use super::graph::{Graph, Part};
use super::histogram::Histogram;
use crate::ui::colors::color_of;
use crate::ui::controls::{ANY, number};

/// Dragging a number across this many points moves it over the range on show.
const DRAG_ACROSS: f64 = 500.0;

fn labelled(ui: &mut Ui, name: &str, help: &str, field: impl FnOnce(&mut Ui, &str) -> bool) -> bool {
    // A row must not break between a name and its number.
    if ui.available_size_before_wrap().x < 115.0 {
        ui.end_row();
    }
    ui.label(RichText::new(name).weak()).on_hover_text(help);
    field(ui, name)
}

/// Level, window and the length over which opacity is gathered.
pub fn show_window(ui: &mut Ui, curves: &mut Curves, graph: &Graph) {
    let ([low, high], speed) = (curves.window(), (graph.range[1] - graph.range[0]) / DRAG_ACROSS);
    let (mut level, mut width) = (low.midpoint(high), high - low);
    let narrowest = (1e-6 * level.abs()).max(1e-3 * speed);
    let shifted =
        labelled(ui, "Level", "The value midway between the first and the last point", |ui, name| {
            number(ui, name, &mut level, speed, ANY)
        });
    let stretched = labelled(ui, "Window", "The distance from the first to the last point", |ui, name| {
        number(ui, name, &mut width, speed, narrowest..=*ANY.end())
    });
    if shifted || stretched {
        curves.set_window([level - width / 2.0, level + width / 2.0]);
    }
    labelled(ui, "Unit", "The length over which an opacity is gathered, in world units", |ui, name| {
        let speed = curves.unit / 100.0;
        number(ui, name, &mut curves.unit, speed, 1e-30..=*ANY.end())
    });
}

/// Switches gradient opacity on, with a ramp that fades all but the steeper gradients.
pub fn show_gradient_switch(ui: &mut Ui, curves: &mut Curves, gradients: &Histogram) {
    let mut is_on = !curves.gradient.0.is_empty();
    if ui.checkbox(&mut is_on, "Weigh opacity by the gradient").changed() {
        let steep =
            [0.95, 1.0].into_iter().filter_map(|share| gradients.quantile(share)).find(|it| *it > 0.0);
        let ramp = vec![Knot::of_opacity(0.0, 0.0), Knot::of_opacity(steep.unwrap_or(1.0), 1.0)];
        curves.gradient = if is_on { Curve(ramp) } else { Curve::default() };
    }
}

/// The selected knot.
pub fn show_knot(ui: &mut Ui, curves: &mut Curves, graph: &mut Graph) {
    let (part, speed) = (graph.part, (graph.range[1] - graph.range[0]) / DRAG_ACROSS);
    let curve = part.of(curves);
    let Some(last) = curve.0.len().checked_sub(1) else { return };
    graph.index = graph.index.min(last);
    ui.label(format!("{} {} of {}", part.name(), graph.index + 1, last + 1));
    let mut knot = curve.0[graph.index];
    let (name, help) = match part {
        Part::Gradient => ("Magnitude", "In physical units per world unit"),
        _ => ("Value", "In the data's physical units"),
    };
    if labelled(ui, name, help, |ui, name| {
        number(ui, name, &mut knot.x, speed, part.floor().max(-1e36)..=1e36)
    }) {
        let [low, high] = curve.room(graph.index);
        if !(low..=high).contains(&knot.x) {
            curve.0.remove(graph.index);
            graph.index = curve.insert(knot);
        }
    }
    if part == Part::Color {
        let [red, green, blue, _] = color_of(knot.y).to_array();
        let mut color = [red, green, blue];
        if ui.color_edit_button_srgb(&mut color).accessible_name("Colour").changed() {
            knot.y = U8Vec3::from(color).as_dvec3() / 255.0;
        }
        for (channel, name) in ["Red", "Green", "Blue"].into_iter().enumerate() {
            number(ui, name, &mut knot.y[channel], 0.005, 0.0..=1.0);
        }
    } else {
        labelled(ui, "Opacity", "From 0 to 1", |ui, name| number(ui, name, &mut knot.y.x, 0.002, 0.0..=1.0));
        knot.y = DVec3::splat(knot.y.x);
    }
    curve.0[graph.index] = knot;
    let help = "Midway to the next point. A click in the graph or on the colours adds one there.";
    if ui.button("Add").accessible_name("Add point").on_hover_text(help).clicked() {
        let x = curve.0.get(graph.index + 1).map_or(knot.x + 25.0 * speed, |next| knot.x.midpoint(next.x));
        graph.index = curve.insert(Knot { x, y: curve.at(x) });
    }
    let delete = ui.add_enabled(last > 0, Button::new("Delete")).accessible_name("Delete point");
    if delete.on_hover_text("Or right-click the point").clicked() {
        curve.0.remove(graph.index);
    }
}
