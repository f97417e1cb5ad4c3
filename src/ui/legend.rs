//! A render type's legend: the list of its parts, and the name of the one under the pointer.

use eframe::egui::{
    Align, Align2, Button, Checkbox, Color32, DragValue, Label, Layout, Rect, Response, Role, ScrollArea,
    Sense, TextEdit, TextStyle, Ui, WidgetInfo, vec2,
};
use glam::DVec2;
use serde_json::{Value, json};

use super::colors::of_background;
use super::controls::digits;
use super::fields::{section, typed};
use super::params;
use super::remote::{Remote, viewport_key};
use crate::plugin::{Legend, LegendEntry};
use crate::session::Status;

const ROWS_IN_VIEW: f32 = 9.5;
const SWATCH_WIDTH: f32 = 22.0;
const OPACITY_WIDTH: f32 = 44.0;

/// A section for a viewport's legend, if it has one.
pub fn show(ui: &mut Ui, remote: &mut Remote, viewport: &str) {
    let Some(legend) = remote.snapshot.status.viewports[viewport].legend.clone() else { return };
    let mut list = List { legend: &legend, viewport, remote };
    section(ui, &legend.title, true, |ui| list.show(ui));
}

struct List<'a> {
    legend: &'a Legend,
    viewport: &'a str,
    remote: &'a mut Remote,
}

/// Whether its caption has every word of a search, in any case.
fn is_found(entry: &LegendEntry, search: &str) -> bool {
    search.split_whitespace().all(|word| entry.caption().to_lowercase().contains(&word.to_lowercase()))
}

impl List<'_> {
    fn show(&mut self, ui: &mut Ui) {
        let id = ui.scope_id().with(("search", self.viewport));
        let mut search: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let field = TextEdit::singleline(&mut search).hint_text("Search").desired_width(f32::INFINITY);
        ui.add(field).accessible_name(format!("Search {}", self.legend.title));
        let found: Vec<_> = self.legend.entries.iter().filter(|entry| is_found(entry, &search)).collect();
        ui.data_mut(|data| data.insert_temp(id, search));

        let solo = self.solo();
        ui.horizontal(|ui| self.show_actions(ui, &found, &solo));
        let height = ui.spacing().interact_size.y;
        let room = ROWS_IN_VIEW * (height + ui.spacing().item_spacing.y);
        let area = ScrollArea::vertical()
            .id_salt(id)
            .max_height(room)
            .min_scrolled_height(room)
            .auto_shrink([false, true]);
        area.show_rows(ui, height, found.len(), |ui, rows| {
            for entry in &found[rows] {
                ui.push_id(&entry.key, |ui| ui.horizontal(|ui| self.show_row(ui, entry, &solo)));
            }
        });
    }

    fn key(&self, entry: &LegendEntry, part: &str) -> String {
        viewport_key(self.viewport, &format!("{}.{part}", entry.key))
    }

    /// The ids that alone are drawn, if any.
    fn solo(&self) -> Vec<Value> {
        let Some(key) = &self.legend.solo_key else { return Vec::new() };
        let confirmed: Vec<_> =
            self.legend.entries.iter().filter(|entry| entry.solo).map(|entry| &entry.id).collect();
        serde_json::from_value(self.remote.value(&viewport_key(self.viewport, key), confirmed))
            .unwrap_or_default()
    }

    fn set_solo(&mut self, ids: Vec<Value>) {
        if let Some(key) = &self.legend.solo_key {
            self.remote.set(&viewport_key(self.viewport, key), (!ids.is_empty()).then_some(ids));
        }
    }

    fn show_actions(&mut self, ui: &mut Ui, found: &[&LegendEntry], solo: &[Value]) {
        for (title, visible) in [("Show", true), ("Hide", false)] {
            let button = ui.small_button(title).accessible_name(format!("{title} the listed"));
            if button.on_hover_text(format!("{title} all that are listed")).clicked() {
                let others = found.iter().filter(|entry| entry.visible != visible);
                let values: Vec<_> =
                    others.map(|entry| (self.key(entry, "visible"), json!(visible))).collect();
                self.remote.set_all(values);
            }
        }
        if self.legend.solo_key.is_some() {
            let button = ui.small_button("Solo").accessible_name("Solo the listed");
            if button.on_hover_text("Draw only those that are listed").clicked() {
                self.set_solo(found.iter().map(|entry| entry.id.clone()).collect());
            }
            if !solo.is_empty() && ui.small_button("End solo").clicked() {
                self.set_solo(Vec::new());
            }
        }
        let count = format!("{} of {}", found.len(), self.legend.entries.len());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.weak(count));
    }

    /// Shows one key of an entry in a widget, and sends a change to the session.
    fn edit(&mut self, key: &str, confirmed: Value, widget: impl FnOnce(&mut Value) -> Response) {
        let mut value = self.remote.value(key, confirmed);
        if widget(&mut value).changed() {
            self.remote.set(key, value);
        }
    }

    fn show_row(&mut self, ui: &mut Ui, entry: &LegendEntry, solo: &[Value]) {
        let (caption, is_solo) = (entry.caption(), solo.contains(&entry.id));
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().interact_size.x = SWATCH_WIDTH;
        self.edit(&self.key(entry, "visible"), json!(entry.visible), |value| {
            typed(value, |on| ui.add(Checkbox::without_text(on))).accessible_name(format!("Show {caption}"))
        });
        if let Some(color) = entry.color {
            self.edit(&self.key(entry, "color"), json!(color), |value| {
                params::color(ui, value).accessible_name(format!("Colour of {caption}"))
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if self.legend.solo_key.is_some() {
                let button = ui
                    .add(Button::selectable(is_solo, "Solo").small())
                    .accessible_name(format!("Solo {caption}"));
                if button.clicked() {
                    let others = solo.iter().filter(|id| **id != entry.id).cloned();
                    self.set_solo(others.chain((!is_solo).then(|| entry.id.clone())).collect());
                }
            }
            if let Some(opacity) = entry.opacity {
                ui.spacing_mut().interact_size.x = OPACITY_WIDTH;
                self.edit(&self.key(entry, "opacity"), json!(opacity), |value| {
                    let response = typed(value, |opacity| ui.add(opacity_field(opacity)));
                    response.accessible_name(format!("Opacity of {caption}")).on_hover_text("Opacity")
                });
            }
            let is_drawn = is_solo || entry.visible && solo.is_empty();
            let color = if is_drawn { ui.visuals().text_color() } else { ui.visuals().weak_text_color() };
            ui.visuals_mut().override_text_color = Some(color);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(&caption).truncate())
            });
        });
    }
}

/// Faint parts need fine steps, so a drag changes it by a share of itself.
fn opacity_field(opacity: &mut f64) -> DragValue<'_> {
    let speed = 0.02 * opacity.max(0.01);
    DragValue::new(opacity)
        .range(0.0..=1.0)
        .speed(speed)
        .custom_formatter(|opacity, _| digits(opacity, 3))
        .update_while_editing(false)
}

/// Names the part of a viewport's picture that the pointer rests on.
pub fn name_pointed(ui: &Ui, picture: &Response, status: &Status, name: &str) {
    let (viewport, area) = (&status.viewports[name], picture.rect);
    let pointer = picture.hover_pos().filter(|_| !picture.dragged());
    let Some((legend, pointer)) = viewport.legend.as_ref().zip(pointer) else { return };
    let offset = (pointer - area.center()) / area.height();
    let point = DVec2::new(offset.x.into(), (-offset.y).into());
    let Some(entry) = legend.entry_at(&viewport.camera, &status.scene.viewports[name].clip, point) else {
        return;
    };

    let (painter, caption) = (ui.painter_at(area), entry.caption());
    let text = painter.layout_no_wrap(caption.clone(), TextStyle::Body.resolve(ui.style()), Color32::WHITE);
    let swatch = if entry.color.is_some() { text.size().y } else { 0.0 };
    let size = text.size() + vec2(swatch + 10.0, 6.0);
    let corner = (pointer + vec2(14.0, 16.0)).min(area.max - size).max(area.min);
    let tag = Rect::from_min_size(corner, size);
    painter.rect_filled(tag, 3.0, Color32::from_black_alpha(200));
    if entry.color.is_some() {
        painter.circle_filled(
            tag.left_center() + vec2(3.0 + swatch / 2.0, 0.0),
            0.3 * swatch,
            of_background(entry.color),
        );
    }
    painter.galley(
        Align2::RIGHT_CENTER.align_size_within_rect(text.size(), tag.shrink(5.0)).min,
        text,
        Color32::WHITE,
    );
    let response = ui.interact(tag, picture.id.with("pointed"), Sense::empty());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Under the pointer: {caption}")));
}
