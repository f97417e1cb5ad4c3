//! Folders of shaders and manifests, embedded or on disk.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// For each shader, script and manifest.
const MAX_FILE_MIB: u64 = 1;

/// A folder of text files.
#[derive(Clone, Debug)]
pub enum Folder {
    /// In the binary. The text is the path in the source tree, for messages.
    Embedded(&'static include_dir::Dir<'static>, PathBuf),
    /// On disk, where it can be edited.
    Disk(PathBuf),
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|cause| Error::in_file(folder, cause))?;
    // Editors keep their lock and swap files under hidden names.
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// A plug-in may come from a stranger, and error messages quote its files.
fn read_inside(folder: &Path, name: &str) -> std::io::Result<String> {
    let file = folder.join(name).canonicalize()?;
    match file.starts_with(folder.canonicalize()?) {
        true => crate::files::read_text(&file, MAX_FILE_MIB),
        false => Err(std::io::Error::other("it is a link to a file outside the plug-in's folder")),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Folder {
    /// Its path, as messages give it.
    pub fn path(&self) -> &Path {
        let (Self::Embedded(_, path) | Self::Disk(path)) = self;
        path
    }

    /// The last part of its path.
    pub fn name(&self) -> String {
        match self.path().file_name() {
            Some(_) => name_of(self.path()),
            None => name_of(&self.path().canonicalize().unwrap_or_default()),
        }
    }

    /// Whether both are one folder on disk, under whatever paths.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Disk(own), Self::Disk(other)) if crate::files::is_same(own, other))
    }

    /// Itself if it holds a file called `marker`, or else the folders in it that do.
    pub(super) fn folders_with(&self, marker: &str) -> Result<Vec<Self>> {
        Ok(match self {
            Self::Embedded(dir, path) => (dir.dirs().filter(|dir| dir.contains(dir.path().join(marker))))
                .map(|dir| Self::Embedded(dir, path.join(name_of(dir.path()))))
                .collect(),
            Self::Disk(path) if path.join(marker).exists() => vec![self.clone()],
            Self::Disk(path) => {
                list(path)?.into_iter().filter(|path| path.join(marker).exists()).map(Self::Disk).collect()
            }
        })
    }

    /// The names of the files in it that end in `suffix`.
    pub(super) fn names_ending(&self, suffix: &str) -> Result<Vec<String>> {
        let names: Vec<String> = match self {
            Self::Embedded(dir, _) => dir.files().map(|file| name_of(file.path())).collect(),
            Self::Disk(path) => list(path)?.iter().map(|path| name_of(path)).collect(),
        };
        Ok(names.into_iter().filter(|name| name.ends_with(suffix)).collect())
    }

    /// Whether it holds a file of that name.
    pub(super) fn has(&self, name: &str) -> Result<bool> {
        Ok(self.names_ending(name)?.iter().any(|found| found == name))
    }

    /// The text of a file in it.
    pub(super) fn read(&self, name: &str) -> Result<String> {
        let text = match self {
            Self::Embedded(dir, _) => {
                (dir.get_file(dir.path().join(name)).and_then(|file| file.contents_utf8()))
                    .map(Into::into)
                    .ok_or(std::io::ErrorKind::NotFound.into())
            }
            Self::Disk(path) => read_inside(path, name),
        };
        let text = text.map_err(|cause| Error::in_file(&self.path().join(name), cause))?;
        Ok(text.trim_start_matches('\u{feff}').into())
    }
}
