//! A YAML file as an editable tree that remembers where each value came from.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::dotted::{changes, set_below, value_below, within};
use super::yaml::{self, Lines};
use super::{Flaw, built_in_scenes, read_value};
use crate::files::read_text;
use crate::{Error, Result};

const MAX_FILE_MIB: u64 = 32;
const MAX_KEY_DEPTH: usize = 32;

/// A scene or manifest as written, with any later edits.
#[derive(Clone, Debug)]
pub struct Document {
    tree: Value,
    origin: Arc<Origin>,
    /// By dotted key, oldest first.
    edits: IndexMap<String, Edit>,
    /// The section that [`Self::without`] took out.
    aside: Option<Arc<(String, Value)>>,
}

#[derive(Clone, Debug)]
struct Edit {
    value: Arc<Value>,
    /// The key in the file that asked for it, if any.
    asked_by: Option<String>,
}

#[derive(Debug, Default)]
struct Origin {
    path: PathBuf,
    on_disk: bool,
    text: String,
    lines: Lines,
    tree: Value,
}

impl Document {
    /// Opens what a user names: a scene file, a volume, or a built-in scene.
    pub fn open(path: &Path) -> Result<Self> {
        if let Some((_, text)) = built_in_scenes().find(|(name, _)| path == Path::new(name) && !path.exists())
        {
            return Self::parse(text, path);
        }
        if Self::is_scene_file(path) { Self::read(path) } else { Self::for_volume(path) }
    }

    /// Whether a file of this name is read as a scene.
    pub fn is_scene_file(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        extension == "yaml" || extension == "yml"
    }

    /// Reads a YAML file.
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path, MAX_FILE_MIB).map_err(|cause| Error::in_file(path, cause))?;
        Self::from_text(&text, path, true)
    }

    /// Parses YAML text. `path` names it in messages, and relative paths start from its folder.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        Self::from_text(text, path, false)
    }

    pub(super) fn from_text(text: &str, path: &Path, on_disk: bool) -> Result<Self> {
        let mut origin = Origin { path: path.into(), on_disk, text: text.into(), ..Origin::default() };
        (origin.tree, origin.lines) = yaml::parse(text).map_err(|(line, cause)| origin.error(line, cause))?;
        Ok(Self::unedited(origin.into()))
    }

    fn unedited(origin: Arc<Origin>) -> Self {
        Self { tree: origin.tree.clone(), origin, edits: IndexMap::new(), aside: None }
    }

    /// The same file with another text, and no edits.
    pub fn with_text(&self, text: &str) -> Result<Self> {
        Self::from_text(text, self.path(), self.is_on_disk())
    }

    /// `fresh`, with what this document has changed of `base`, but for keys that `fresh` has changed too.
    pub fn carried_over(&self, base: &Self, fresh: &Self) -> Self {
        let edits = self.edits.iter().filter(|(_, edit)| edit.asked_by.is_none());
        let edits = edits.map(|(key, edit)| (key.clone(), Value::clone(&edit.value)));
        let mut merged = fresh.clone();
        for (key, value) in changes("", &base.origin.tree, &self.origin.tree).into_iter().chain(edits) {
            let mut edited = merged.clone();
            let unchanged = value_below(&base.origin.tree, &key) == value_below(&fresh.origin.tree, &key);
            if unchanged && edited.set(&key, value, None).is_ok() {
                merged = edited;
            }
        }
        merged
    }

    /// The dotted keys to set, and their values, so that it says what another does.
    pub fn changes_to(&self, other: &Self) -> IndexMap<String, Value> {
        changes("", &self.tree, &other.tree).into_iter().collect()
    }

    /// The same text, with the edits that make it say `tree`.
    pub fn saying(&self, tree: &Value) -> Result<Self> {
        let mut edited = self.clone();
        changes("", &self.tree, tree)
            .into_iter()
            .try_for_each(|(key, value)| edited.set(&key, value, None))?;
        Ok(edited)
    }

    /// Gives each viewport the `size` that it has in another scene, if that is `wanted`.
    pub fn copy_sizes(&mut self, other: &Value, wanted: impl Fn(&Value) -> bool) -> Result<()> {
        let names = self.tree["viewports"].as_object().into_iter().flat_map(Map::keys);
        let sizes = names.map(|name| (format!("viewports.{name}.size"), &other["viewports"][name]["size"]));
        let sizes: Vec<_> =
            sizes.filter(|(key, size)| wanted(size) && value_below(&self.tree, key) != *size).collect();
        sizes.into_iter().try_for_each(|(key, size)| self.set(&key, size.clone(), None))
    }

    /// The document as its text says, without edits.
    pub fn as_written(&self) -> Self {
        Self::unedited(self.origin.clone())
    }

    /// The scene of a bare volume: one viewport, with everything else left to the defaults.
    pub fn for_volume(path: &Path) -> Result<Self> {
        let file = path.file_name().unwrap_or(path.as_os_str());
        let file = file.to_str().ok_or_else(|| Error::in_file(path, "the name is not valid Unicode"))?;
        let tree = json!({"volumes": {"volume": {"path": file}}, "viewports": {"main": {}}});
        Ok(Self::unedited(Origin { path: path.into(), tree, ..Origin::default() }.into()))
    }

    /// A document that was just opened, as the window shows it: a bare volume gives up quality to stay
    /// responsive. That is no edit, so it leaves nothing to save or undo.
    pub fn for_window(self) -> Self {
        if !self.is_bare_volume() {
            return self;
        }
        let mut tree = self.tree;
        tree["viewports"]["main"]["pacing"]["controller"] = "predictive".into();
        Self::unedited(Origin { path: self.origin.path.clone(), tree, ..Origin::default() }.into())
    }

    /// The path or name that was opened.
    pub fn path(&self) -> &Path {
        &self.origin.path
    }

    /// The text as written, without edits.
    pub fn text(&self) -> &str {
        &self.origin.text
    }

    /// Whether the text came from the file at [`Self::path`].
    pub fn is_on_disk(&self) -> bool {
        self.origin.on_disk
    }

    /// Whether it was made for a volume, and has no text of its own.
    pub fn is_bare_volume(&self) -> bool {
        self.origin.text.is_empty() && !self.origin.on_disk
    }

    /// Whether it was made for a volume, and no render type has been chosen for that.
    pub fn leaves_type_open(&self) -> bool {
        let has_volume = self.tree["volumes"]["volume"].is_object();
        self.is_bare_volume() && has_volume && self.tree["viewports"]["main"].get("type").is_none()
    }

    /// Where relative paths start.
    pub fn folder(&self) -> &Path {
        self.origin.path.parent().unwrap_or(Path::new(""))
    }

    /// The values, edits included.
    pub fn tree(&self) -> &Value {
        &self.tree
    }

    /// The same document without a top-level key.
    pub fn without(mut self, key: &str) -> Self {
        let section = self.tree.as_object_mut().and_then(|sections| sections.shift_remove_entry(key));
        self.aside = section.map(Arc::new).or(self.aside);
        self
    }

    /// The same document with what [`Self::without`] took out.
    pub fn whole(&self) -> Self {
        let mut whole = self.clone();
        if let (Some(aside), Some(sections)) = (whole.aside.take(), whole.tree.as_object_mut()) {
            sections.entry(&aside.0).or_insert_with(|| aside.1.clone());
        }
        whole
    }

    /// The value under a dotted key, even if [`Self::without`] took it out; null if there is none.
    pub fn value(&self, key: &str) -> &Value {
        match self.aside.as_deref() {
            Some((name, section)) if name == key => section,
            _ => value_below(&self.tree, key),
        }
    }

    /// Applies `dotted.key=VALUE`, where `VALUE` is YAML.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let failed = |cause: &str| Error::input(format!("--set {assignment}: {cause}"));
        let (key, text) = assignment.split_once('=').ok_or_else(|| failed("write it as dotted.key=VALUE"))?;
        let (value, _) = yaml::parse(text).map_err(|(_, cause)| failed(&cause))?;
        self.set(key.trim(), value, None)
    }

    /// Sets a dotted key; null removes it. Later errors about the value point at the key
    /// `asked_by` of the file, if one is given.
    pub fn set(&mut self, key: &str, value: Value, asked_by: Option<&str>) -> Result<()> {
        self.edits.shift_remove(key);
        self.edits
            .insert(key.into(), Edit { value: value.clone().into(), asked_by: asked_by.map(Into::into) });
        if key.split('.').any(str::is_empty) {
            return Err(self.error(key, "this is no dotted key, such as viewports.main.params.step"));
        }
        if key.split('.').count() > MAX_KEY_DEPTH {
            return Err(self.error(key, format!("it has more names than the limit of {MAX_KEY_DEPTH}")));
        }
        set_below(&mut self.tree, "", key, value).map_err(|cause| self.error(key, cause))
    }

    /// Reads the value under a top-level key, or the whole document under `""`.
    pub fn section<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        let value = if key.is_empty() { &self.tree } else { &self.tree[key] };
        read_value(key, value).map_err(|flaw| self.locate(flaw))
    }

    /// An error that says where `key` was written.
    pub fn error(&self, key: &str, cause: impl Display) -> Error {
        let message = if key.is_empty() { cause.to_string() } else { format!("{key}: {cause}") };
        let is_cause = |edited: &str| {
            within(key, edited).is_some()
                || within(edited, key).is_some() && value_below(&self.origin.tree, key).is_null()
        };
        let written = match self.edits.iter().rfind(|(edited, _)| is_cause(edited)) {
            Some((_, Edit { asked_by: None, .. })) => return Error::input(format!("cannot set {message}")),
            Some((_, Edit { asked_by: Some(asked_by), .. })) => asked_by,
            None => key,
        };
        self.origin.error(self.origin.lines.nearest(written), message)
    }

    /// A [`Flaw`] as an error that says where it was written.
    pub fn locate(&self, (key, cause): Flaw) -> Error {
        self.error(&key, cause)
    }
}

impl Origin {
    fn error(&self, line: Option<u64>, message: impl Display) -> Error {
        // Text that was copied from a web page has these, and they look like spaces.
        let is_pasted =
            (1..).zip(self.text.lines()).any(|(at, text)| Some(at) == line && text.contains('\u{a0}'));
        let message =
            format!("{message}{}", if is_pasted { " (the line has a no-break space, U+00A0)" } else { "" });
        let Some(line) = line.filter(|&line| line > 0) else { return Error::in_file(&self.path, message) };
        Error::at_line(&self.path, &self.text, line as usize, message)
    }
}
