//! Label maps, weighted or not, alone or over a continuous volume.

mod legend;
mod modality;
mod palette;
mod sets;
mod strategies;
mod study;

use study::Study;
use voxbench::plugin::{Grids, Legend, RenderType, Request, Skipping, Stage, Strategy, View};
use voxbench::scene::Flaw;
use voxbench::volume::Header;

/// The `labels` render type.
pub struct Type;

impl RenderType for Type {
    fn suits(&self, header: &Header) -> bool {
        header.labels || study::is_vrdf(header)
    }

    fn stage(&self, stage: &mut Stage) -> Result<(), Flaw> {
        study::stage(stage)
    }

    fn provide(&self, request: &Request) -> Vec<Strategy> {
        match request.view.kept::<Study>() {
            Some(study) => strategies::offers(request, study),
            None => Grids { skipping: Skipping::Outside(request.ramps().visible), gradients: true }
                .provide(request),
        }
    }

    fn legend(&self, view: &View) -> Option<Legend> {
        view.kept::<Study>().map(|study| legend::of(view, study))
    }
}
