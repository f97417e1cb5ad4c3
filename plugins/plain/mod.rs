//! The baseline: voxels and nothing else.

use voxbench::plugin::{Candidate, FrameRecord, Grids, RenderType, Request, Skipping, Strategy};

/// The `plain` render type.
pub struct Type;

impl RenderType for Type {
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        Grids { skipping: Skipping::None, gradients: false }.provide(request)
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        Grids::select(ready, frame)
    }
}
