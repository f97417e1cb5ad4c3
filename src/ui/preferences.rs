//! What the window remembers from one run to the next.

use std::path::{Path, PathBuf};

use eframe::egui::ThemePreference;
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use crate::files::write_atomically;
use crate::{Error, Result};

const VERSION: u32 = 1;
const FILE: &str = "window.json";
const MAX_RECENT: usize = 8;

/// The user's folder for preferences and unsaved work: `VOXBENCH_HOME`, or else the platform's.
pub fn user_folder() -> Option<PathBuf> {
    let usual = || Some(directories::ProjectDirs::from("", "", "voxbench")?.data_local_dir().into());
    std::env::var_os("VOXBENCH_HOME").map(PathBuf::from).or_else(usual)
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Preferences {
    version: u32,
    pub theme: ThemePreference,
    /// On top of the display's own scale.
    pub zoom: f32,
    pub layout: Option<Layout>,
    /// Newest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { version: VERSION, theme: ThemePreference::Dark, zoom: 1.0, layout: None, recent: Vec::new() }
    }
}

impl Preferences {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let failed = |cause: String| Error::in_file(&path, format!("{cause}; the standard layout is used"));
        let text = std::fs::read(&path).map_err(|cause| failed(cause.to_string()))?;
        match serde_json::from_slice::<Self>(&text).map_err(|cause| failed(cause.to_string()))? {
            read @ Self { version: VERSION, zoom: 0.2..=5.0, .. } => Ok(read),
            _ => Err(failed(format!("it is no file of version {VERSION}"))),
        }
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::in_file(folder, cause))?;
        write_atomically(&folder.join(FILE), serde_json::json!(self).to_string().as_bytes())
    }

    /// Puts a file first among the recent ones, if it is one.
    pub fn note_opened(&mut self, path: &Path) {
        let Some(path) = path.canonicalize().ok().filter(|path| path.to_str().is_some()) else { return };
        self.recent.retain(|earlier| *earlier != path);
        self.recent.insert(0, path);
        self.recent.truncate(MAX_RECENT);
    }
}
