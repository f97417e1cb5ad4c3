//! A plane through the volume.

use voxbench::plugin::{Candidate, FrameRecord, Grids, RenderType, Request, Skipping, Strategy};

/// The `slice` render type.
pub struct Type;

impl RenderType for Type {
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        Grids { skipping: Skipping::None, gradients: false }.provide(request)
    }

    fn select(&self, ready: &[Candidate], _frame: &FrameRecord) -> Option<usize> {
        (!ready.is_empty()).then_some(0)
    }
}
