//! YAML that is typed in the window: a part of the scene, or its whole text.

use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::{Button, Key, Modifiers, ScrollArea, TextEdit, Ui};
use serde_json::Value;

use super::remote::Remote;
use crate::scene::{Document, to_yaml};
use crate::session::{Request, Snapshot, Ticket};

/// What the user has typed. It stays until the session has taken it, so a refusal loses nothing.
#[derive(Clone, Default)]
struct Draft(Option<String>);

impl Draft {
    /// Lets closing ask about it.
    fn report(&self, name: &str, remote: &mut Remote) {
        match self.0 {
            Some(_) => remote.typed_in.insert(name.into()),
            None => remote.typed_in.remove(name),
        };
    }

    /// Returns the text once the user wants it applied.
    fn show_buttons(&mut self, ui: &mut Ui, has_focus: bool) -> Option<&str> {
        let row = ui.horizontal(|ui| {
            let is_changed = self.0.is_some();
            let apply = ui.add_enabled(is_changed, Button::new("Apply")).on_hover_text("Ctrl+Enter");
            if ui.add_enabled(is_changed, Button::new("Revert")).clicked() {
                self.0 = None;
            }
            apply.clicked()
                || has_focus
                    && ui.input(|input| {
                        input.modifiers.matches_logically(Modifiers::COMMAND) && input.key_pressed(Key::Enter)
                    })
        });
        self.0.as_deref().filter(|_| row.inner)
    }

    /// Returns whether it has the focus.
    fn show_editor(&mut self, ui: &mut Ui, name: &str, hint: &str, current: &str) -> bool {
        let mut text = self.0.as_deref().unwrap_or(current).to_owned();
        let editor = TextEdit::multiline(&mut text).code_editor().lock_focus(false).hint_text(hint);
        let response = ui.add(editor.desired_rows(1).desired_width(f32::INFINITY)).accessible_name(name);
        if response.changed() {
            self.0 = Some(text).filter(|text| text != current);
        }
        response.has_focus()
    }
}

#[derive(Clone, Default)]
struct FieldState {
    draft: Draft,
    sent: Option<Value>,
    /// The scene's value, and its text.
    shown: Arc<(Value, String)>,
}

/// Edits what stands under a dotted key. `name` is for screen readers, and `hint` shows while there is nothing.
pub fn yaml_field(ui: &mut Ui, remote: &mut Remote, name: &str, key: &str, hint: &str) {
    let (id, snapshot) = (ui.scope_id().with(key), remote.snapshot.clone());
    let mut state: FieldState = ui.data_mut(|data| data.get_temp(id)).unwrap_or_default();
    let value = snapshot.document.value(key);
    if state.shown.0 != *value {
        let text = if value.is_null() { String::new() } else { to_yaml(value).trim_end().into() };
        state.shown = Arc::new((value.clone(), text));
    }
    if state.sent.take_if(|sent| sent == value).is_some() {
        state.draft.0 = None;
    }
    ui.push_id(key, |ui| {
        ui.vertical(|ui| {
            let rows = ScrollArea::vertical().max_height(220.0).min_scrolled_height(220.0);
            let has_focus = rows.show(ui, |ui| state.draft.show_editor(ui, name, hint, &state.shown.1)).inner;
            let typed = state.draft.0.is_some().then(|| state.draft.show_buttons(ui, has_focus)).flatten();
            match typed.map(|text| Document::parse(text, name.as_ref())) {
                Some(Ok(typed)) => remote.set(key, state.sent.insert(typed.tree().clone())),
                Some(Err(error)) => remote.notify(error.to_string()),
                None => {}
            }
        })
    });
    state.draft.report(key, remote);
    ui.data_mut(|data| _ = data.insert_temp(id, state));
}

/// The tile with the scene's whole text.
#[derive(Default)]
pub struct Source {
    draft: Draft,
    sent: Option<Ticket>,
    text: String,
    /// What the text was made from.
    made_from: Option<Rc<Snapshot>>,
}

impl Source {
    pub fn show(&mut self, ui: &mut Ui, remote: &mut Remote) {
        let snapshot = remote.snapshot.clone();
        if self.sent.take_if(|ticket| *ticket <= snapshot.answered).is_some() {
            self.draft.0.take_if(|text| text == snapshot.document.text());
        }
        let is_due = |earlier: &Rc<Snapshot>| {
            !Rc::ptr_eq(earlier, &snapshot) && (remote.is_settled() || earlier.editing != snapshot.editing)
        };
        if self.made_from.as_ref().is_none_or(is_due) {
            self.text = snapshot.document.draft_text().unwrap_or_else(|error| error.to_string());
            self.made_from = Some(snapshot);
        }
        let height = ui.available_height() - 26.0;
        let rows = ScrollArea::vertical().max_height(height).auto_shrink(false);
        let has_focus = rows.show(ui, |ui| self.draft.show_editor(ui, "Scene text", "", &self.text)).inner;
        if let Some(text) = self.draft.show_buttons(ui, has_focus) {
            self.sent = Some(remote.send(Request::Rewrite(text.into())));
        }
        self.draft.report("YAML", remote);
    }
}
