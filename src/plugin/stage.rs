//! What a type may settle before any voxel is read: its layers, further volumes and its space.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::scene::{Camera, Flaw, LayerSpec, Params, Scene, Viewport, VolumeSpec, read_value};
use crate::volume::{Grid, Reader, Statistics};

/// The volumes that a [`Stage`] can reach.
pub(crate) trait Volumes {
    fn find(&self, name: &str) -> Option<(&VolumeSpec, &Arc<dyn Reader>)>;
    fn open(&mut self, name: &str, spec: VolumeSpec) -> crate::Result<Arc<dyn Reader>>;
}

/// What a type requires of a volume's values. It is tested once they have been read.
#[derive(Clone)]
pub struct Expectation {
    /// The volume's name.
    pub volume: String,
    /// The key below the viewport that a failure is reported at.
    pub key: String,
    /// Says what is wrong with the physical values.
    pub test: fn(&Statistics) -> Result<(), String>,
}

/// A viewport as its scene states it, for its type to check and complete.
pub struct Stage<'a> {
    /// The scene.
    pub scene: &'a Scene,
    /// The viewport, as stated.
    pub viewport: &'a Viewport,
    /// Where the scene's relative paths start.
    pub folder: &'a Path,
    /// The viewport's parameters. One that is left to the data is still null.
    pub params: &'a Params,
    /// The layers to draw, at first as stated. Each may name a volume of the scene or one from [`Self::open`].
    pub layers: Vec<LayerSpec>,
    /// Volumes that are read too, though they are no layer.
    pub needs: Vec<String>,
    /// The viewport is not drawn while one of these fails.
    pub expects: Vec<Expectation>,
    /// The box that rays are cut to; by default the smallest that holds the layers.
    pub space: Option<Grid>,
    /// What the scale bar calls a length of 1 along x or y, if that box is not in the volumes' units.
    pub unit: Option<&'static str>,
    /// The camera of a viewport that states nothing of its own.
    pub camera: Option<Camera>,
    pub(crate) kept: Arc<dyn Any + Send + Sync>,
    pub(crate) volumes: &'a mut dyn Volumes,
}

impl Stage<'_> {
    /// A parameter of the kind `data`, as a `T`.
    pub fn read<T: DeserializeOwned>(&self, param: &str) -> Result<T, Flaw> {
        read_value(&format!("params.{param}"), self.params.get(param))
    }

    /// How an open volume is described, and its reader.
    pub fn volume(&self, name: &str) -> Option<(&VolumeSpec, &Arc<dyn Reader>)> {
        self.volumes.find(name)
    }

    /// Opens a volume that the scene does not list, such as another variable of a file. Its voxels are read
    /// once a layer or [`Self::needs`] names it. Viewports that use the same name share it.
    pub fn open(&mut self, name: &str, spec: VolumeSpec) -> crate::Result<Arc<dyn Reader>> {
        self.volumes.open(name, spec)
    }

    /// Keeps a value for [`View::kept`](super::View::kept).
    pub fn keep(&mut self, value: impl Any + Send + Sync) {
        self.kept = Arc::new(value);
    }
}
