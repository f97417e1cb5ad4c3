//! Adding, copying and removing viewports.

use eframe::egui::{Button, Ui};
use serde_json::{Value, json};

use super::remote::Remote;

/// `stem`, or else the first of `stem-2`, `stem-3` and so on that is not taken.
pub fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    // A dot would read as a step in a dotted key.
    let stem = stem.replace('.', "-");
    let numbered = stem.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok());
    let bare = numbered.map_or(&*stem, |(bare, _)| bare);
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{bare}-{number}")));
    names.find(|name| !is_taken(name)).expect("numbers never run out")
}

fn add(remote: &mut Remote, stem: &str, viewport: Value) {
    let name = free_name(stem, |name| remote.snapshot.status.viewports.contains_key(name));
    remote.set(&format!("viewports.{name}"), viewport);
}

pub fn duplicate(remote: &mut Remote, name: &str) {
    add(remote, name, remote.snapshot.document.tree()["viewports"][name].clone());
}

pub fn show_actions(ui: &mut Ui, remote: &mut Remote, name: &str) {
    if ui.button("Duplicate").clicked() {
        duplicate(remote, name);
    }
    if ui.add_enabled(remote.snapshot.status.viewports.len() > 1, Button::new("Remove")).clicked() {
        remote.set(&format!("viewports.{name}"), Value::Null);
    }
}

/// Offers each type, for a new viewport with the volume and camera of the selected one.
pub fn show_adder(ui: &mut Ui, remote: &mut Remote, selected: &str) {
    let snapshot = remote.snapshot.clone();
    let model = &snapshot.status.scene.viewports[selected];
    let volume = model.stated_layers().into_iter().next().map(|layer| layer.volume);
    let menu = ui.menu_button("Add", |ui| {
        for plugin in snapshot.registry.plugins().values().flatten() {
            if ui.button(&plugin.name).on_hover_text(&plugin.manifest.description).clicked() {
                add(
                    remote,
                    &plugin.name,
                    json!({"type": plugin.name, "volume": volume, "camera": model.camera}),
                );
            }
        }
    });
    menu.response.on_hover_text("A new viewport of the selected one's volume");
}
