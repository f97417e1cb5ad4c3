//! The folder that holds one run's files.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output::{UNLESS_FORCED, check_unused, make_folder, remove_earlier, unwritable};
use super::pictures;
use super::report::figure::figures_in;
use super::table::Table;
use crate::Result;

pub(super) const FRAMES: &str = "frames.csv";
pub(super) const EVENTS: &str = "events.csv";
pub(super) const FORECASTS: &str = "forecasts.csv";
pub(super) const TIMINGS: &str = "timings.csv";
pub(super) const REPEATS: &str = "repeats.csv";
pub(super) const SCENE: &str = "scene.json";
pub(super) const SUMMARY: &str = "summary.json";
pub(super) const REPORT: &str = "report.html";
const FILES: [&str; 8] = [FRAMES, EVENTS, FORECASTS, TIMINGS, REPEATS, SCENE, SUMMARY, REPORT];

/// A place for a run's files. Other files in it are left alone.
pub struct RunFolder {
    path: PathBuf,
    replace: bool,
}

impl RunFolder {
    /// Refuses a folder that holds one of a run's files, unless they are to be replaced. Nothing is
    /// written or removed until the run starts.
    pub fn new(path: &Path, replace: bool) -> Result<Self> {
        let folder = Self { path: path.into(), replace };
        check_unused(path, folder.files().filter(|_| !replace), UNLESS_FORCED)?;
        Ok(folder)
    }

    /// Every file that an earlier run may have left.
    fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let named = FILES.map(|name| self.path.join(name)).into_iter();
        named.chain(pictures::all_in(&self.path)).chain(figures_in(&self.path))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the report is written.
    pub fn report(&self) -> PathBuf {
        self.path.join(REPORT)
    }

    /// Makes the folder. An earlier run goes whole, or a killed run would lie beside another's summary.
    pub(super) fn prepare(&self) -> Result<()> {
        make_folder(&self.path)?;
        remove_earlier(self.files().filter(|_| self.replace))
    }

    /// Fails on an existing file, so that of two runs that start together only one gets the folder.
    fn create(&self, name: &str) -> Result<(PathBuf, File)> {
        let path = self.path.join(name);
        path.parent().map_or(Ok(()), make_folder)?;
        let file = File::create_new(&path).map_err(|cause| unwritable(&path, cause))?;
        Ok((path, file))
    }

    pub(super) fn table<T: Serialize>(&self, name: &str, example: &T) -> Result<Table<T>> {
        let (path, file) = self.create(name)?;
        Table::new(path, file, example)
    }

    /// Writes a whole file or none.
    pub(super) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let (path, mut file) = self.create(name)?;
        file.write_all(content.as_ref()).map_err(|cause| {
            _ = std::fs::remove_file(&path);
            unwritable(&path, cause)
        })
    }
}
