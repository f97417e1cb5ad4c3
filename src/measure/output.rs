//! The folders that commands write into: nothing in them is replaced unasked.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The advice for a file that `--force` would replace.
pub const UNLESS_FORCED: &str = "name another folder, or replace it with --force";

/// Refuses a `folder` that is a file, or one of whose `files` exists.
pub fn check_unused(folder: &Path, files: impl IntoIterator<Item = PathBuf>, advice: &str) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::in_file(folder, "it is a file, and the output needs a folder"));
    }
    match files.into_iter().find(|file| file.symlink_metadata().is_ok()) {
        Some(file) => Err(Error::in_file(&file, format!("it exists; {advice}"))),
        None => Ok(()),
    }
}

/// Removes those of the files that exist.
pub fn remove_earlier(files: impl IntoIterator<Item = PathBuf>) -> Result<()> {
    files.into_iter().try_for_each(|file| match std::fs::remove_file(&file) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => {
            Err(Error::in_file(&file, format!("cannot replace it: {cause}")))
        }
        _ => Ok(()),
    })
}

/// Makes a folder and those above it.
pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path)
        .map_err(|cause| Error::in_file(path, format!("cannot make the folder: {cause}")))
}

/// The error of a file that could not be written.
pub fn unwritable(path: &Path, cause: std::io::Error) -> Error {
    Error::in_file(path, format!("cannot write: {cause}"))
}
