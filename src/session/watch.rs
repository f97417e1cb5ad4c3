//! Notices saved files. It watches their folders, since many editors save by renaming a new file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use notify_debouncer_full::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{
    DebounceEventResult, DebouncedEvent, Debouncer, RecommendedCache, new_debouncer,
};

use crate::{Error, Result};

/// Long enough for the steps of one save to count as one change.
const QUIET: Duration = Duration::from_millis(20);

/// Reports changes until it is dropped.
pub(super) struct Watch {
    _debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
}

impl Watch {
    /// Watches the shaders, manifests, scripts and folders anywhere below some folders.
    pub fn plugins(folders: &[PathBuf], on_change: impl Fn() + Send + 'static) -> Result<Self> {
        let matters =
            |path: &Path| path.extension().is_none_or(|end| end == "wgsl" || end == "yaml" || end == "rhai");
        Self::new(folders.iter().map(PathBuf::as_path), RecursiveMode::Recursive, matters, on_change)
    }

    /// Watches one file and, if it is a link, the file behind it.
    pub fn file(path: &Path, on_change: impl Fn() + Send + 'static) -> Result<Self> {
        let files: Vec<_> = [std::path::absolute(path), path.canonicalize()].into_iter().flatten().collect();
        let names: Vec<_> = files.iter().filter_map(|file| Some(file.file_name()?.to_owned())).collect();
        let matters = move |path: &Path| names.iter().any(|name| path.ends_with(name));
        let folders = files.iter().filter_map(|file| file.parent());
        Self::new(folders, RecursiveMode::NonRecursive, matters, on_change)
    }

    fn new<'a>(
        folders: impl Iterator<Item = &'a Path>,
        mode: RecursiveMode,
        matters: impl Fn(&Path) -> bool + Send + 'static,
        on_change: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        // Reading a file again is itself an access, and must not ask for another reading.
        let is_change = move |event: &DebouncedEvent| {
            event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(|path| matters(path))
        };
        let handler = move |events: DebounceEventResult| {
            if events.is_ok_and(|events| events.iter().any(&is_change)) {
                on_change();
            }
        };
        let failed = |cause| Error::input(format!("saved files will not be noticed: {cause}"));
        let mut debouncer = new_debouncer(QUIET, Some(QUIET / 2), handler).map_err(failed)?;
        for folder in folders {
            debouncer.watch(folder, mode).map_err(failed)?;
        }
        Ok(Self { _debouncer: debouncer })
    }
}
