//! `voxbench check`.

use crate::program::slab;
use crate::support::Bench;

const SHADER: &str = include_str!("../../plugins/plain/main.wgsl");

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
    assert_eq!(slab("").run_without_gpu("check scene.yaml").succeeds().stdout, "scene.yaml: ok\n");
}

#[test]
fn a_plug_in_is_checked_by_its_manifest_and_by_drawing() {
    let bench = Bench::new();
    bench.write("types/mine/plugin.yaml", "version: 1\nmarches: true\n");
    bench.write("types/mine/main.wgsl", SHADER);
    bench.run("check types/mine").succeeds();
    bench.run("check types/mine/ --plugins types").succeeds();

    bench.write("types/mine/main.wgsl", format!("{SHADER}fn broken() -> f32 {{ return missing; }}\n"));
    bench
        .run("check types/mine")
        .fails(2, &[&format!("main.wgsl:{}", SHADER.lines().count() + 1), "missing"]);

    bench.write("types/mine/plugin.yaml", "version: 1\nmarchs: true\n");
    bench.run("check types/mine").fails(2, &["plugin.yaml:2:", "did you mean `marches`?"]);
}

#[test]
fn shader_text_that_a_parameter_switches_on_is_compiled_too() {
    let bench = Bench::new();
    bench.write(
        "mine/plugin.yaml",
        "version: 1\nmarches: true\nparams: {extra: {type: bool, default: false}}\n",
    );
    bench.write(
        "mine/main.wgsl",
        format!("{SHADER}#ifdef EXTRA\nfn broken() -> f32 {{ return missing; }}\n#endif\n"),
    );
    bench.run("check mine").fails(2, &["main.wgsl", "missing"]);
}
