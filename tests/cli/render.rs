//! `voxbench render`.

use crate::program::slab;
use crate::support::Bench;

#[test]
fn an_npy_is_height_by_width_and_premultiplied_with_no_background() {
    let bench = slab("    background: [0, 0, 1]\n");
    assert_eq!(bench.run("render scene.yaml -o out.npy").succeeds().stdout, "");
    let (shape, values) = bench.npy("out.npy");
    assert_eq!(shape, [8, 12, 4]);
    let alpha = 1.0 - (-1.0_f32).exp();
    let expected = [alpha, 0.0, 0.0, alpha].into_iter().cycle();
    assert!(
        values.iter().zip(expected).all(|(value, expected)| (value - expected).abs() < 1e-3),
        "{values:?}"
    );
}

#[test]
fn a_png_has_straight_alpha_or_the_viewports_background() {
    let bench = slab("");
    let outcome = bench.run("render scene.yaml -o clear.png").succeeds();
    assert!(!outcome.stderr.contains("lossless"), "{outcome:?}");
    assert_eq!(bench.png("clear.png"), [[255, 0, 0, 161]; 96]);
    bench.run("render scene.yaml -o blue.png --set viewports.main.background=[0,0,1]").succeeds();
    assert_eq!(bench.png("blue.png"), [[161, 0, 94, 255]; 96]);
}

#[test]
fn a_bare_volume_gives_the_same_pixels_twice_even_with_jitter() {
    let bench = Bench::new();
    bench.volume("ball.npy", [24; 3], |at| 20.0 - (at.as_vec3() - 11.5).length());
    let [first, second] = ["first.npy", "second.npy"].map(|name| {
        let edits = "--set viewports.main.size=[32,32] --set viewports.main.params.jitter=true";
        bench.run(&format!("render ball.npy -o {name} {edits}")).succeeds();
        bench.npy(name).1
    });
    assert!(first.iter().any(|&value| value > 0.5));
    assert_eq!(first, second);
}

#[test]
fn a_frame_has_every_edit_up_to_and_including_its_own() {
    let bench = slab("timeline: {frames: 4, events: [{at: 2, set: {viewports.main.transfer.unit: 16}}]}\n");
    // 255 (1 - 1/e), and 255 (1 - 1/e²) at twice the optical depth.
    for (frame, alpha) in [(1, 161), (2, 220), (3, 220)] {
        bench.run(&format!("render scene.yaml -o out.png --frame {frame}")).succeeds();
        assert_eq!(bench.png("out.png")[0][3], alpha, "frame {frame}");
    }
    bench.run("render scene.yaml -o out.png --frame 4").fails(2, &["frames 0 to 3"]);
}

#[test]
fn the_viewport_is_the_first_unless_one_is_named() {
    let bench = slab("  another: {type: mip, size: [5, 3]}\n");
    for (option, shape) in [("", [8, 12, 4]), ("--viewport another", [3, 5, 4])] {
        bench.run(&format!("render scene.yaml -o out.npy {option}")).succeeds();
        assert_eq!(bench.npy("out.npy").0, shape);
    }
    bench.run("render scene.yaml -o out.npy --viewport anoter").fails(2, &["did you mean `another`?"]);
}

#[test]
fn assignments_before_and_after_the_command_all_apply() {
    let bench = slab("");
    bench
        .run("--set viewports.main.size.0=3 render scene.yaml -o out.npy --set viewports.main.size.1=2")
        .succeeds();
    assert_eq!(bench.npy("out.npy").0, [2, 3, 4]);
}

#[test]
fn a_reduced_picture_says_so_and_why() {
    let outcome = slab("").run("render scene.yaml -o out.png --set device.max_edge=16").succeeds();
    assert!(
        ["not lossless", "2x2x2", "note: "].iter().all(|part| outcome.stderr.contains(part)),
        "{outcome:?}"
    );
}

#[test]
fn the_output_name_is_checked_first_and_is_never_a_volume_of_the_scene() {
    let bench = slab("");
    bench.run("render missing.yaml -o out.jpg").fails(2, &["out.jpg", ".png or .npy"]);
    bench.run("render missing.yaml -o nowhere/out.png").fails(2, &["folder does not exist"]);
    bench.run("render scene.yaml -o ./slab.npy").fails(2, &["a volume of the scene"]);
    assert_eq!(bench.run("info slab.npy --json").json()["dims"], serde_json::json!([32, 32, 32]));
}

#[test]
fn an_empty_picture_says_so() {
    let bench = slab("");
    let says_empty = |edit: &str| {
        let outcome = bench.run(&format!("render scene.yaml -o out.png {edit}")).succeeds();
        outcome.stderr.contains("the picture is empty")
    };
    assert!(!says_empty(""));
    assert!(says_empty("--set viewports.main.camera.target=[15.5,-99,15.5]"));
}

#[test]
fn the_default_camera_faces_a_slice_and_a_stated_one_may_see_it_edge_on() {
    let bench = slab("");
    let slice = "-o out.png --set viewports.main.type=slice --set viewports.main.size=[9,9]";
    for normal in ["x", "y", "z"] {
        bench.run(&format!("render slab.npy {slice} --set viewports.main.params.normal={normal}")).succeeds();
        assert_eq!([30, 40, 50].map(|pixel| bench.png("out.png")[pixel][3]), [255; 3], "{normal}");
    }
    let edits = "--set viewports.main.params.normal=z --set viewports.main.camera.up=[0,0,1]";
    let outcome = bench.run(&format!("render slab.npy {slice} {edits}")).succeeds();
    assert!(outcome.stderr.contains("edge on"), "{outcome:?}");
}

#[test]
fn a_transfer_function_on_a_label_map_is_used_or_warned_of() {
    let bench = Bench::new();
    let scene = "volumes: {map: {generate: phantom-labels, dims: [16, 16, 16]}}
viewports: {main: {type: labels, size: [9, 9], params: {lighting: false},
  transfer: {points: [{value: 0, color: [1, 0, 0], opacity: 1}]}}}";
    bench.write("scene.yaml", scene);
    let outcome = bench.run("render scene.yaml -o out.png").succeeds();
    assert!(!outcome.stderr.contains("no effect"), "{outcome:?}");
    assert_eq!(bench.png("out.png")[40], [255, 0, 0, 255]);
    let outcome = bench.run("render scene.yaml -o out.png --set viewports.main.params.solo=[1]").succeeds();
    assert!(outcome.stderr.contains("`transfer` has no effect"), "{outcome:?}");
}

#[test]
fn a_stated_layout_must_account_for_the_whole_file() {
    let bench = Bench::new();
    bench.write("voxels.bin", [1; 16]);
    let render = "render voxels.bin -o out.png --set viewports.main.size=[4,4] \
                  --set volumes.volume.raw.dims=[2,2,2] --set volumes.volume.raw.type=uint8";
    bench.run(render).fails(2, &["describes 8 bytes", "it has 16", "`offset: 8`"]);
    bench.run(&format!("{render} --set volumes.volume.raw.offset=8")).succeeds();
}

#[test]
fn common_slips_are_shown_the_right_form() {
    let bench = slab("");
    for (edit, advice) in [
        ("viewports.main.type=mine", "--plugins"),
        ("viewports.main.transfer=ct-bone", "{preset: "),
        ("volumes.slab=slab.npy", "{path: "),
    ] {
        bench.run(&format!("render scene.yaml -o out.png --set {edit}")).fails(2, &[advice]);
    }
}
