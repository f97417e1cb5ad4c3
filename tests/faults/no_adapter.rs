//! A machine on which Vulkan finds no driver.

use crate::program::slab;

#[test]
fn the_window_and_the_comparisons_say_what_to_install() {
    let bench = slab("timeline: {frames: 1}\n");
    bench.run("replay scene.yaml -o run").succeeds();
    let window = cfg!(feature = "gui").then_some("scene.yaml");
    for command in ["compare scene.yaml scene.yaml", "reproduce run"].into_iter().chain(window) {
        bench.run_without_gpu(command).fails(3, &["no GPU adapter", "mesa-vulkan-drivers"]);
    }
}
