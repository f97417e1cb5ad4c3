//! The folder that holds one run's files.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::table::Table;
use crate::{Error, Result};

pub(super) const FRAMES: &str = "frames.csv";
pub(super) const EVENTS: &str = "events.csv";
pub(super) const FORECASTS: &str = "forecasts.csv";
pub(super) const SUMMARY: &str = "summary.json";
pub(super) const REPORT: &str = "report.html";
const FILES: [&str; 5] = [FRAMES, EVENTS, FORECASTS, SUMMARY, REPORT];

/// A place for a run's files. Other files in it are left alone.
pub struct RunFolder {
    path: PathBuf,
    replace: bool,
}

impl RunFolder {
    /// Refuses a folder that holds one of a run's files, unless they are to be replaced. Nothing is
    /// written or removed until the run starts.
    pub fn new(path: &Path, replace: bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Error::in_file(path, "it is a file, and a run needs a folder"));
        }
        match FILES.iter().map(|name| path.join(name)).find(|file| file.symlink_metadata().is_ok()) {
            Some(file) if !replace => {
                Err(Error::in_file(&file, "it exists; name another folder, or replace it with --force"))
            }
            _ => Ok(Self { path: path.into(), replace }),
        }
    }

    /// Where the report is written.
    pub fn report(&self) -> PathBuf {
        self.path.join(REPORT)
    }

    /// Makes the folder. An earlier run goes whole, or a killed run would lie beside another's summary.
    pub(super) fn prepare(&self) -> Result<()> {
        std::fs::create_dir_all(&self.path).map_err(|cause| Error::in_file(&self.path, cause))?;
        let mut earlier = FILES.iter().filter(|_| self.replace).map(|name| self.path.join(name));
        earlier.try_for_each(|file| match std::fs::remove_file(&file) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::in_file(&file, cause)),
            _ => Ok(()),
        })
    }

    /// Fails on an existing file, so that of two runs that start together only one gets the folder.
    fn create(&self, name: &str) -> Result<(PathBuf, File)> {
        let path = self.path.join(name);
        let file = File::create_new(&path).map_err(|cause| Error::in_file(&path, cause))?;
        Ok((path, file))
    }

    pub(super) fn table<T: Serialize>(&self, name: &str, example: &T) -> Result<Table<T>> {
        let (path, file) = self.create(name)?;
        Table::new(path, file, example)
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result<()> {
        let (path, mut file) = self.create(name)?;
        file.write_all(text.as_bytes()).map_err(|cause| Error::in_file(&path, cause))
    }
}
