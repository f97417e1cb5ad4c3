//! What covers or marks a viewport's picture: a debug view, a pinned version, the inspected pixel.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{
    Color32, ComboBox, Frame, Pos2, Rect, Response, RichText, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Theme, Ui, UiBuilder, vec2,
};
use glam::UVec2;

use super::colors::NEUTRAL;
use super::debug_view::{self, Colored, DebugView};
use super::edits;
use super::heatmap::{self, Derived, short};
use crate::session::{DebugPicture, Snapshot, Version};

const DEBUG: Color32 = Color32::from_rgb(255, 110, 255);
const PICTURE: &str = "picture";

enum Cover {
    Debug(DebugView, Derived<DebugPicture, Colored>),
    Pinned(Arc<Version>, Option<TextureHandle>),
}

#[derive(Default)]
pub struct Overlays {
    covers: HashMap<String, Cover>,
    /// Whether a click picks a ray.
    pub picking: bool,
    /// The viewport and pixel that were last picked.
    pub picked: Option<(String, UVec2)>,
}

impl Overlays {
    pub fn keep_viewports(&mut self, keep: impl Fn(&str) -> bool) {
        self.covers.retain(|name, _| keep(name));
        self.picked.take_if(|(name, _)| !keep(name));
    }

    /// The viewports that show a debug view.
    pub fn debugged(&self) -> impl Iterator<Item = &String> {
        self.covers.iter().filter(|(_, cover)| matches!(cover, Cover::Debug(..))).map(|(name, _)| name)
    }

    pub fn pinned(&self, viewport: &str) -> Option<&Version> {
        if let Cover::Pinned(version, _) = self.covers.get(viewport)? { Some(version) } else { None }
    }

    pub fn pin(&mut self, viewport: &str, version: Option<Arc<Version>>) {
        self.covers.remove(viewport);
        self.covers.extend(version.map(|version| (viewport.into(), Cover::Pinned(version, None))));
    }

    /// Lets the user choose between a viewport's picture and its debug views.
    pub fn show_chooser(&mut self, ui: &mut Ui, viewport: &str) {
        let current = match self.covers.get(viewport) {
            Some(Cover::Debug(view, _)) => view.name(),
            Some(Cover::Pinned(..)) => "A beside it",
            None => PICTURE,
        };
        let label = ui.label("Show").on_hover_text("What the selected viewport shows");
        let list = ComboBox::from_id_salt("show").selected_text(current).width(124.0).show_ui(ui, |ui| {
            for view in [None].into_iter().chain(DebugView::ALL.map(Some)) {
                let name = view.map_or(PICTURE, DebugView::name);
                if ui.selectable_label(name == current, name).clicked() {
                    self.covers.remove(viewport);
                    self.covers
                        .extend(view.map(|view| (viewport.into(), Cover::Debug(view, Derived::default()))));
                }
            }
        });
        list.response.labelled_by(label.id);
    }

    /// Draws over the `pane` of a viewport, whose picture is `current`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        pane: &Response,
        snapshot: &Snapshot,
        name: &str,
        current: Option<&TextureHandle>,
    ) {
        let (area, stated) = (pane.rect, &snapshot.status.scene.viewports[name]);
        let size = UVec2::from(stated.size);
        let per_pixel = area.size() / vec2(size.x as f32, size.y as f32);
        let pixel_at = |place: Pos2| {
            let offset = (place - area.min) / per_pixel;
            UVec2::new(offset.x as u32, offset.y as u32).min(size - 1)
        };
        let painter = ui.painter_at(area);
        match self.covers.get_mut(name) {
            Some(Cover::Pinned(version, texture)) => {
                let texture = texture.get_or_insert_with(|| {
                    ui.ctx().load_texture(
                        "pinned",
                        heatmap::image_of(&version.picture),
                        TextureOptions::NEAREST,
                    )
                });
                let (left, right) = area.split_left_right_at_fraction(0.5);
                paint_half(ui, left, Some(texture), stated.background);
                paint_half(ui, right, current, stated.background);
                painter.vline(left.right(), area.y_range(), Stroke::new(1.0, NEUTRAL));
                caption(ui, left, |ui| {
                    ui.strong(format!(
                        "A: version {}, a still that took {} ms",
                        version.number,
                        short(version.ms as f32)
                    ));
                    if version.seen_as != *stated {
                        ui.colored_label(DEBUG, "The camera, size or settings have changed since");
                    }
                });
                return caption(ui, right, |ui| _ = ui.strong("Now"));
            }
            Some(Cover::Debug(view, colored)) => match snapshot.findings.debug_pictures.get(name) {
                Some(Ok(picture)) if picture.size == size => {
                    let colored = colored.of(picture, |picture| view.color(ui.ctx(), picture));
                    heatmap::paint(&painter, &colored.texture, area);
                    painter.rect_stroke(area, 0.0, Stroke::new(2.0, DEBUG), StrokeKind::Inside);
                    caption(ui, area, |ui| {
                        ui.colored_label(DEBUG, format!("Debug view: {}", view.name()));
                        view.show_key(ui, colored);
                        if let Some(pixel) = pane.hover_pos().map(pixel_at) {
                            let ray = &picture.rays[(pixel.y * size.x + pixel.x) as usize];
                            ui.label(RichText::new(debug_view::describe(ray)).size(11.0));
                        }
                    });
                }
                Some(Err(error)) => caption(ui, area, |ui| _ = ui.label(format!("No debug view: {error}"))),
                _ => caption(ui, area, |ui| _ = ui.label("The debug view follows once the picture rests")),
            },
            None => {
                let newest = snapshot.findings.versions.get(name).and_then(|versions| versions.last());
                if let Some(version) =
                    newest.filter(|version| version.seen_as == *stated && !snapshot.studying)
                {
                    caption(ui, area, |ui| _ = ui.label(RichText::new(edits::summary(version)).size(11.0)));
                }
            }
        }
        if let Some(place) = pane.interact_pointer_pos().filter(|_| self.picking && pane.clicked()) {
            self.picked = Some((name.into(), pixel_at(place)));
        }
        if let Some((_, pixel)) = snapshot.findings.interest.ray.as_ref().filter(|(picked, _)| picked == name)
        {
            let center = area.min + vec2(pixel.x as f32 + 0.5, pixel.y as f32 + 0.5) * per_pixel;
            painter.circle_stroke(center, 5.0, Stroke::new(3.5, Color32::BLACK));
            painter.circle_stroke(center, 5.0, Stroke::new(1.5, Color32::WHITE));
        }
    }
}

/// The middle of a picture, as large as leaves its central square whole.
fn paint_half(ui: &Ui, half: Rect, texture: Option<&TextureHandle>, background: Option<[f32; 3]>) {
    let painter = ui.painter_at(half);
    painter.rect_filled(half, 0.0, super::colors::of_background(background));
    if let Some(texture) = texture {
        let height = half.height().min(half.width() / texture.aspect_ratio().min(1.0));
        let shown = Rect::from_center_size(half.center(), height * vec2(texture.aspect_ratio(), 1.0));
        heatmap::paint(&painter, texture, shown);
    }
}

/// A dark box in the top left corner, which lets the pointer through.
fn caption(ui: &mut Ui, area: Rect, content: impl FnOnce(&mut Ui)) {
    let builder =
        UiBuilder::new().id_salt([area.left() as i32, area.top() as i32]).max_rect(area.shrink(5.0));
    let mut ui = ui.new_child(builder);
    ui.shrink_clip_rect(area);
    *ui.visuals_mut() = ui.ctx().style_of(Theme::Dark).visuals.clone();
    ui.style_mut().interaction.selectable_labels = false;
    ui.spacing_mut().item_spacing = vec2(4.0, 1.0);
    Frame::new()
        .fill(Color32::from_black_alpha(200))
        .corner_radius(2.0)
        .inner_margin(3.0)
        .show(&mut ui, content);
}
