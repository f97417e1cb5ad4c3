//! Makes scenes that are set against each other read their volumes alike. A volume that is read piece by
//! piece gets another automatic transfer function, which would pass for a difference between render types.

use std::collections::HashSet;
use std::path::Path;

use serde_json::json;

use crate::Result;
use crate::plugin::{Locations, Registry};
use crate::scene::{Document, Scene, VolumeSpec};
use crate::session::Setup;

/// The volumes that some scenes hold in host memory.
#[derive(Default)]
pub struct WholeVolumes(HashSet<String>);

/// The same for the same voxels, wherever the scene lies.
fn identity(spec: &VolumeSpec, folder: &Path) -> String {
    let path = spec.path.as_ref().and_then(|path| folder.join(path).canonicalize().ok());
    let (time, reduction, pin, whole) = Default::default();
    format!("{:?}", VolumeSpec { path, time, reduction, pin, whole, ..spec.clone() })
}

impl WholeVolumes {
    /// Adds those of a scene.
    pub fn add(&mut self, setup: &Setup) {
        let whole = setup.open_volumes().filter(|(name, ..)| !setup.is_piecewise(name));
        self.0.extend(whole.map(|(_, _, spec)| identity(spec, setup.document.folder())));
    }

    /// The same for a scene that is yet to be checked.
    pub fn add_document(&mut self, document: &Document, locations: &Locations) -> Result<()> {
        let registry = Registry::load(&locations.clone().for_scene(document))?;
        Setup::new(document, &registry).map(|setup| self.add(&setup))
    }

    /// Has a scene hold them too.
    pub fn apply(&self, document: &mut Document) -> Result<()> {
        for (name, spec) in Scene::read(document)?.volumes {
            if self.0.contains(&identity(&spec, document.folder())) {
                document.set(&format!("volumes.{name}.whole"), json!(true), None)?;
            }
        }
        Ok(())
    }
}
