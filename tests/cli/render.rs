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
