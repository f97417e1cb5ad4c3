//! The sheets that name a file to write: a scene, or a picture.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, DragValue, Ui};

use super::browser::{PathField, Wanted};
use super::colors::ALARM;
use crate::PictureFormat;
use crate::files::folder_of;
use crate::scene::{Document, MAX_IMAGE_EDGE};
use crate::session::{Screenshot, Snapshot};

pub const WIDTH: f32 = 520.0;

/// A name beside what was opened.
pub fn suggestion(document: &Document, ending: &str) -> PathBuf {
    let path = std::path::absolute(document.path()).unwrap_or_default();
    let stem = path.file_prefix().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!("{stem}{ending}"))
}

/// Returns the absolute path once the user has confirmed it. An existing file takes a click on **Replace**.
pub fn ask_for_target(
    ui: &mut Ui,
    field: &mut PathField,
    verb: &str,
    flaw: impl Fn(&Path) -> Option<&'static str>,
) -> Option<PathBuf> {
    let entered = field.show(ui, "File", "", &[Wanted::NewFile]).is_some();
    let path = field.path().and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
    let flaw = match () {
        () if path.is_dir() => Some("This is a folder."),
        () if !folder_of(&path).is_dir() => Some("There is no such folder."),
        () => flaw(&path),
    };
    let exists = path.exists();
    let row = ui.horizontal(|ui| {
        let clicked =
            ui.add_enabled(flaw.is_none(), Button::new(if exists { "Replace" } else { verb })).clicked();
        if let Some(warning) = flaw.or(exists.then_some("A file of this name exists.")) {
            ui.colored_label(ALARM, warning);
        }
        clicked
    });
    (row.inner || entered && flaw.is_none() && !exists).then_some(path)
}

pub fn ask_for_scene_file(ui: &mut Ui, field: &mut PathField, verb: &str) -> Option<PathBuf> {
    ask_for_target(ui, field, verb, |path| {
        (!Document::is_scene_file(path)).then_some("The name must end in .yaml.")
    })
}

pub struct SaveAs(PathField);

impl SaveAs {
    pub fn new(document: &Document) -> Self {
        Self(PathField::focused(&suggestion(document, ".yaml")))
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        ui.set_width(WIDTH);
        ui.label("A scene names its volumes by path; they are not copied.");
        ask_for_scene_file(ui, &mut self.0, "Save")
    }
}

pub struct Shoot {
    path: PathField,
    shot: Screenshot,
    pane: [u32; 2],
}

impl Shoot {
    pub fn new(snapshot: &Snapshot, viewport: &str) -> Self {
        let name: String = viewport.chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let (path, pane) = (
            suggestion(&snapshot.document, &format!("-{name}.png")),
            snapshot.status.scene.viewports[viewport].size,
        );
        let shot =
            Screenshot { viewport: viewport.into(), size: pane, transparent: false, path: PathBuf::new() };
        Self { path: PathField::focused(&path), shot, pane }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Screenshot> {
        ui.set_width(WIDTH);
        ui.label(format!(
            "The viewport {}, fully loaded and at final quality, without overlays.",
            self.shot.viewport
        ));
        ui.horizontal(|ui| {
            for (name, edge) in ["Width", "Height"].into_iter().zip(&mut self.shot.size) {
                let label = ui.label(name);
                ui.add(DragValue::new(edge).range(1..=MAX_IMAGE_EDGE).suffix(" px")).labelled_by(label.id);
            }
            for factor in [1, 2, 4] {
                let size = self.pane.map(|edge| edge * factor);
                if size.iter().all(|&edge| edge <= MAX_IMAGE_EDGE) {
                    ui.selectable_value(&mut self.shot.size, size, format!("{factor} × the pane"));
                }
            }
        });
        ui.checkbox(&mut self.shot.transparent, "Transparent background");
        let flaw = |path: &Path| PictureFormat::of(path).err().map(|_| "The name must end in .png or .npy.");
        Some(Screenshot { path: ask_for_target(ui, &mut self.path, "Save", flaw)?, ..self.shot.clone() })
    }
}
