//! Too little memory, on the host and on the GPU.

use voxbench::session::{Options, Request};

use crate::fixtures::Watched;
use crate::program::slab;
use crate::support::Bench;

/// 16 TiB.
const HUGE: &str = "volumes: {huge: {generate: clouds, dims: [16384, 16384, 16384], type: float32}}\n\
                    viewports: {main: {size: [8, 8]}}\ndevice: {budget: 1 MiB}";
const REFUSAL: &str = "of host memory, and this process may use";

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

/// 4 GiB of voxels in 3 GiB of address space. On a smaller machine its size is the cause.
#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_the_address_space_is_a_refusal_too() {
    let bench = slab("");
    bench.write("large.yaml", HUGE.replace("16384", "1024"));
    // Each thread takes address space, and their number would follow the machine's cores.
    let limit = "ulimit -v 3145728; export RAYON_NUM_THREADS=2 LP_NUM_THREADS=2 MALLOC_ARENA_MAX=2;";
    let mut program = crate::after(limit, env!("CARGO_BIN_EXE_voxbench"));
    program.args(["render", "large.yaml", "-o", "out.png"]).current_dir(bench.path(""));
    crate::program::Outcome::of(&mut program).fails(2, &["`huge` needs 4", "of host memory"]);
}

/// Beside its scene lies a type with a texture of 1 TiB, which the scene's budget allows and no device gives.
fn with_greedy_type() -> Bench {
    let bench = slab(
        "device: {budget: 4 TiB}\ntimeline: {frames: 3, events: [{at: 2, set: {viewports.main.type: greedy}}]}\n",
    );
    let set = "{format: rgba32float, dims: [4096, 4096, 4096], passes: [{shader: main.wgsl}]}";
    bench
        .write("plugins/greedy/plugin.yaml", format!("{{version: 1, marches: true, sets: {{huge: {set}}}}}"));
    bench.write("plugins/greedy/main.wgsl", include_str!("../../plugins/dvr/main.wgsl"));
    bench
}

const EXHAUSTED: &str = "the device ran out of memory";

#[test]
fn commands_say_that_the_gpu_is_out_of_memory_and_a_replay_keeps_its_frames() {
    let bench = with_greedy_type();
    bench.run("render scene.yaml --plugins plugins --frame 2 -o out.png").fails(2, &[EXHAUSTED]);
    bench.run("replay scene.yaml --plugins plugins -o run").fails(2, &["frame 2: ", EXHAUSTED]);
    let strategies: Vec<_> = bench.csv("run/frames.csv").iter().map(|row| row["strategy"].clone()).collect();
    assert_eq!(strategies, ["full", "full", ""]);
}

#[test]
fn the_window_keeps_its_picture_when_the_gpu_is_out_of_memory_and_a_new_budget_tries_again() {
    let (bench, mut options) = (with_greedy_type(), Options::default());
    options.locations.plugin_folders.push(bench.path("plugins"));
    let mut watched = Watched::start(&bench.path("scene.yaml"), options);
    let picture = watched.picture();
    watched.set("viewports.main.type", "greedy").settle();
    assert!(watched.problems().contains(EXHAUSTED), "{}", watched.problems());
    assert!(watched.picture() == picture && watched.snapshot.status.profile.budget < 1 << 40);

    watched.set("viewports.main.type", "dvr").set("device.budget", "2 TiB").settle();
    assert_eq!((watched.problems(), watched.snapshot.status.profile.budget), (String::new(), 2 << 40));
}
