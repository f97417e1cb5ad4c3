//! Writing a file so that nobody ever finds half of it.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// The folder in which a file lies, as a path that can be opened.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// A hidden file named `.NAME.RANDOM`. Unlike a plain temporary file, it gets the usual permissions.
pub fn draft_beside(path: &Path) -> std::io::Result<NamedTempFile> {
    let prefix = format!(".{}.", path.file_name().unwrap_or_default().display());
    tempfile::Builder::new().prefix(&prefix).make_in(folder_of(path), |draft| File::create_new(draft))
}

/// Replaces a file's content in one step, or leaves it as it was. Links and permissions stay.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let earlier = target.metadata().ok().map(|metadata| metadata.permissions());
    if earlier.as_ref().is_some_and(|permissions| permissions.readonly()) {
        return Err(Error::in_file(path, "the file is read-only"));
    }
    let write = || {
        let mut draft = draft_beside(&target)?;
        draft.write_all(content)?;
        earlier.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
        draft.as_file().sync_all()?;
        std::io::Result::Ok(draft.persist(&target).map(drop)?)
    };
    write().map_err(|cause| Error::in_file(path, cause))
}
