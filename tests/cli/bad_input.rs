//! Exit statuses, and messages that say where and why.

use std::io::Write;
use std::process::Stdio;

use crate::program::{Outcome, SLAB, slab};

const SCENE_COMMANDS: [&str; 3] =
    ["check scene.yaml", "render scene.yaml -o out.png", "replay scene.yaml -o run"];

#[test]
fn a_wrong_scene_gets_its_file_its_line_and_a_suggestion() {
    let bench = slab("");
    for (right, wrong, message) in [
        ("size:", "sizes:", ["scene.yaml:6:", "did you mean `size`?"]),
        ("type: dvr", "type: isosurfac", ["scene.yaml:5:", "did you mean `isosurface`?"]),
        ("step: 0.5", "step: 0", ["scene.yaml:9:", "the default is 0.5"]),
        ("lighting:", "lightning:", ["scene.yaml:9:", "did you mean `lighting`?"]),
        ("-50", "15.5", ["scene.yaml:7:", "move `position` or `target`"]),
        ("type: dvr", "volume: slap", ["scene.yaml:5:", "did you mean `slab`?"]),
        ("[1, 0, 0]", "[255, 0, 0]", ["scene.yaml:8:", "divide 8-bit values by 255"]),
        ("type: dvr", "type: dvr: mip", ["scene.yaml:5:", "type: dvr: mip"]),
    ] {
        bench.write("scene.yaml", SLAB.replace(right, wrong));
        SCENE_COMMANDS.iter().for_each(|command| bench.run(command).fails(2, &message));
    }
    assert!(!bench.path("out.png").exists() && !bench.path("run").exists());
}

#[test]
fn a_wrong_edit_late_in_the_timeline_is_found_before_the_first_frame() {
    let bench = slab("timeline:\n  events:\n    - {at: 500, set: {device.budgett: 1 MiB}}\n");
    bench.run("replay scene.yaml -o run").fails(2, &["scene.yaml:12:", "did you mean `budget`?"]);
    assert!(!bench.path("run").exists());
    let moved = "timeline:\n  events:\n    - {at: 5, set: {viewports.main.camera.target: [1, 2, 3]}}\n    - ";
    for (event, cause) in [
        ("{at: 9, set: {viewports.main.camera.position: [1, 2, 3]}}", "stands on its target"),
        ("{at: 9, camera: {position: [1, 2, 3]}}", "stands on its target"),
        ("{at: 9, set: {viewports.main.camera.height: 0}}", "above 0"),
        ("{at: 9, set: {viewports.main.camera.hieght: 1}}", "did you mean `height`?"),
    ] {
        slab(&format!("{moved}{event}")).run("check scene.yaml").fails(2, &["scene.yaml:13:", cause]);
    }
}

#[test]
fn a_wrong_assignment_is_named() {
    let bench = slab("");
    bench.run("check scene.yaml --set device.budget").fails(2, &["dotted.key=VALUE"]);
    bench.run("check scene.yaml --set device.budget=lots").fails(2, &["device.budget", "512 MiB"]);
    bench.run("check scene.yaml --set viewports.mian.type=mip").fails(2, &["did you mean `main`?"]);
}

#[test]
fn a_missing_file_is_named() {
    let bench = slab("");
    std::fs::remove_file(bench.path("slab.npy")).unwrap();
    SCENE_COMMANDS
        .iter()
        .for_each(|command| bench.run(command).fails(2, &["scene.yaml:2:", "slab.npy", "os error 2"]));
    bench.run("info slab.npy").fails(2, &["slab.npy", "os error 2"]);
    bench.run("check haed").fails(2, &["did you mean `head`?"]);
    bench.run("check other.yaml").fails(2, &["other.yaml", "os error 2"]);
}

#[test]
fn a_volume_that_ends_while_it_is_read_is_named() {
    let (bench, mut random) = (slab(""), fastrand::Rng::with_seed(1));
    let header = b"NRRD0004\ntype: uint8\ndimension: 3\nsizes: 32 32 32\nencoding: gzip\n\n".to_vec();
    let mut file = flate2::write::GzEncoder::new(header, flate2::Compression::fast());
    file.write_all(&(0..32_768).map(|_| random.u8(..)).collect::<Vec<_>>()).unwrap();
    bench.write("noise.nrrd", file.finish().unwrap());
    bench.run("info noise.nrrd").succeeds();

    for name in ["slab.npy", "noise.nrrd"] {
        bench.truncate(name);
        bench.write("scene.yaml", SLAB.replace("slab.npy", name));
        SCENE_COMMANDS.iter().for_each(|command| bench.run(command).fails(2, &[name]));
        bench.run(&format!("info {name}")).fails(2, &[name]);
    }
    assert!(!bench.path("out.png").exists() && !bench.path("run").exists());
}

#[test]
fn wrong_usage_is_bad_input() {
    let bench = slab("");
    bench.run("render scene.yaml").fails(2, &["--output"]);
    bench.run("scene.yaml adapters").fails(2, &["after the command"]);
    bench.run("replay scene.yaml -o run --interval soon").fails(2, &["16 ms"]);
}

#[test]
fn an_unknown_adapter_is_status_3() {
    slab("").run("render scene.yaml -o out.png --adapter no-such-card").fails(3, &["no-such-card"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_machine_without_a_gpu_is_status_3() {
    let bench = slab("");
    for command in ["adapters", "render scene.yaml -o out.png", "replay scene.yaml -o run"] {
        bench.run_without_gpu(command).fails(3, &["no GPU adapter"]);
    }
}

#[test]
fn closed_pipes_change_no_exit_status() {
    let bench = slab("");
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for (command, status) in [("info slab.npy", 0), ("--help", 0), ("info missing.npy", 2)] {
        let outcome = Outcome::of(bench.command(command).stdout(closed()).stderr(closed()));
        assert_eq!(outcome.status, Some(status), "{command}");
    }
}

#[test]
fn a_mistyped_command_and_an_experiment_in_place_of_a_scene_are_called_that() {
    let bench = crate::program::slab("");
    for rest in ["scene.yaml", "scene.yaml -o a.png", "-o a.png scene.yaml"] {
        bench.run(&format!("rendr {rest}")).fails(2, &["no command `rendr`; did you mean `render`?"]);
    }
    bench.run("render scene.yaml --outptu a.png").fails(2, &["--outptu"]);
    bench.write("steps.yaml", "scene: scene.yaml\nfactors: {viewports.main.params.step: [1]}");
    bench.run("render steps.yaml -o a.png").fails(2, &["steps.yaml", "it is an experiment", "`sweep`"]);
}
