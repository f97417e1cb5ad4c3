//! Maximum intensity projection.

use voxbench::plugin::{Candidate, FrameRecord, Grids, RenderType, Request, Skipping, Strategy};

/// The `mip` render type.
pub struct Type;

impl RenderType for Type {
    /// What can be skipped depends on the ray's maximum so far, so no distance map applies.
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        Grids { skipping: Skipping::ByRange, gradients: false }.provide(request)
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        Grids::select(ready, frame)
    }
}
