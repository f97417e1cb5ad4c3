//! The workbench with one more render type, whose provider and selection are compiled in.

use voxbench::plugin::{Candidate, FrameRecord, Grids, Locations, RenderType, Request, Skipping, Strategy};

pub struct Type;

impl RenderType for Type {
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        Grids { skipping: Skipping::Outside(request.ramps().visible), gradients: true }.provide(request)
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        Grids::select(ready, frame)
    }
}

fn main() -> std::process::ExitCode {
    voxbench::cli::main(Locations {
        plugin_folders: vec![concat!(env!("CARGO_MANIFEST_DIR"), "/examples/depth-cue").into()],
        compiled: vec![("depth-cue".into(), &Type)],
        ..Locations::default()
    })
}
