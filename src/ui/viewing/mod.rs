//! The tools of a viewport's pane: standard views, slices, cropping, the light, time, and guides.

mod crop;
mod guides;
mod lens;
mod light;
mod sides;
pub mod slices;
pub mod time;

use std::collections::HashMap;

use eframe::egui::{Button, Grid, Response, Ui, vec2};

use self::lens::Lens;
pub use self::sides::fitted;
use self::sides::{SIDES, reprojected};
use super::colors::Colors;
use super::controls::panel;
use super::navigation::Navigation;
use super::remote::Remote;
use crate::scene::{Camera, Clip, Projection};
use crate::session::{Status, ViewportStatus};
use crate::strategy::Source;

/// Guides and handles would cover a picture with a shorter edge than this.
const SMALLEST_GUIDED: f32 = 70.0;

/// A viewport as it is on show.
pub struct Pane<'a> {
    pub name: &'a str,
    pub picture: &'a Response,
    pub status: &'a ViewportStatus,
    lens: Lens,
    /// Those of its layers, and then the others that it reads.
    sources: Vec<&'a Source>,
    is_anatomical: bool,
}

impl<'a> Pane<'a> {
    pub fn new(all: &'a Status, name: &'a str, picture: &'a Response) -> Self {
        let status = &all.viewports[name];
        let sources: Vec<_> = status.volumes.iter().filter_map(|volume| all.sources.get(volume)).collect();
        let is_anatomical = sources.first().is_some_and(|source| source.header().anatomical);
        Self {
            name,
            picture,
            status,
            lens: Lens { camera: status.camera, area: picture.rect },
            sources,
            is_anatomical,
        }
    }

    /// That of lengths across the picture, if it is known.
    fn unit(&self) -> Option<&'static str> {
        self.status.staged.unit.or(self.is_anatomical.then_some("mm"))
    }
}

/// What is drawn over one picture.
struct Shown {
    marker: bool,
    scale_bar: bool,
    color_bar: bool,
    crosshair: bool,
    handles: bool,
}

#[derive(Default)]
pub struct Viewing {
    shown: HashMap<String, Shown>,
    wheel: slices::Wheel,
}

impl Viewing {
    pub fn keep_viewports(&mut self, keep: impl Fn(&str) -> bool) {
        self.shown.retain(|name, _| keep(name));
    }

    fn shown(&mut self, pane: &Pane) -> &mut Shown {
        let color_bar = pane.status.plane().is_some();
        let usual = Shown { marker: true, scale_bar: true, color_bar, crosshair: true, handles: false };
        self.shown.entry(pane.name.into()).or_insert(usual)
    }

    /// Draws the guides and handles over a picture, and follows their use.
    pub fn show_over(
        &mut self,
        ui: &Ui,
        pane: &Pane,
        navigation: &mut Navigation,
        remote: &mut Remote,
        colors: &Colors,
    ) {
        let (snapshot, slice) = (remote.snapshot.clone(), slices::plane_of(pane.status));
        if let Some(plane) = slice {
            slices::follow(ui, pane, plane, &mut self.wheel, navigation, remote);
        }
        if pane.lens.area.size().min_elem() < SMALLEST_GUIDED {
            return;
        }
        let shown = self.shown(pane);
        if let Some(plane) = slice.filter(|_| shown.crosshair) {
            slices::paint_crosshair(ui, pane, plane, &snapshot.status, colors);
            slices::show_probe(ui, pane, plane, &snapshot.status);
        }
        let mut corner = pane.lens.area.right_bottom() - vec2(8.0, 8.0);
        if shown.scale_bar {
            corner = guides::show_scale_bar(ui, pane, corner);
        }
        if shown.color_bar {
            guides::show_color_bars(ui, pane, corner);
        }
        if let Some(side) = shown.marker.then(|| guides::show_marker(ui, pane)).flatten() {
            navigation.move_to(remote, pane.name, side.seen_by(pane.lens.camera, pane.is_anatomical));
        }
        if shown.handles {
            crop::show_handles(ui, pane, remote);
        }
    }

    /// The buttons of a pane's heading, from right to left.
    pub fn show_buttons(
        &mut self,
        ui: &mut Ui,
        pane: &Pane,
        navigation: &mut Navigation,
        remote: &mut Remote,
    ) {
        let (name, shown) = (pane.name, self.shown(pane));
        let is_clipped = remote.snapshot.status.scene.viewports[name].clip != Clip::default();
        let crop = ui.add(Button::selectable(is_clipped, "Crop")).accessible_name(format!("Crop {name}"));
        panel(&crop, |ui| crop::show_panel(ui, pane, remote, &mut shown.handles));
        let view = ui.add(Button::selectable(false, "View")).accessible_name(format!("View of {name}"));
        panel(&view, |ui| {
            if let Some(camera) = choose_camera(ui, pane, navigation.camera(remote, name)) {
                navigation.move_to(remote, name, camera);
            }
            ui.separator();
            choose_guides(ui, pane, shown);
            light::show(ui, pane, remote);
            if let Some(viewports) = slices::three_more(&remote.snapshot, pane) {
                ui.separator();
                if ui.button("Add three slices").clicked() {
                    remote.set_all(viewports);
                    ui.close();
                }
            }
        });
    }
}

fn choose_camera(ui: &mut Ui, pane: &Pane, camera: Camera) -> Option<Camera> {
    let (mut chosen, space) = (None, &pane.status.staged.space);
    ui.weak("See it from");
    Grid::new("sides").spacing([4.0, 4.0]).show(ui, |ui| {
        for row in SIDES.chunks(3) {
            for side in row {
                if ui.add(Button::new(side.name(pane.is_anatomical)).min_size(vec2(76.0, 0.0))).clicked() {
                    chosen = Some(side.seen_by(camera, pane.is_anatomical));
                }
            }
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        let is_perspective = matches!(camera.projection, Projection::Perspective { .. });
        for (name, is_chosen) in [("Perspective", is_perspective), ("Orthographic", !is_perspective)] {
            if ui.selectable_label(is_chosen, name).clicked() && !is_chosen {
                chosen = Some(reprojected(camera, space));
            }
        }
        if ui.button("Fit").on_hover_text("Show all of the volume").clicked() {
            chosen = Some(fitted(camera, space, pane.lens.area.aspect_ratio().into()));
        }
    });
    chosen
}

fn choose_guides(ui: &mut Ui, pane: &Pane, shown: &mut Shown) {
    Grid::new("guides").show(ui, |ui| {
        ui.checkbox(&mut shown.marker, "Orientation marker");
        ui.checkbox(&mut shown.scale_bar, "Scale bar");
        ui.end_row();
        if pane.status.colored_layers().next().is_some() {
            ui.checkbox(&mut shown.color_bar, "Colour bar");
        }
        if slices::plane_of(pane.status).is_some() {
            ui.checkbox(&mut shown.crosshair, "Crosshair and probe");
        }
    });
}
