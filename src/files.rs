//! Reading a file within a limit, and writing one so that nobody ever finds half of it.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// The folder in which a file lies, as a path that can be opened.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Whether both paths lead to one file or folder that exists.
pub fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// A file's text. The limit holds for a pipe too, which states no length.
pub fn read_text(path: &Path, most_mib: u64) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take((most_mib << 20) + 1).read_to_end(&mut bytes)? as u64 > most_mib << 20 {
        return Err(std::io::Error::other(format!("the file is larger than the limit of {most_mib} MiB")));
    }
    String::from_utf8(bytes).map_err(|_| std::io::Error::other("the file is not UTF-8 text; save it as that"))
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
        let draft = filled_draft(&target, content)?;
        earlier.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
        std::io::Result::Ok(draft.persist(&target).map(drop)?)
    };
    write().map_err(|cause| Error::in_file(path, cause))
}

/// Writes a file in one step, unless it exists. Of processes that try together, one succeeds.
pub fn write_once(path: &Path, content: &[u8]) -> Result<()> {
    match filled_draft(path, content).and_then(|draft| Ok(draft.persist_noclobber(path)?)) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => Err(Error::in_file(path, cause)),
        _ => Ok(()),
    }
}

fn filled_draft(path: &Path, content: &[u8]) -> std::io::Result<NamedTempFile> {
    let mut draft = draft_beside(path)?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
