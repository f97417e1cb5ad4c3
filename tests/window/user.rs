//! Someone at the window, who finds its widgets by their accessible labels.

use std::path::Path;

use eframe::egui::{Event, Key, Modifiers, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use voxbench::scene::Document;
use voxbench::session::{Options, Status};
use voxbench::ui::Window;

use crate::fixtures::eventually;

pub struct User(pub Harness<'static, Window>);

impl User {
    pub fn opens(path: &Path, options: Options) -> Self {
        Self::starts(path, options, None)
    }

    /// With a folder in which the window remembers things.
    pub fn starts(path: &Path, options: Options, home: Option<&Path>) -> Self {
        let document = Document::open(path).unwrap().for_window();
        let harness = Harness::builder().with_size([900.0, 700.0]).build_eframe(|creation| {
            let window = Window::new(document, options, &creation.egui_ctx).unwrap();
            home.into_iter().fold(window, |window, home| window.remembering(home.into()))
        });
        let mut user = Self(harness);
        user.waits();
        user
    }

    /// Waits for several settled passes in a row, since the layout may answer the session's news with an edit.
    pub fn waits(&mut self) -> &mut Self {
        assert!(eventually(|| (0..5).all(|_| {
            self.0.step();
            self.0.state().is_settled()
        })));
        self
    }

    pub fn clicks(&mut self, label: &str) -> &mut Self {
        self.0.get_by_label(label).click();
        self.waits()
    }

    /// Presses a key with Ctrl.
    pub fn presses(&mut self, key: Key) -> &mut Self {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.waits()
    }

    /// Replaces the text of a YAML field.
    pub fn types(&mut self, label: &str, text: &str) -> &mut Self {
        self.0.get_by_role_and_label(Role::MultilineTextInput, label).focus();
        self.waits().presses(Key::A).0.get_by_role_and_label(Role::MultilineTextInput, label).type_text(text);
        self.waits()
    }

    /// The same, and applies it.
    pub fn writes(&mut self, label: &str, text: &str) -> &mut Self {
        self.types(label, text).presses(Key::Enter)
    }

    /// Types a line wherever the focus is.
    pub fn keys_in(&mut self, text: &str) -> &mut Self {
        self.0.event(Event::Text(text.into()));
        self.0.key_press(Key::Enter);
        self.waits()
    }

    pub fn opens_path(&mut self, path: &Path) -> &mut Self {
        self.presses(Key::O).keys_in(path.to_str().unwrap())
    }

    pub fn chooses(&mut self, list: &str, word: &str) -> &mut Self {
        self.0.get_by_role_and_label(Role::ComboBox, list).click();
        self.waits().0.get_by_role_and_label(Role::Button, word).click();
        self.waits()
    }

    pub fn enters(&mut self, role: Role, label: &str, text: &str) -> &mut Self {
        self.0.get_by_role_and_label(role, label).focus();
        self.waits().0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.get_by_role_and_label(role, label).type_text(text);
        self.0.key_press(Key::Enter);
        self.waits()
    }

    pub fn drags(&mut self, viewport: &str) -> &mut Self {
        let start = self.0.get_by_label(&format!("Viewport {viewport}")).rect().center();
        self.0.hover_at(start);
        self.0.drag_at(start);
        self.0.hover_at(start + vec2(40.0, 10.0));
        self.0.drop_at(start + vec2(40.0, 10.0));
        self.waits()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    pub fn status(&self) -> &Status {
        &self.0.state().snapshot().status
    }
}
