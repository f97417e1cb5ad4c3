//! The open volumes of a scene: those that it lists, and those that its render types add.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use indexmap::IndexMap;

use super::host_memory;
use crate::plugin::Volumes;
use crate::scene::VolumeSpec;
use crate::volume::Reader;
use crate::{Error, Result};

/// What becomes of an open volume whose file has changed or gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChangedFiles {
    Reopen,
    Keep,
}

#[derive(Clone)]
pub(super) struct Opened {
    pub spec: VolumeSpec,
    pub reader: Arc<dyn Reader>,
    /// Whether a render type opened it.
    pub added: bool,
    modified: Option<SystemTime>,
}

fn modified(spec: &VolumeSpec, folder: &Path) -> Option<SystemTime> {
    folder.join(spec.path.as_ref()?).metadata().ok()?.modified().ok()
}

/// Without links and `..`, even if its last parts have been deleted.
fn real_path(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)))
}

impl Opened {
    pub fn is_unchanged(&self, folder: &Path) -> bool {
        self.modified == modified(&self.spec, folder)
    }

    /// Takes the `path` that a scene in another folder has for it, if that leads to the same file.
    pub fn follow(&mut self, from: &Path, to: &Path, path: Option<&Path>) -> bool {
        let real = |folder: &Path, path: Option<&Path>| path.map(|path| real_path(&folder.join(path)));
        let is_same = real(from, self.spec.path.as_deref()) == real(to, path) && real(to, path) != Some(None);
        self.spec.path = path.map(Into::into);
        is_same
    }
}

/// Opens volumes, or takes them over from an earlier scene.
pub(super) struct Opener<'a> {
    pub folder: PathBuf,
    pub earlier: Option<&'a IndexMap<String, Opened>>,
    pub opened: IndexMap<String, Opened>,
}

impl Opener<'_> {
    pub fn add(&mut self, name: &str, spec: VolumeSpec, added: bool) -> Result<Arc<dyn Reader>> {
        if let Some(known) = self.opened.get(name) {
            let taken = || Error::input(format!("another volume is named `{name}`; rename it"));
            return (known.spec == spec).then(|| known.reader.clone()).ok_or_else(taken);
        }
        let kept = self.earlier.and_then(|earlier| earlier.get(name)).filter(|old| old.spec.same_data(&spec));
        let (modified, reader) = match kept {
            Some(old) => (old.modified, old.reader.clone()),
            None => (modified(&spec, &self.folder), spec.open(&self.folder)?),
        };
        self.opened.insert(name.into(), Opened { spec, reader: reader.clone(), added, modified });
        Ok(reader)
    }

    /// The open volumes, followed by the most recent of those that types added earlier, so that going back reads nothing.
    pub fn with_spares(mut self) -> IndexMap<String, Opened> {
        let mut bytes = 0;
        for (name, old) in self.earlier.into_iter().flatten() {
            if old.added && !self.opened.contains_key(name) {
                bytes = old.reader.header().frame_bytes().saturating_add(bytes);
                self.opened
                    .extend((bytes <= host_memory::cache_bytes()).then(|| (name.clone(), old.clone())));
            }
        }
        self.opened
    }
}

impl Volumes for Opener<'_> {
    fn find(&self, name: &str) -> Option<(&VolumeSpec, &Arc<dyn Reader>)> {
        self.opened.get(name).map(|opened| (&opened.spec, &opened.reader))
    }

    fn open(&mut self, name: &str, spec: VolumeSpec) -> Result<Arc<dyn Reader>> {
        let (time, reader) = (spec.time, self.add(name, spec, true)?);
        match reader.header().frames {
            frames if time < frames => Ok(reader),
            frames => Err(Error::input(format!("`{name}` has time steps 0 to {}, not {time}", frames - 1))),
        }
    }
}
