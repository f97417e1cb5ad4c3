//! What the shared options mean for every command.

use std::path::Path;

use super::arguments::Shared;
use super::console;
use crate::gpu::GpuOptions;
use crate::measure::{Experiment, StoredRun};
use crate::plugin::Locations;
use crate::scene::{Document, built_in_scenes};
use crate::session::Options;
use crate::{Error, Result, suggest};

pub struct Context {
    assignments: Vec<String>,
    /// The device and the render types.
    pub options: Options,
}

impl Context {
    pub fn new(shared: Shared, mut locations: Locations) -> Self {
        locations.source = shared.source.or(locations.source).or_else(Locations::checkout);
        locations.plugin_folders.extend(shared.plugins);
        let gpu = GpuOptions {
            adapter: shared.adapter,
            count: shared.gpus.unwrap_or(1).into(),
            ..GpuOptions::default()
        };
        if let Some(submissions) = shared.lose_device_after {
            gpu.losses.after(submissions);
        }
        Self { assignments: shared.set, options: Options { gpu, locations, ..Options::default() } }
    }

    /// A scene file, a volume or a built-in scene, after every `--set`.
    pub fn open(&self, path: &Path) -> Result<Document> {
        self.edit(Self::find(path)?)
    }

    /// The same before any `--set`.
    pub fn find(path: &Path) -> Result<Document> {
        if StoredRun::is_at(path) {
            let advice = "name a scene or a volume, or give the run to `reproduce`, `gate` or `what-if`";
            return Err(Error::in_file(path, format!("it is the folder of a run; {advice}")));
        }
        let document = Document::open(path)?;
        if document.is_bare_volume() && path.extension().is_none() && !path.exists() {
            let advice = suggest(&path.to_string_lossy(), built_in_scenes().map(|(name, _)| name));
            return Err(Error::in_file(path, format!("it is neither a file nor a built-in scene; {advice}")));
        }
        if Experiment::is_one(&document) {
            return Err(Error::in_file(path, "it is an experiment; give it to `sweep`, or name its scene"));
        }
        Ok(document)
    }

    /// A document after every `--set`.
    pub fn edit(&self, mut document: Document) -> Result<Document> {
        self.assignments.iter().try_for_each(|assignment| document.assign(assignment))?;
        Ok(document)
    }

    /// The options of a session that shows its progress in the terminal.
    pub fn terminal_options(&self) -> Options {
        Options { on_progress: Some(console::reading_progress()), ..self.options.clone() }
    }
}
