//! A volume that is larger than any machine's memory.

use voxbench::session::{Options, Request};

use crate::fixtures::Watched;
use crate::program::slab;

/// 16 TiB.
const HUGE: &str = "volumes: {huge: {generate: clouds, dims: [16384, 16384, 16384], type: float32}}\n\
                    viewports: {main: {size: [8, 8]}}\ndevice: {budget: 1 MiB}";
const REFUSAL: &str = "of host memory, and this machine has";

#[test]
fn commands_refuse_it_before_reading() {
    let bench = slab("");
    bench.write("huge.yaml", HUGE);
    for command in ["render huge.yaml -o out.png", "replay huge.yaml -o run"] {
        bench.run(command).fails(2, &["`huge` needs 16", REFUSAL]);
    }
}

#[test]
fn the_window_goes_back_to_its_unsaved_scene() {
    let bench = slab("");
    let mut watched = Watched::start(&bench.path("scene.yaml"), Options::default());
    watched.set("viewports.main.params.seed", 5).send(Request::Open(bench.write("huge.yaml", HUGE))).settle();
    assert!(matches!(&watched.errors[..], [only] if only.contains(REFUSAL)), "{:?}", watched.errors);
    assert!(watched.snapshot.editing.unsaved);
    assert_eq!(watched.snapshot.document.value("viewports.main.params.seed"), 5);
}
