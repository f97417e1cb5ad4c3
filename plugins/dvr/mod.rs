//! Direct volume rendering.

use voxbench::plugin::{Candidate, FrameRecord, Grids, RenderType, Request, Skipping, Strategy};

/// The `dvr` render type.
pub struct Type;

impl RenderType for Type {
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        Grids { skipping: Skipping::Outside(request.ramps().visible), gradients: true }.provide(request)
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        Grids::select(ready, frame)
    }
}
