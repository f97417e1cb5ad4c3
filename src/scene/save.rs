//! A document as a scene file: tidy values, and paths that lead to the same files from its new place.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Document;
use super::patch::patched;
use crate::files::{folder_of, write_atomically};
use crate::{Error, Result};

impl Document {
    /// The text with every edit in it, for a file in `folder`. Comments and untouched lines stay.
    pub fn text_in(&self, folder: &Path) -> Result<String> {
        let real = |folder: &Path| {
            Path::new(".").join(folder).canonicalize().map_err(|cause| Error::in_file(folder, cause))
        };
        let mut tree = self.tree().clone();
        tidy("", &mut tree);
        if let Some(sections) = tree.as_object_mut().filter(|_| self.is_bare_volume()) {
            sections.shift_insert(0, "version".into(), super::model::VERSION.into());
        }
        if folder != self.folder() {
            let (from, to) = (real(self.folder())?, real(folder)?);
            if from != to {
                move_paths("", &mut tree, false, &from, &to)?;
            }
        }
        Ok(patched(self.text(), &tree))
    }

    /// The same for its own folder and with its timeline, but without the sizes that panes have set.
    pub fn draft_text(&self) -> Result<String> {
        let mut scene = self.whole();
        scene.copy_sizes(self.as_written().tree(), |_| true)?;
        scene.text_in(self.folder())
    }

    /// Writes it as a scene file, all at once or not at all, and returns that file's document.
    pub fn save(&self, path: &Path) -> Result<Self> {
        let saved = self.as_file(path)?;
        write_atomically(path, saved.text().as_bytes())?;
        Ok(saved)
    }

    /// The document that [`Self::save`] would write.
    pub fn as_file(&self, path: &Path) -> Result<Self> {
        if !Self::is_scene_file(path) {
            return Err(Error::in_file(path, "a scene's name must end in .yaml or .yml"));
        }
        Self::from_text(&self.text_in(folder_of(path))?, path, true)
    }
}

/// Drops keys without a value, and the digits that single precision adds to a colour.
fn tidy(key: &str, value: &mut Value) {
    match value {
        // In these, null may mean something.
        _ if ["timeline", "params"].contains(&key) => {}
        Value::Object(map) => {
            map.retain(|_, value| !value.is_null());
            map.iter_mut().for_each(|(key, value)| tidy(key, value));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(key, item)),
        Value::Number(number) if number.is_f64() && ["color", "opacity", "background"].contains(&key) => {
            let shortest = number.as_f64().and_then(|long| (long as f32).to_string().parse::<f64>().ok());
            *value = shortest.map_or(value.take(), Value::from);
        }
        _ => {}
    }
}

/// Rewrites each `path`, and each parameter that names a file, as seen from `to` in place of `from`.
fn move_paths(key: &str, value: &mut Value, in_params: bool, from: &Path, to: &Path) -> Result<()> {
    // A timeline's keys are dotted.
    let in_params = in_params || key.split('.').any(|name| name == "params");
    match value {
        Value::Object(map) => {
            map.iter_mut().try_for_each(|(key, value)| move_paths(key, value, in_params, from, to))?
        }
        Value::Array(items) => {
            items.iter_mut().try_for_each(|item| move_paths(key, item, in_params, from, to))?
        }
        Value::String(text) if Path::new(text).is_relative() => {
            let file = from.join(&text);
            if if in_params { file.is_file() } else { key.rsplit('.').next() == Some("path") } {
                let moved = seen_from(to, &file).into_os_string().into_string();
                *text = moved.map_err(|_| Error::in_file(&file, "the name is not valid Unicode"))?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// The way from a folder to a file: relative, unless they share no more than the root.
fn seen_from(folder: &Path, file: &Path) -> PathBuf {
    // The file's own name stays, since a link's target may lack the extension that tells the format.
    let real = file.file_name().and_then(|name| Some(file.parent()?.canonicalize().ok()?.join(name)));
    let file = real.unwrap_or(file.into());
    let are_related = folder.ancestors().any(|shared| shared.parent().is_some() && file.starts_with(shared));
    match pathdiff::diff_paths(&file, folder).filter(|_| are_related) {
        Some(way) if way == Path::new("") => ".".into(),
        way => way.unwrap_or(file),
    }
}
