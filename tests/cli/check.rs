//! `voxbench check`.

use crate::support::Bench;

#[test]
fn every_built_in_scene_passes_by_name_and_as_printed() {
    let bench = Bench::new();
    let listed = bench.run("scene list").succeeds().stdout;
    assert_eq!(listed.lines().count(), voxbench::scene::built_in_scenes().count());
    for name in listed.lines().filter_map(|line| line.split(' ').next()) {
        bench.run(&format!("check {name}")).succeeds();
        bench.write("copy.yaml", bench.run(&format!("scene show {name}")).succeeds().stdout);
        bench.run("check copy.yaml").succeeds();
    }
    bench.run("scene show haed").fails(2, &["did you mean `head`?"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_scene_needs_no_gpu() {
    let bench = crate::program::slab("");
    assert_eq!(bench.run_without_gpu("check scene.yaml").succeeds().stdout, "scene.yaml: ok\n");
}
