//! Writing files so that a reader, or a process that is killed, finds all of one or what was there before.

use std::io::{ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::files::{draft_beside, folder_of};
use crate::{Error, Result};

/// A hidden file beside `path`, named `.NAME.RANDOM`, which goes unless it is published.
pub fn draft(path: &Path) -> Result<NamedTempFile> {
    let folder = folder_of(path);
    let draft = std::fs::create_dir_all(folder).and_then(|()| draft_beside(path));
    draft.map_err(|cause| Error::in_file(folder, cause))
}

/// Puts a draft in the place of `path`.
pub fn publish(draft: NamedTempFile, path: &Path) -> Result<()> {
    draft.persist(path).map(drop).map_err(|cause| Error::in_file(path, cause.error))
}

fn drafted(path: &Path, text: &str) -> Result<NamedTempFile> {
    let mut file = draft(path)?;
    let written = file.write_all(text.as_bytes()).and_then(|()| file.as_file().sync_all());
    written.map(|()| file).map_err(|cause| Error::in_file(path, cause))
}

/// Writes or replaces a file, and makes its folder.
pub fn write_whole(path: &Path, text: &str) -> Result<()> {
    publish(drafted(path, text)?, path)
}

/// Writes a file unless it exists. Of processes that try together, one succeeds.
pub fn write_once(path: &Path, text: &str) -> Result<()> {
    match drafted(path, text)?.persist_noclobber(path) {
        Err(cause) if cause.error.kind() != ErrorKind::AlreadyExists => {
            Err(Error::in_file(path, cause.error))
        }
        _ => Ok(()),
    }
}
