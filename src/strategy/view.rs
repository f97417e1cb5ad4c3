//! What a viewport shows, as providers, selections and drivers see it.

use std::any::Any;
use std::sync::Arc;

use glam::UVec2;

use super::{Encoding, Profile, Source};
use crate::scene::{Camera, Clip, Params, Surface, Transfer};
use crate::volume::Grid;

/// What a viewport shows.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// The viewport's name.
    pub name: &'a str,
    /// Its volumes, each once: those of the layers, then those that the type asked for.
    pub sources: &'a [&'a Source],
    /// What it draws of them. A viewport that states `volume` has one layer.
    pub layers: &'a [Layer],
    /// What its type settled before any voxel was read.
    pub staged: &'a Staged,
    /// Its parameters.
    pub params: &'a Params,
    /// The transfer function of its first layer.
    pub transfer: &'a Transfer,
    /// Its camera.
    pub camera: &'a Camera,
    /// What it cuts away.
    pub clip: &'a Clip,
    /// Its width and height in pixels.
    pub size: UVec2,
    /// The device.
    pub profile: &'a Profile,
}

/// One layer, with its defaults filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// The volume's name, for [`View::source`].
    pub volume: String,
    /// Its transfer function.
    pub transfer: Transfer,
    /// The surface that is drawn in place of the volume, if any.
    pub isosurface: Option<Surface>,
    /// Its values of the manifest's `layer_params`.
    pub params: Params,
}

/// What a type settled before any voxel was read.
#[derive(Clone)]
pub struct Staged {
    /// The box that rays are cut to. Steps are counted in its smallest spacing.
    pub space: Grid,
    /// The unit of its x and y, if the type has a world of its own.
    pub unit: Option<&'static str>,
    /// Whatever the type kept for itself.
    pub kept: Arc<dyn Any + Send + Sync>,
}

impl Staged {
    /// A space, with nothing kept.
    pub fn new(space: Grid) -> Self {
        Self { space, unit: None, kept: Arc::new(()) }
    }
}

impl<'a> View<'a> {
    /// One of its volumes, by its name in the scene or the name that the type opened it under.
    pub fn source(&self, volume: &str) -> Option<&'a Source> {
        self.sources.iter().copied().find(|source| source.volume_name == volume)
    }

    /// What the type kept while staging, if it is a `T`.
    pub fn kept<T: Any>(&self) -> Option<&'a T> {
        self.staged.kept.downcast_ref()
    }

    /// The view as if one layer were its only one.
    pub fn of_layer(&self, index: usize) -> Self {
        let layer = &self.layers[index];
        let at = self.sources.iter().position(|source| source.volume_name == layer.volume);
        let at = at.expect("the host opens every layer's volume");
        let (sources, layers) = (&self.sources[at..=at], &self.layers[index..=index]);
        Self { sources, layers, transfer: &layer.transfer, ..*self }
    }

    /// How its first volume is held in textures; as plain floats if it has none.
    pub fn encoding(&self) -> Encoding {
        let abilities = &self.profile.abilities;
        let of_source = |source: &&Source| Encoding::new(source.header(), abilities);
        self.sources.first().map_or_else(|| Encoding::floats(abilities), of_source)
    }
}
