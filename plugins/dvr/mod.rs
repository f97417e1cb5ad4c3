//! Direct volume rendering.

use voxbench::plugin::{
    Candidate, FrameRecord, Grids, Layer, LightVolume, RenderType, Request, Skipping, Stage, Strategy,
    mixtures,
};
use voxbench::scene::{Flaw, require};

/// The `dvr` render type.
pub struct Type;

fn unlit(request: &Request) -> Vec<Strategy> {
    match request.view.layers {
        [] | [Layer { isosurface: None, .. }] => {
            Grids { skipping: Skipping::Outside(request.ramps().visible), gradients: true }.provide(request)
        }
        _ => mixtures(request),
    }
}

impl RenderType for Type {
    fn stage(&self, stage: &mut Stage) -> Result<(), Flaw> {
        let is_mixed = stage.layers.len() > 1 || stage.layers.iter().any(|layer| layer.isosurface.is_some());
        for name in ["preintegrate", "tolerance", "tricubic"] {
            let is_on = stage.params.is_on(name) || stage.params.number(name) > Some(0.0);
            require(!(is_mixed && is_on), format!("params.{name}"), "it needs one volume, not `layers`")?;
        }
        LightVolume::check(stage)
    }

    fn provide(&self, request: &Request) -> Vec<Strategy> {
        let Some(light) = LightVolume::new(request) else { return unlit(request) };
        unlit(&light.beside(request))
            .into_iter()
            .map(|offer| light.bind_over_voxels(offer, request))
            .collect()
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        Grids::select(ready, frame)
    }
}
