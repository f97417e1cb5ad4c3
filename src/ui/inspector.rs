//! The settings of the device and of the selected viewport.

use eframe::egui::{Button, Label, RichText, ScrollArea, Sides, Slider, SliderClamping, Ui};
use serde::Deserialize;
use serde_json::{Value, json};

use super::colors::Colors;
use super::fields::{AUTOMATIC, Field, choice, form, section, typed, words_of};
use super::remote::{Remote, viewport_key};
use super::yaml::yaml_field;
use super::{layers, pacing, params, viewports};
use crate::formats::presets;
use crate::scene::{Bytes, Eviction, ProfileName};
use crate::session::Snapshot;

const SMALLEST_BUDGET: f64 = 65_536.0;

pub fn show(ui: &mut Ui, remote: &mut Remote, selected: &mut String, colors: &Colors) {
    let snapshot = remote.snapshot.clone();
    ui.spacing_mut().slider_width = 104.0;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        section(ui, "Device", true, |ui| form(ui, "device", |ui| device(ui, remote, &snapshot)));
        viewport_list(ui, remote, &snapshot, selected, colors);
        let viewport = &snapshot.status.viewports[selected.as_str()];
        let (manifest, key) = (&viewport.plugin.manifest, |part| viewport_key(selected, part));
        form(ui, "viewport", |ui| {
            rendering(ui, remote, &snapshot, selected);
            preset(ui, remote, &snapshot, selected);
            pacing::show(ui, remote, &snapshot, selected);
        });
        viewport.channel_note.iter().for_each(|note| _ = ui.add(Label::new(note).wrap()));
        ui.separator();
        super::legend::show(ui, remote, selected);
        section(ui, "Parameters", true, |ui| {
            form(ui, "parameters", |ui| {
                params::show_all(
                    ui,
                    remote,
                    &key("params"),
                    &manifest.params,
                    &viewport.params,
                    viewport.range,
                );
                let background = snapshot.status.scene.viewports[selected.as_str()].background;
                let field = Field::new("Background", key("background"), "The colour behind the picture");
                field.edit(ui, remote, background, params::color);
            });
        });
        if manifest.layers > 1 {
            section(ui, "Layers", true, |ui| layers::show(ui, remote, &snapshot, selected));
        }
        section(ui, "Camera and clipping", false, |ui| {
            yaml_field(ui, remote, "Camera YAML", &key("camera"), "position: [0, -400, 0]\nfov: 30");
            yaml_field(ui, remote, "Clip YAML", &key("clip"), "box: {min: [0, 0, 0], max: [50, 50, 50]}");
        });
        // Last, since notes come and go with the frames, and would move a slider from under the pointer.
        if !viewport.notes.is_empty() {
            section(ui, "Notes", true, |ui| {
                viewport
                    .notes
                    .iter()
                    .for_each(|note| _ = ui.add(Label::new(RichText::new(note).size(11.5)).wrap()));
            });
        }
    });
}

fn device(ui: &mut Ui, remote: &mut Remote, snapshot: &Snapshot) {
    let (device, profile) = (&snapshot.status.scene.device, &snapshot.status.profile);
    let field = Field::new("Budget", "device.budget", "The memory for all texture sets");
    field.edit(ui, remote, profile.budget, |ui, value| {
        let largest = profile.abilities.memory.max(profile.budget) as f64;
        let mut bytes = Bytes::deserialize(&*value).map_or(profile.budget, |budget| budget.0);
        let slider = Slider::new(&mut bytes, SMALLEST_BUDGET as u64..=largest as u64)
            .logarithmic(true)
            .smart_aim(false)
            .clamping(SliderClamping::Never)
            .update_while_editing(false)
            .custom_formatter(|bytes, _| Bytes(bytes as u64).to_string())
            .custom_parser(parse_budget);
        let response = ui.add(slider);
        *value = if bytes % (1 << 20) == 0 { json!(format!("{} MiB", bytes >> 20)) } else { json!(bytes) };
        response
    });
    let field = Field::new("Profile", "device.profile", "A class of device. Choosing one resets the budget.");
    if let Some(name) = field.ask(ui, remote, device.profile, choice(words_of::<ProfileName>())) {
        let overrides = ["device.budget", "device.max_edge"].map(|key| (key.to_owned(), Value::Null));
        remote.set_all(overrides.into_iter().chain([(field.key, name)]));
    }
    let field = Field::new("Eviction", "device.eviction", "Which unclaimed set leaves first");
    field.edit(ui, remote, device.eviction, choice(words_of::<Eviction>()));
}

/// A size as a scene writes it; a bare number is taken as MiB.
fn parse_budget(text: &str) -> Option<f64> {
    let unit = if text.trim().parse::<f64>().is_ok() { " MiB" } else { "" };
    serde_json::from_value(json!(format!("{}{unit}", text.trim()))).ok().map(|Bytes(bytes)| bytes as f64)
}

fn viewport_list(
    ui: &mut Ui,
    remote: &mut Remote,
    snapshot: &Snapshot,
    selected: &mut String,
    colors: &Colors,
) {
    let viewports = &snapshot.status.viewports;
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.y = 0.0;
        viewports::show_adder(ui, remote, selected);
        viewports::show_actions(ui, remote, selected);
    };
    Sides::new().show(ui, |ui| ui.strong("Viewport"), buttons);
    ui.horizontal_wrapped(|ui| {
        for name in viewports.keys() {
            let text = RichText::new(name).color(colors.of(name));
            let tab = Button::selectable(name == selected, text).fill(ui.visuals().widgets.inactive.bg_fill);
            if ui.add(tab).clicked() {
                selected.clone_from(name);
            }
        }
    });
    ui.add_space(2.0);
}

fn rendering(ui: &mut Ui, remote: &mut Remote, snapshot: &Snapshot, name: &str) {
    let (stated, viewport) = (&snapshot.status.scene.viewports[name], &snapshot.status.viewports[name]);
    let types = snapshot.registry.plugins().values().flatten().map(|plugin| &plugin.name);
    let field = Field::new("Type", viewport_key(name, "type"), &viewport.plugin.manifest.description);
    let chosen = field.ask(ui, remote, &stated.render_type, choice(types));
    if let Some(plugin) = chosen.and_then(|chosen| snapshot.registry.get(chosen.as_str()?).ok()) {
        // What the new type would refuse goes with the old one.
        let foreign = stated.params.iter().filter(|(param, value)| {
            plugin.manifest.params.get(*param).is_none_or(|declared| declared.check(value).is_err())
        });
        let dropped = foreign.map(|(param, _)| format!("params.{param}")).chain(["strategy".to_owned()]);
        let dropped = dropped.map(|key| (viewport_key(name, &key), Value::Null));
        remote.set_all(dropped.chain([(field.key, json!(plugin.name))]));
    }

    let strategies = [AUTOMATIC].into_iter().chain(viewport.offered.iter().map(String::as_str));
    let field = Field::new("Strategy", viewport_key(name, "strategy"), "How the volume is held on the GPU");
    field.edit(ui, remote, &stated.strategy, choice(strategies));

    let volumes = &snapshot.status.scene.volumes;
    if volumes.len() > 1 && stated.layers.is_empty() {
        let field =
            Field::new("Volume", viewport_key(name, "volume"), "Which of the scene's volumes it shows");
        field.edit(ui, remote, &stated.volume, choice(volumes.keys()));
    }

    if let Some(series) = &viewport.series {
        let chosen = Field::new("Time step", &series.key, "Counted from 0").ask(
            ui,
            remote,
            series.step,
            |ui, value| typed(value, |step: &mut u32| ui.add(Slider::new(step, 0..=series.steps - 1))),
        );
        if let Some(step) = chosen.and_then(|step| step.as_u64()) {
            remote.set_all(series.edits_for(step as u32));
        }
    }
}

/// Offers the presets of the transfer function's file, and the built-in ones.
fn preset(ui: &mut Ui, remote: &mut Remote, snapshot: &Snapshot, name: &str) {
    let viewport = &snapshot.status.scene.viewports[name];
    if !viewport.layers.is_empty() || snapshot.status.viewports[name].colored_layers().next().is_none() {
        return;
    }
    let stated = &viewport.transfer;
    let in_file = &snapshot.status.viewports[name].presets_in_file;
    let shown = stated.preset.as_ref().or(in_file.first()).map(String::as_str);
    let shown = shown.or(stated.points.as_ref().map(|_| "the scene's points"));
    let names = [AUTOMATIC].into_iter().chain(in_file.iter().map(String::as_str)).chain(presets::names());
    let field = Field::new("Preset", viewport_key(name, "transfer.preset"), "The transfer function");
    if let Some(chosen) = field.ask(ui, remote, shown, choice(names)) {
        let path = stated.path.as_ref().filter(|_| in_file.iter().any(|name| chosen == *name));
        remote.set(&viewport_key(name, "transfer"), json!({"path": path, "preset": chosen}));
    }
}
