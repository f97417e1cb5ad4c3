//! The rows for a viewport that mixes several volumes.

use eframe::egui::{Button, Checkbox, Sides, Ui};
use serde_json::{Value, json};

use super::fields::{Field, choice, form, typed};
use super::params;
use super::remote::{Remote, viewport_key};
use crate::scene::{LayerSpec, Params};
use crate::session::Snapshot;

pub fn show(ui: &mut Ui, remote: &mut Remote, snapshot: &Snapshot, name: &str) {
    let (scene, manifest) = (&snapshot.status.scene, &snapshot.status.viewports[name].plugin.manifest);
    let mut layers = scene.viewports[name].stated_layers();
    let count = layers.len();
    for (index, layer) in scene.viewports[name].layers.iter().enumerate() {
        let title = format!("Layer {}", index + 1);
        let remove =
            |ui: &mut Ui| ui.small_button("Remove").accessible_name(format!("Remove {title}")).clicked();
        if Sides::new().show(ui, |ui| ui.label(&title), remove).1 {
            layers.remove(index);
        }
        form(ui, &title, |ui| show_layer(ui, remote, snapshot, name, index, layer));
    }
    let mut unused =
        scene.volumes.keys().filter(|volume| layers.iter().all(|layer| layer.volume != **volume));
    let next = unused.next().or(scene.volumes.keys().next());
    let add = ui.add_enabled(count < manifest.layers, Button::new("Add a layer"));
    if add.on_hover_text("Further volumes are added under Scene").clicked() {
        layers.extend(next.map(|volume| LayerSpec::of(volume)));
    }
    if layers.len() != count {
        let values = match layers.as_slice() {
            [] => [json!(scene.viewports[name].layers[0].volume), Value::Null, Value::Null],
            _ => [Value::Null, Value::Null, json!(layers)],
        };
        remote.set_all(
            ["volume", "transfer", "layers"].map(|key| viewport_key(name, key)).into_iter().zip(values),
        );
    }
}

fn show_layer(
    ui: &mut Ui,
    remote: &mut Remote,
    snapshot: &Snapshot,
    name: &str,
    index: usize,
    layer: &LayerSpec,
) {
    let viewport = &snapshot.status.viewports[name];
    let key = |part: &str| viewport_key(name, &format!("layers.{index}.{part}"));
    let volumes = choice(snapshot.status.scene.volumes.keys());
    Field::new("Volume", key("volume"), "").edit(ui, remote, &layer.volume, volumes);
    let drawn = viewport.place_of(index, &layer.volume).map(|place| &viewport.layers[place]);

    let surface = Field::new("Surface", key("surface"), "An opaque surface where the volume crosses a value");
    let toggle = |ui: &mut Ui, value: &mut Value| typed(value, |on| ui.add(Checkbox::without_text(on)));
    if let Some(drawn) = drawn.filter(|_| viewport.plugin.manifest.surfaces)
        && let Some(is_on) = surface.ask(ui, remote, layer.isosurface.is_some(), toggle)
    {
        let points = &drawn.transfer.points;
        let surface = (is_on == true).then(|| json!({"value": points[points.len() / 2].value}));
        remote.set_all([(key("transfer"), Value::Null), (key("isosurface"), json!(surface))]);
    }
    if let Some(surface) = layer.isosurface {
        Field::new("Value", key("isosurface.value"), "In the data's physical units").edit(
            ui,
            remote,
            surface.value,
            |ui, value| typed(value, |number| ui.add(params::drag(number, f64::MIN, f64::MAX))),
        );
        Field::new("Colour", key("isosurface.color"), "").edit(ui, remote, surface.color, params::color);
    }
    let declared = &viewport.plugin.manifest.layer_params;
    let stated = || Params::resolve(declared, &layer.params).unwrap_or_default();
    let values = drawn.map_or_else(stated, |drawn| drawn.params.clone());
    params::show_all(ui, remote, &key("params"), declared, &values, viewport.range);
}
