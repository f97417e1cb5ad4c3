//! A viewport's parameters and transfer functions, with what it leaves to the data.

use super::resolved::{Resolved, ResolvedLayer};
use crate::scene::{Camera, Params, Transfer, Viewport};
use crate::strategy::{Layer, Profile, Source, Staged, View};
use crate::volume::{Grid, Landmarks};

#[derive(Clone)]
pub(super) struct Settings {
    pub params: Params,
    /// The first layer's, if there is one.
    pub transfer: Transfer,
    pub layers: Vec<Layer>,
    pub staged: Staged,
}

/// What a type kept follows from the scene, so it need not be compared.
impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        (&self.params, &self.transfer, &self.layers, self.staged.space)
            == (&other.params, &other.transfer, &other.layers, other.staged.space)
    }
}

impl Settings {
    /// `survey` tells of a volume.
    pub fn new(viewport: &Viewport, resolved: &Resolved, survey: impl Fn(&str) -> (Grid, Landmarks)) -> Self {
        let (look, staged) = (resolved.plugin.manifest.look, resolved.staged.clone());
        let complete = |ResolvedLayer { spec, params, preset }: &ResolvedLayer| {
            let (grid, landmarks) = survey(&spec.volume);
            Layer {
                volume: spec.volume.clone(),
                transfer: spec.transfer.complete(preset.as_deref(), look, &grid, landmarks),
                isosurface: spec.isosurface,
                params: params.clone().completed(|| landmarks.surface),
            }
        };
        let layers: Vec<_> = resolved.layers.iter().map(complete).collect();
        let without_data = || viewport.transfer.complete(None, look, &staged.space, Landmarks::of(&[]));
        let surface = || layers.first().map_or(0.0, |layer| survey(&layer.volume).1.surface);
        Self {
            params: resolved.params.clone().completed(surface),
            transfer: layers.first().map_or_else(without_data, |layer| layer.transfer.clone()),
            layers,
            staged,
        }
    }

    pub fn view<'a>(
        &'a self,
        name: &'a str,
        viewport: &'a Viewport,
        camera: &'a Camera,
        sources: &'a [&'a Source],
        profile: &'a Profile,
    ) -> View<'a> {
        let Self { params, transfer, layers, staged } = self;
        let (clip, size) = (&viewport.clip, viewport.size.into());
        View { name, sources, layers, staged, params, transfer, camera, clip, size, profile }
    }
}
