//! Direct volume rendering.

use voxbench::plugin::{
    Candidate, Compute, FrameRecord, Grids, Layer, LightShaders, LightVolume, RenderType, Request, Role,
    Skipping, Stage, Strategy, mixtures,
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
        let lit = |strategy: Strategy| {
            let voxels = strategy.bindings.iter().filter(|binding| binding.role == Role::Base);
            let inputs = voxels.map(|binding| (binding.name.clone(), binding.set.clone())).collect();
            let medium = Compute { inputs, ..request.compute("", request.view.staged.space.dims) };
            light.bind(strategy, request, medium, LightShaders::default())
        };
        unlit(&light.beside(request)).into_iter().map(lit).collect()
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        Grids::select(ready, frame)
    }
}
