//! What the shared options mean for every command.

use std::path::Path;

use super::arguments::Shared;
use super::console;
use crate::Result;
use crate::gpu::GpuOptions;
use crate::plugin::Locations;
use crate::scene::Document;
use crate::session::Options;

pub struct Context {
    assignments: Vec<String>,
    /// The device and the render types.
    pub options: Options,
}

impl Context {
    pub fn new(shared: Shared, mut locations: Locations) -> Self {
        locations.source = shared.source.or(locations.source).or_else(Locations::checkout);
        locations.plugin_folders.extend(shared.plugins);
        let gpu = GpuOptions { adapter: shared.adapter, ..GpuOptions::default() };
        Self { assignments: shared.set, options: Options { gpu, locations, ..Options::default() } }
    }

    /// A scene file, a volume or a built-in scene, after every `--set`.
    pub fn open(&self, path: &Path) -> Result<Document> {
        self.edit(Document::open(path)?)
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
