//! Keeps a copy of unsaved work, and finds the copies of windows that ended without asking.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::keeper::Keeper;
use super::remote::Remote;
use crate::files::write_atomically;
use crate::scene::Document;
use crate::session::{Request, Ticket};
use crate::{Error, Result};

const VERSION: u32 = 1;

/// The fields of [`Request::Recover`].
#[derive(Serialize, Deserialize)]
struct Draft {
    version: u32,
    path: PathBuf,
    base: String,
    text: String,
}

/// The place of one window's draft. The system frees its lock when the window ends, however it ends.
struct Slot {
    path: PathBuf,
    _lock: File,
}

impl Slot {
    fn claim(path: PathBuf) -> std::io::Result<Self> {
        let lock = File::create(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if !self.path.exists() {
            _ = std::fs::remove_file(self.path.with_extension("lock"));
        }
    }
}

/// The scene and its file, or nothing to keep.
type Work = Option<(Document, Arc<Document>)>;

fn start_keeper(folder: PathBuf, mut slot: Option<Slot>) -> Keeper<Work> {
    Keeper::start(move |work: Work| {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::in_file(&folder, format!("unsaved work will not outlive a crash: {cause}"))
        };
        let Some((scene, file)) = work else {
            return slot
                .take()
                .map_or(Ok(()), |slot| std::fs::remove_file(&slot.path).map_err(|cause| failed(&cause)));
        };
        let path =
            Some(scene.path()).filter(|path| path.exists()).and_then(|path| std::path::absolute(path).ok());
        let (base, text) = (file.text().into(), scene.draft_text()?);
        let draft = Draft { version: VERSION, path: path.unwrap_or(scene.path().into()), base, text };
        let slot = match &mut slot {
            Some(slot) => slot,
            None => {
                let path = folder.join(format!("{:016x}.json", fastrand::u64(..)));
                slot.insert(
                    std::fs::create_dir_all(&folder)
                        .and_then(|()| Slot::claim(path))
                        .map_err(|cause| failed(&cause))?,
                )
            }
        };
        write_atomically(&slot.path, &serde_json::to_vec(&draft).map_err(|cause| failed(&cause))?)
    })
}

pub struct Recovery {
    folder: PathBuf,
    keeper: Keeper<Work>,
    /// The scene and revision that were last handed to the keeper.
    kept: Option<(PathBuf, u64)>,
    /// Newest last.
    orphans: Vec<(Slot, Draft)>,
    restoring: Option<(Ticket, Slot, PathBuf)>,
}

impl Recovery {
    pub fn start(folder: PathBuf) -> Self {
        let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|end| end == "json"));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        let orphan = |path: PathBuf| {
            let slot = Slot::claim(path).ok()?;
            let draft: Draft = serde_json::from_slice(&std::fs::read(&slot.path).ok()?).ok()?;
            (draft.version == VERSION).then_some((slot, draft))
        };
        let orphans = paths.into_iter().filter_map(orphan).collect();
        Self { keeper: start_keeper(folder.clone(), None), folder, kept: None, orphans, restoring: None }
    }

    /// Brings the copy up to date.
    pub fn follow(&mut self, remote: &Remote) -> Result<()> {
        let snapshot = &remote.snapshot;
        let (editing, path) = (snapshot.editing, snapshot.document.path());
        // A draft that could not be opened stays for the next start.
        if let Some((_, slot, wanted)) = self.restoring.take_if(|(ticket, ..)| *ticket <= snapshot.answered)
            && (editing.unsaved && path == wanted)
        {
            self.discard();
            self.keeper = start_keeper(self.folder.clone(), Some(slot));
        }
        let state = editing.unsaved.then(|| (path.into(), editing.revision));
        if state != self.kept {
            self.keeper.store(editing.unsaved.then(|| (snapshot.document.clone(), snapshot.on_disk.clone())));
            self.kept = state;
        }
        self.keeper.take_failure().map_or(Ok(()), Err)
    }

    /// Deletes this window's copy.
    pub fn discard(&mut self) {
        self.keeper.store(None);
    }

    /// The scene of the draft that is on offer.
    pub fn offered(&self) -> Option<&Path> {
        self.orphans.last().map(|(_, draft)| draft.path.as_path())
    }

    pub fn restore(&mut self, remote: &mut Remote) {
        let Some((slot, Draft { path, base, text, .. })) = self.orphans.pop() else { return };
        self.restoring = Some((remote.send(Request::Recover { path: path.clone(), base, text }), slot, path));
    }

    pub fn discard_offered(&mut self) -> Result<()> {
        let Some((slot, _)) = self.orphans.pop() else { return Ok(()) };
        std::fs::remove_file(&slot.path).map_err(|cause| Error::in_file(&slot.path, cause))
    }

    /// Leaves all drafts for the next start.
    pub fn postpone(&mut self) {
        self.orphans.clear();
    }
}
