//! The fields in which YAML is typed: for a part of the scene, or for its whole text.

use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::{Button, Key, Label, Modifiers, RichText, ScrollArea, TextEdit, Ui, Vec2};
use serde_json::Value;

use super::colors::ALARM;
use super::drafts::{self, WHOLE};
use super::remote::Remote;
use crate::scene::to_yaml;
use crate::session::Snapshot;

/// Shows the key's draft, or else `current`.
fn show_editor(ui: &mut Ui, remote: &mut Remote, key: &str, [name, hint]: [&str; 2], current: &str) {
    let mut text = remote.drafts.text(key).unwrap_or(current).to_owned();
    let editor = TextEdit::multiline(&mut text).code_editor().lock_focus(false).hint_text(hint);
    let least = if key == WHOLE { ui.available_size() } else { Vec2::ZERO };
    let editor = editor.desired_rows(1).desired_width(f32::INFINITY).min_size(least);
    let response = ui.add(editor).accessible_name(name);
    match response.changed() {
        true if text == current => remote.drafts.revert(key),
        true => remote.drafts.write(key, text, &remote.snapshot),
        false => {}
    }
    if response.has_focus() && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter)) {
        drafts::apply(remote, key);
    }
}

fn show_buttons(ui: &mut Ui, remote: &mut Remote, key: &str) {
    ui.horizontal(|ui| {
        let is_changed = remote.drafts.text(key).is_some();
        if ui.add_enabled(is_changed, Button::new("Apply")).on_hover_text("Ctrl+Enter").clicked() {
            drafts::apply(remote, key);
        }
        if ui.add_enabled(is_changed, Button::new("Revert")).clicked() {
            remote.drafts.revert(key);
        }
        if remote.drafts.is_outdated(key, &remote.snapshot) {
            ui.add(Label::new(RichText::new("Apply drops later edits").color(ALARM)).truncate())
                .on_hover_text("The scene has changed since this was typed");
        }
    });
}

/// Edits what stands under a dotted key. `name` is for screen readers, and `hint` shows while there is nothing.
pub fn yaml_field(ui: &mut Ui, remote: &mut Remote, name: &str, key: &str, hint: &str) {
    let (id, value) = (ui.scope_id().with(key), remote.snapshot.document.value(key));
    // A long timeline is too slow to write out on every pass.
    let mut written: Arc<(Value, String)> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    if written.0 != *value {
        let text = if value.is_null() { String::new() } else { to_yaml(value).trim_end().into() };
        written = Arc::new((value.clone(), text));
        ui.data_mut(|data| data.insert_temp(id, written.clone()));
    }
    ui.push_id(key, |ui| {
        ui.vertical(|ui| {
            let rows = ScrollArea::vertical().max_height(220.0).min_scrolled_height(220.0);
            rows.show(ui, |ui| show_editor(ui, remote, key, [name, hint], &written.1));
            if remote.drafts.text(key).is_some() {
                show_buttons(ui, remote, key);
            }
        })
    });
}

/// The tile with the scene's whole text.
#[derive(Default)]
pub struct Source {
    text: String,
    /// What the text was made from.
    made_from: Option<Rc<Snapshot>>,
}

impl Source {
    pub fn show(&mut self, ui: &mut Ui, remote: &mut Remote) {
        let snapshot = remote.snapshot.clone();
        let is_due = |earlier: &Rc<Snapshot>| {
            !Rc::ptr_eq(earlier, &snapshot) && (remote.is_settled() || earlier.editing != snapshot.editing)
        };
        if self.made_from.as_ref().is_none_or(is_due) {
            self.text = snapshot.document.draft_text().unwrap_or_else(|error| error.to_string());
            self.made_from = Some(snapshot);
        }
        let rows = ScrollArea::vertical().max_height(ui.available_height() - 26.0).auto_shrink(false);
        rows.show(ui, |ui| show_editor(ui, remote, WHOLE, ["Scene text", ""], &self.text));
        show_buttons(ui, remote, WHOLE);
    }
}
