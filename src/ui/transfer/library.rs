//! Where whole transfer functions come from and go to: presets, colour maps, files, other viewports.

use std::sync::LazyLock;

use eframe::egui::{Button, ScrollArea, Sense, Ui, vec2};
use serde_json::{Value, json};

use super::curves::Curves;
use super::{Target, slicer};
use crate::formats::presets::{self, Preset};
use crate::scene::TransferSpec;
use crate::ui::colors::color_of;
use crate::ui::controls::panel;
use crate::ui::file_field::FileField;
use crate::ui::heatmap::paint_ramp;
use crate::ui::remote::Remote;
use crate::volume::Grid;

static BUILT_IN: LazyLock<Vec<Preset>> =
    LazyLock::new(|| presets::names().into_iter().flat_map(presets::built_in).collect());

#[derive(Default)]
pub struct Library {
    imported: FileField,
    exported: FileField,
}

/// Offers the built-in presets that have opacities, or else the colour maps.
fn choose(ui: &mut Ui, has_opacity: bool) -> Option<&'static Preset> {
    let mut chosen = None;
    for preset in BUILT_IN.iter().filter(|preset| preset.has_opacity == has_opacity) {
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size(vec2(56.0, 12.0), Sense::hover());
            let points = &preset.points;
            let color = |share: f64| points[(share * (points.len() - 1) as f64).round() as usize].color;
            paint_ramp(ui.painter(), swatch, |share| color_of(glam::Vec3::from(color(share)).into()));
            chosen = chosen.or(ui.button(&preset.name).clicked().then_some(preset));
        });
    }
    chosen
}

impl Library {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        remote: &mut Remote,
        target: &Target,
        grid: &Grid,
        curves: &mut Curves,
    ) {
        ui.menu_button("Presets", |ui| {
            ScrollArea::vertical().show(ui, |ui| show_presets(ui, remote, target));
        });
        ui.menu_button("Colour maps", |ui| choose(ui, false).inspect(|map| curves.recolor(map)));
        panel(&ui.button("Import").accessible_name("Import transfer function"), |ui| {
            ui.label("A preset of 3D Slicer, ParaView or Inviwo");
            self.imported.show_reading(ui, |path| {
                let spec = TransferSpec::for_file(path)?;
                presets::read(path, spec.preset.as_deref())?;
                let mut stated = json!(spec);
                stated.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
                remote.set(&target.key, stated);
                Ok(())
            });
        });
        panel(&ui.button("Export").accessible_name("Export transfer function"), |ui| {
            ui.label("As a volume property of 3D Slicer");
            self.exported.show_writing(ui, "transfer.vp.json", |path| slicer::text_for(path, curves, grid));
        });
        let others = target.peers(&remote.snapshot.status);
        let copy = ui.add_enabled(!others.is_empty(), Button::new("Copy to all"));
        let help = "To the other viewports that show this volume; slices and 3D views keep apart";
        if copy.accessible_name("Copy transfer function to all").on_hover_text(help).clicked() {
            let written = target.written(&remote.snapshot.document);
            remote.set_all(others.into_iter().map(|key| (key, written.clone())));
        }
    }
}

fn show_presets(ui: &mut Ui, remote: &mut Remote, target: &Target) {
    if ui.button("From the data").clicked() {
        remote.set(&target.key, Value::Null);
    }
    for name in &target.presets_in_file {
        if ui.button(name).clicked() {
            remote.set(&target.key, json!({"path": target.spec.path, "preset": name}));
        }
    }
    ui.separator();
    if let Some(preset) = choose(ui, true) {
        remote.set(&target.key, json!({"preset": preset.name}));
    }
}
