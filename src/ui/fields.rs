//! Rows of a form, each of which shows and edits one key of the scene.

use eframe::egui::{CollapsingHeader, ComboBox, Grid, Response, RichText, Ui};
use serde::Serialize;
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned};
use serde_json::Value;

use super::remote::Remote;

/// The choice that leaves a key out.
pub const AUTOMATIC: &str = "automatic";
const LABEL_WIDTH: f32 = 76.0;
pub const CHOICE_WIDTH: f32 = 180.0;

/// Two columns: names and widgets.
pub fn form(ui: &mut Ui, name: &str, rows: impl FnOnce(&mut Ui)) {
    Grid::new(name).num_columns(2).min_col_width(LABEL_WIDTH).spacing([8.0, 4.0]).show(ui, rows);
}

/// Rows under a heading that folds them away.
pub fn section(ui: &mut Ui, title: &str, is_open: bool, rows: impl FnOnce(&mut Ui)) {
    let heading = CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open);
    heading.show_unindented(ui, rows);
    ui.separator();
}

/// One row of a form.
pub struct Field<'a> {
    pub label: &'a str,
    pub help: &'a str,
    pub key: String,
}

impl<'a> Field<'a> {
    pub fn new(label: &'a str, key: impl Into<String>, help: &'a str) -> Self {
        Self { label, help, key: key.into() }
    }

    /// Shows the key's value in a widget, and returns the new one if the user changed it.
    pub fn ask(
        &self,
        ui: &mut Ui,
        remote: &Remote,
        confirmed: impl Serialize,
        widget: impl FnOnce(&mut Ui, &mut Value) -> Response,
    ) -> Option<Value> {
        let label = ui.label(self.label);
        if !self.help.is_empty() {
            label.clone().on_hover_text(self.help);
        }
        let mut value = remote.value(&self.key, confirmed);
        let response = ui.push_id(&self.key, |ui| ui.horizontal(|ui| widget(ui, &mut value)).inner).inner;
        ui.end_row();
        response.labelled_by(label.id).changed().then_some(value)
    }

    /// Like [`Self::ask`], and sends the change to the session.
    pub fn edit(
        &self,
        ui: &mut Ui,
        remote: &mut Remote,
        confirmed: impl Serialize,
        widget: impl FnOnce(&mut Ui, &mut Value) -> Response,
    ) {
        if let Some(value) = self.ask(ui, remote, confirmed, widget) {
            remote.set(&self.key, value);
        }
    }
}

/// A widget that picks one word. [`AUTOMATIC`] stands for null.
pub fn choice<S: AsRef<str>>(
    words: impl IntoIterator<Item = S>,
) -> impl FnOnce(&mut Ui, &mut Value) -> Response {
    move |ui, value| {
        let before = value.clone();
        let list = ComboBox::from_id_salt("choice").selected_text(before.as_str().unwrap_or(AUTOMATIC));
        let shown = list.width(CHOICE_WIDTH).height(400.0).truncate().show_ui(ui, |ui| {
            for word in words {
                let word = word.as_ref();
                ui.selectable_value(value, (word != AUTOMATIC).then_some(word).into(), word);
            }
        });
        let mut response = shown.response;
        if *value != before {
            response.mark_changed();
        }
        response
    }
}

/// Lets a widget edit a value as a Rust type.
pub fn typed<T: Default + Serialize + DeserializeOwned>(
    value: &mut Value,
    widget: impl FnOnce(&mut T) -> Response,
) -> Response {
    let mut typed = T::deserialize(&*value).unwrap_or_default();
    let response = widget(&mut typed);
    *value = serde_json::json!(typed);
    response
}

/// The words that a scene may write for an enum, so that the window needs no list of its own.
pub fn words_of<T: DeserializeOwned>() -> &'static [&'static str] {
    #[derive(Debug, thiserror::Error)]
    #[error("expected one of {0:?}")]
    struct Expected(&'static [&'static str]);

    impl de::Error for Expected {
        fn custom<M>(_: M) -> Self {
            Self(&[])
        }

        fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
            Self(expected)
        }
    }

    T::deserialize(StrDeserializer::<Expected>::new("")).err().map_or(&[], |expected| expected.0)
}
