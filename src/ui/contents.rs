//! The tile for what belongs to no viewport: the volumes, the device's limits and the timeline.

use std::path::Path;

use eframe::egui::{Label, ScrollArea, Sides, Ui};
use serde_json::{Value, json};

use super::browser::{PathField, Wanted};
use super::fields::section;
use super::remote::Remote;
use super::viewports::free_name;
use super::yaml::yaml_field;

#[derive(Default)]
pub struct Contents {
    added: PathField,
}

impl Contents {
    pub fn show(&mut self, ui: &mut Ui, remote: &mut Remote) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            section(ui, "Volumes", true, |ui| self.show_volumes(ui, remote));
            section(ui, "Device limits", true, |ui| {
                yaml_field(ui, remote, "Device YAML", "device", "max_edge: 256\nrefill: {slices: 16}");
            });
            section(ui, "Timeline", true, |ui| {
                let hint = "frames: 120\nevents:\n  - {at: 0, until: 120, orbit: 360}";
                yaml_field(ui, remote, "Timeline YAML", "timeline", hint);
            });
        });
    }

    fn show_volumes(&mut self, ui: &mut Ui, remote: &mut Remote) {
        let snapshot = remote.snapshot.clone();
        for name in snapshot.status.scene.volumes.keys() {
            let key = format!("volumes.{name}");
            let remove =
                |ui: &mut Ui| ui.small_button("Remove").accessible_name(format!("Remove {name}")).clicked();
            if Sides::new().shrink_left().show(ui, |ui| ui.add(Label::new(name).truncate()), remove).1 {
                remote.set(&key, Value::Null);
            }
            yaml_field(ui, remote, &format!("Volume {name}"), &key, "");
            ui.add_space(4.0);
        }
        ui.label("Add a volume");
        if let Some(path) = self.added.show(ui, "New volume", "Its path", &[Wanted::File, Wanted::Folder]) {
            ui.memory_mut(|memory| memory.stop_text_input());
            add_volume(remote, &std::path::absolute(&path).unwrap_or(path));
        }
    }
}

fn add_volume(remote: &mut Remote, path: &Path) {
    let scene = &remote.snapshot.status.scene;
    let stem = path.file_prefix().map_or("volume".into(), |stem| stem.to_string_lossy());
    let name = free_name(&stem, |name| scene.volumes.contains_key(name));
    // A viewport may have left its volume unnamed while there was only one.
    let named = scene.viewports.iter().filter_map(|(name, viewport)| {
        Some((format!("viewports.{name}.volume"), json!(viewport.volume.as_ref()?)))
    });
    let added = (format!("volumes.{name}"), json!({"path": path.to_string_lossy()}));
    let values: Vec<_> = named.chain([added]).collect();
    remote.set_all(values);
}
