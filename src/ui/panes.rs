//! The viewports, in a grid: each a heading over its last picture.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{
    ColorImage, Context, Label, Rect, Role, Sense, Sides, Stroke, TextureHandle, TextureOptions, Ui,
    UiBuilder, Vec2, WidgetInfo, vec2,
};
use serde_json::json;

use super::colors::{Colors, of_background};
use super::navigation::Navigation;
use super::overlays::Overlays;
use super::remote::{Remote, viewport_key};
use super::viewing::{Pane, Viewing, time};
use super::{badge, heatmap};
use crate::scene::MAX_IMAGE_EDGE;
use crate::session::{DisplayPicture, Snapshot, Status};

const HEADING_HEIGHT: f32 = 24.0;

#[derive(Default)]
pub struct Panes {
    /// The viewport that the inspector shows.
    pub selected: String,
    pub navigation: Navigation,
    pub overlays: Overlays,
    viewing: Viewing,
    textures: HashMap<String, TextureHandle>,
    /// The viewports as last seen, to tell which are new.
    known: Vec<String>,
    /// What the textures hold.
    images: HashMap<String, Arc<ColorImage>>,
    /// The pass in which each viewport's pane was last shown.
    shown: HashMap<String, u64>,
}

impl Panes {
    /// Takes new pictures, forgets viewports that are gone, and selects one that is added alone.
    pub fn receive(&mut self, context: &Context, status: &Status, pictures: HashMap<String, DisplayPicture>) {
        for (name, DisplayPicture { size, pixels }) in pictures {
            let size = size.to_array().map(|edge| edge as usize);
            let image = Arc::new(ColorImage::from_rgba_premultiplied(size, pixels.as_flattened()));
            self.images.insert(name.clone(), image.clone());
            match self.textures.get_mut(&name) {
                Some(texture) => texture.set(image, TextureOptions::LINEAR),
                None => {
                    let texture = context.load_texture(&name, image, TextureOptions::LINEAR);
                    self.textures.insert(name, texture);
                }
            }
        }
        let names = || status.viewports.keys();
        if !names().eq(&self.known) {
            self.images.retain(|name, _| status.viewports.contains_key(name));
            self.textures.retain(|name, _| status.viewports.contains_key(name));
            self.overlays.keep_viewports(|name| status.viewports.contains_key(name));
            self.viewing.keep_viewports(|name| status.viewports.contains_key(name));
            let new: Vec<_> = names().filter(|name| !self.known.contains(name)).collect();
            let only_new = new.first().copied().filter(|_| new.len() == 1);
            let kept = names().find(|name| **name == self.selected);
            self.selected = only_new.or(kept).or(names().next()).cloned().unwrap_or_default();
            self.known = names().cloned().collect();
        }
    }

    pub fn texture(&self, name: &str) -> Option<&TextureHandle> {
        self.textures.get(name)
    }

    pub fn image(&self, name: &str) -> Option<&Arc<ColorImage>> {
        self.images.get(name)
    }

    /// Whether a viewport's pane is on show, and so sets its size.
    pub fn is_shown(&self, context: &Context, name: &str) -> bool {
        self.shown.get(name).is_some_and(|pass| pass + 1 >= context.cumulative_pass_nr())
    }

    /// Fills `ui` with one viewport: a row with its verdict and tools, and its picture, whose size this sets.
    pub fn show_pane(&mut self, ui: &mut Ui, remote: &mut Remote, colors: &Colors, name: &str) {
        let (snapshot, scale, cell) = (remote.snapshot.clone(), ui.pixels_per_point(), ui.max_rect());
        let Some(viewport) = snapshot.status.scene.viewports.get(name) else { return };
        let (heading, rest) = cell.split_top_bottom_at_y(cell.top() + HEADING_HEIGHT);
        let rest = time::show(ui, rest, remote, name);
        // Whole pixels, and the same number in panes of one size, so that their times compare.
        let pixels = (rest.size() * scale).floor().max(Vec2::splat(1.0));
        let area = Rect::from_min_size(rest.min.round_to_pixels(scale), pixels / scale);

        let response = ui.interact(area, ui.scope_id().with(name), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Viewport {name}")));
        if response.is_pointer_button_down_on() || response.clicked() {
            name.clone_into(&mut self.selected);
        }
        self.navigation.follow(&response, remote, name);
        self.paint_picture(ui, area, name, viewport.background);
        let pane = Pane::new(&snapshot.status, name, &response);
        self.viewing.show_over(ui, &pane, &mut self.navigation, remote, colors);
        self.overlays.show(ui, &response, &snapshot, name, self.textures.get(name));
        super::legend::name_pointed(ui, &response, &snapshot.status, name);
        badge::paint_causes(ui, area, &snapshot.status.viewports[name]);
        let tools = |ui: &mut Ui| self.viewing.show_buttons(ui, &pane, &mut self.navigation, remote);
        show_heading(ui, heading, &snapshot, name, tools);
        if name == self.selected && self.known.len() > 1 {
            ui.painter().hline(area.x_range(), area.top() - 1.0, Stroke::new(2.0, colors.of(name)));
        }

        let size = json!([pixels.x, pixels.y].map(|edge| (edge as u32).min(MAX_IMAGE_EDGE)));
        let key = viewport_key(name, "size");
        self.shown.insert(name.into(), ui.ctx().cumulative_pass_nr());
        if remote.value(&key, viewport.size) != size {
            remote.set(&key, size);
        }
    }

    fn paint_picture(&self, ui: &Ui, area: Rect, name: &str, background: Option<[f32; 3]>) {
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 0.0, of_background(background));
        let Some(texture) = self.textures.get(name) else { return };
        // A picture from before a resize keeps its shape; a coarse one differs only by rounding.
        let same_shape = (texture.aspect_ratio() / area.aspect_ratio() - 1.0).abs() < 0.03;
        let width = if same_shape { area.width() } else { area.height() * texture.aspect_ratio() };
        let shown = Rect::from_center_size(area.center(), vec2(width, area.height()));
        heatmap::paint(&painter, texture, shown);
    }
}

fn show_heading(ui: &mut Ui, area: Rect, snapshot: &Snapshot, name: &str, tools: impl FnOnce(&mut Ui)) {
    let viewport = &snapshot.status.viewports[name];
    let mut ui = ui.new_child(UiBuilder::new().id_salt(name).max_rect(area.shrink2(vec2(6.0, 2.0))));
    let title = |ui: &mut Ui| {
        let bytes = (viewport.bytes > 0).then(|| crate::scene::Bytes(viewport.bytes).to_string());
        let parts = [Some(&*viewport.plugin.name), viewport.strategy.as_deref(), bytes.as_deref()];
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        ui.add(Label::new(text).truncate());
    };
    Sides::new().shrink_left().truncate().show(&mut ui, title, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        tools(ui);
        badge::show(ui, snapshot, viewport);
    });
}
