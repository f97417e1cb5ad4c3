//! Weather on its own grids: physical clouds, transfer functions and isosurfaces over a map.

mod axes;
mod extinction;
mod font;
mod lookups;
mod mesh;
mod optics;
mod program;
mod provider;
mod space;
mod staging;
mod volumes;

use voxbench::plugin::{Candidate, FrameRecord, LightVolume, RenderType, Request, Stage, Strategy};
use voxbench::scene::Flaw;
use voxbench::volume::Header;
use voxbench::volume::weather::{Levels, Map};

/// The `atmosphere` render type.
pub struct Type;

impl RenderType for Type {
    fn suits(&self, header: &Header) -> bool {
        let is_placed =
            header.weather.as_ref().is_some_and(|it| it.map != Map::Unknown && it.levels != Levels::Other);
        is_placed && header.grid.dims.min_element() > 1
    }

    fn stage(&self, stage: &mut Stage) -> Result<(), Flaw> {
        LightVolume::check(stage)?;
        staging::stage(stage)
    }

    fn provide(&self, request: &Request) -> Vec<Strategy> {
        provider::provide(request)
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        let may_hurry = match frame.get("selection").as_str() {
            Some("window") => frame.get("interactive") == true,
            other => other == Some("always"),
        };
        let hurries = may_hurry && frame.get("changing") == true && frame.get("settled") == false;
        let coarse = ready.iter().position(|candidate| hurries && candidate.strategy.step_factor > 1.0);
        coarse.or((!ready.is_empty()).then_some(0))
    }
}
