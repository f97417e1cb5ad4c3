//! An isosurface by ray casting.

use voxbench::plugin::{Candidate, FrameRecord, Grids, RenderType, Request, Skipping, Strategy};

/// The `isosurface` render type.
pub struct Type;

impl RenderType for Type {
    /// A ray is shaded once, so stored gradients would not repay their memory.
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        let iso = request.view.params.number("iso").unwrap_or_default();
        Grids { skipping: Skipping::Outside(vec![request.encoding().around(iso)]), gradients: false }
            .provide(request)
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        Grids::select(ready, frame)
    }
}
