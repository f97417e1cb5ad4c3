//! What a user does with the pointer, in the pictures and graphs that have no buttons.

use eframe::egui::{Event, Modifiers, MouseWheelSource, MouseWheelUnit, Pos2, Rect, TouchPhase, Vec2, vec2};
use egui_kittest::kittest::Queryable;

use crate::fixtures::eventually;
use crate::user::User;

impl User {
    pub fn finds(&self, label: &str) -> Rect {
        self.0.get_by_label(label).rect()
    }

    /// The rest of the one text that starts so.
    pub fn reads(&self, start: &str) -> String {
        let text = self.0.get_by_label_contains(start).value().unwrap_or_default();
        text.strip_prefix(start).unwrap_or(&text).into()
    }

    pub fn comes_to_see(&mut self, text: &str) -> bool {
        eventually(|| self.waits().sees(text))
    }

    pub fn points_at(&mut self, place: Pos2) -> &mut Self {
        self.0.hover_at(place);
        self.waits()
    }

    pub fn clicks_at(&mut self, place: Pos2) -> &mut Self {
        self.points_at(place).0.drag_at(place);
        self.0.drop_at(place);
        self.waits()
    }

    pub fn pulls(&mut self, label: &str, by: Vec2) -> &mut Self {
        let start = self.finds(label).center();
        self.points_at(start).0.drag_at(start);
        self.0.hover_at(start + by);
        self.0.drop_at(start + by);
        self.waits()
    }

    pub fn scrolls(&mut self, label: &str, notches: f32) -> &mut Self {
        let (unit, phase, modifiers) = (MouseWheelUnit::Line, TouchPhase::Move, Modifiers::NONE);
        self.points_at(self.finds(label).center());
        self.0.event(Event::MouseWheel {
            unit,
            delta: vec2(0.0, notches),
            phase,
            source: MouseWheelSource::Wheel,
            modifiers,
        });
        self.waits()
    }

    pub fn closes_panel(&mut self) -> &mut Self {
        self.0.key_press(eframe::egui::Key::Escape);
        self.waits()
    }

    pub fn opens_tile(&mut self, title: &str) -> &mut Self {
        self.0.get_by_role_and_label(eframe::egui::Role::Button, title).click();
        self.waits()
    }

    /// Types a file's path into the panel that is open.
    pub fn names_file(&mut self, path: &std::path::Path) -> &mut Self {
        self.enters(eframe::egui::Role::TextInput, "File", path.to_str().unwrap())
    }
}
