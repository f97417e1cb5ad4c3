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

/// Asks for the quickest of the shared loops that give the same picture.
fn with_loop(offer: Strategy, request: &Request) -> Strategy {
    let params = request.view.params;
    let computes_gradients =
        params.is_on("lighting") && offer.bindings.iter().all(|binding| binding.name != "gradients");
    let has_other_method =
        params.is_on("preintegrate") || params.is_on("tricubic") || params.number("tolerance") > Some(0.0);
    let classifies_dearly = !request.view.transfer.gradient_opacity.is_empty();
    match offer.defines.contains_key("MIXED") || has_other_method || classifies_dearly {
        true => offer,
        false => offer.define(if computes_gradients { "SCANS" } else { "UNBRANCHED" }),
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
        let Some(light) = LightVolume::new(request) else {
            return unlit(request).into_iter().map(|offer| with_loop(offer, request)).collect();
        };
        unlit(&light.beside(request))
            .into_iter()
            .map(|offer| light.bind_over_voxels(offer, request))
            .collect()
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        Grids::select(ready, frame)
    }
}
