//! `voxbench compare`.

use serde_json::{Value, json};

use crate::program::slab;

/// Between the slab, and the slab at twice the optical depth. Only red differs.
const GAP: f64 = 0.232_544;
const DENSER: &str = "viewports.main.transfer.unit=16";
const FLAT: &str = "
#import voxbench::tiles::{Invocation, is_drawn, pixel_of, store}

@compute @workgroup_size(64)
fn main(at: Invocation) {
    if is_drawn(pixel_of(at)) {
        store(pixel_of(at), vec4f(vec3f(GREY), 1.0), 0.0);
    }
}";

fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < tolerance, "{found} is not {expected}");
}

#[test]
fn pictures_and_scenes_give_the_error_that_follows_from_their_optical_depths() {
    let bench = slab("");
    bench.run("render scene.yaml -o thin.npy").succeeds();
    bench.run(&format!("render scene.yaml -o dense.npy --set {DENSER}")).succeeds();
    let of_scenes = format!("scene.yaml --set-b {DENSER} --repeats 0");
    for sides in ["thin.npy dense.npy", "scene.yaml dense.npy", &of_scenes] {
        let found = bench.run(&format!("compare {sides} --json")).json();
        assert_near(&found["max_error"], GAP, 1e-3);
        assert_near(&found["psnr"], -10.0 * (GAP * GAP / 3.0).log10(), 0.05);
        let [thin, dense] = [1.0, 2.0].map(|depth: f64| 1.0 - (-depth).exp());
        assert_near(&found["ssim"], (2.0 + 2.0 * thin * dense / (thin * thin + dense * dense)) / 3.0, 1e-3);
    }
}

#[test]
fn a_png_counts_as_it_is_stored_and_the_other_side_as_a_png_would_store_it() {
    let bench = slab("    background: [0, 0, 1]\n");
    bench.run("render scene.yaml -o blue.png").succeeds();
    let same = bench.run("compare scene.yaml blue.png --json").json();
    assert_eq!([&same["psnr"], &same["ssim"], &same["max_error"]], [&json!(null), &json!(1.0), &json!(0.0)]);

    let clear = "--set viewports.main.background=null";
    bench.run(&format!("render scene.yaml -o thin.png {clear}")).succeeds();
    bench.run(&format!("render scene.yaml -o dense.png {clear} --set {DENSER}")).succeeds();
    let found = bench.run("compare thin.png dense.png --json").json();
    assert_eq!(found["max_error"], 0.0);
    assert_near(&found["max_alpha_error"], GAP, 0.005);
    bench.run("compare thin.png dense.png --max-error 0.2").fails(1, &["largest error", "above 0.2"]);
    bench.run("compare thin.png dense.png --max-error 0.3").succeeds();

    bench.run(&format!("render scene.yaml -o thin.npy {clear}")).succeeds();
    for (sides, is_noted) in
        [("thin.png blue.png", true), ("blue.png blue.png", false), ("thin.npy thin.npy", false)]
    {
        let said = bench.run(&format!("compare {sides}")).succeeds().stderr;
        assert_eq!(said.contains("partly transparent"), is_noted, "{sides}: {said}");
    }
}

#[test]
fn two_versions_of_a_shader_are_compared_and_timed() {
    let bench = slab("");
    for (version, grey) in [("old", 0.25), ("new", 0.75)] {
        bench.write(&format!("{version}/flat/plugin.yaml"), "version: 1\ndescription: Grey\nmarches: true\n");
        bench.write(&format!("{version}/flat/main.wgsl"), FLAT.replace("GREY", &grey.to_string()));
    }
    let sides = "scene.yaml --set viewports.main.type=flat --plugins-a old --plugins-b new";
    let found = bench.run(&format!("compare {sides} --repeats 6 --json")).json();
    assert_near(&found["max_error"], 0.5, 1e-6);
    let samples = found["timing"]["samples_ms"].as_array().unwrap();
    assert_eq!(samples.iter().map(|side| side.as_array().unwrap().len()).collect::<Vec<_>>(), [6; 3]);
}

#[test]
fn a_side_that_cannot_be_tuned_to_match_fails_and_a_refused_strategy_is_told() {
    let bench = slab("");
    let sides = "compare scene.yaml --repeats 0 --set-a viewports.main.params.lighting=true --equal memory";
    bench.run(sides).fails(1, &["could not be tuned", "device.budget"]);
    let found = bench.run("compare scene.yaml --repeats 0 --strategies full,half --json").json();
    assert_eq!([&found["a"]["step"], &found["b"]["step"]], [0.5, 1.0]);
    let outcome = bench
        .run("compare scene.yaml --repeats 0 --strategies full,half --set device.max_edge=16")
        .succeeds();
    assert!(
        outcome.stderr.contains("`full` was refused") && !outcome.stderr.contains("`half`"),
        "{outcome:?}"
    );
}

#[test]
fn equal_memory_lowers_the_budget_until_the_other_side_is_as_small() {
    let bench = slab("");
    let found =
        bench.run("compare scene.yaml --repeats 0 --set-a device.max_edge=24 --equal memory --json").json();
    let [a, b] = ["a", "b"].map(|side| found[side]["resident_bytes"].as_f64().unwrap());
    assert!(a < 0.6 * 32f64.powi(3) && (b / a - 1.0).abs() <= 0.05, "{a} and {b}");
    assert_eq!(found["b"]["resolved_scene"]["device"]["budget"].as_f64(), found["tuning"]["value"].as_f64());
}

#[test]
fn results_replace_nothing_unasked_and_never_an_input() {
    let bench = slab("");
    let command = format!("compare scene.yaml --set-b {DENSER} --repeats 0 -o out");
    bench.run(&format!("{command} --reference --poses 2")).succeeds();
    assert_eq!(bench.json("out/compare.json")["poses"], json!([0, 180]));
    assert_eq!(bench.png("out/a.png"), bench.png("out/reference.png"));
    bench.run(&command).fails(2, &["compare.json", "--force"]);
    bench.run("compare out/a.png out/b.png -o out --force").fails(2, &["a.png", "being compared"]);
    bench.run(&format!("{command} --force")).succeeds();
    assert!(bench.path("out/flip.png").exists() && !bench.path("out/reference.png").exists());
}

#[test]
fn bad_input_is_named() {
    let bench = slab("");
    bench.run("render scene.yaml -o good.png").succeeds();
    bench.run("render scene.yaml -o small.png --set viewports.main.size=[4,4]").succeeds();
    std::fs::copy(bench.path("good.png"), bench.path("cut.png")).unwrap();
    bench.truncate("cut.png");
    for (arguments, message) in [
        ("scene.yaml", "name a second"),
        ("good.png missing.png", "missing.png"),
        ("good.png cut.png", "cut.png: it is no readable PNG"),
        ("good.png small.png", "12 x 8 and 4 x 4"),
        ("good.png good.png --equal time", "need two scenes"),
        ("good.png good.png --min-psnr nan", "a number from 0"),
        ("scene.yaml --viewports main,mian", "did you mean `main`"),
        ("scene.yaml --strategies full,hlaf", "did you mean `half`"),
        ("scene.yaml --set-b viewports.main.size=[4,4]", "4 x 4 pixels"),
        ("scene.yaml scene.yaml --frame 3", "no frame 3"),
        ("scene.yaml scene.yaml --repeats 3", "6 to 1000"),
        ("scene.yaml scene.yaml --equal memory --tune step", "changes no memory"),
    ] {
        bench.run(&format!("compare {arguments}")).fails(2, &[message]);
    }
}

#[test]
fn a_timeline_that_undoes_what_tells_the_sides_apart_is_told() {
    let bench = slab("timeline: {events: [{at: 1, set: {viewports.main.transfer.unit: 8}}]}\n");
    let said = |frame: u32| {
        bench
            .run(&format!("compare scene.yaml --set-b {DENSER} --repeats 0 --frame {frame}"))
            .succeeds()
            .stderr
    };
    assert!(!said(0).contains("overrides") && said(1).contains("overrides --set-b"));
}

#[test]
fn a_tuned_key_is_quoted_for_the_shell() {
    let bench = slab("");
    bench.write("scene.yaml", bench.text("scene.yaml").replace("main:", "my view:"));
    let printed = bench.run("compare scene.yaml scene.yaml --repeats 0 --equal error").succeeds().stdout;
    assert!(printed.contains("'viewports.my view.params.step'=0.5 "), "{printed}");
}

#[test]
fn a_type_that_reads_piecewise_gets_the_automatic_transfer_function_of_the_other_side() {
    let bench = slab("");
    bench.write(
        "head.yaml",
        "volumes: {head: {generate: phantom, dims: [40, 40, 40]}}\nviewports: {main: {size: [8, 8]}}",
    );
    let transfers = |sides: &str| {
        let found = bench.run(&format!("compare head.yaml --repeats 0 --json {sides}")).json();
        ["a", "b"].map(|side| found[side]["resolved_scene"]["viewports"]["main"]["transfer"].clone())
    };
    let [bricks, grid] = transfers("--set-a viewports.main.type=bricked");
    assert_eq!(bricks, grid);
    assert_ne!(transfers("head.yaml --set viewports.main.type=bricked")[0], grid);
}

#[test]
fn an_error_near_the_references_own_names_the_option_that_helps() {
    let options =
        "--set viewports.reduced.size=[16,16] --set viewports.full.size=[16,16] --converged 0 --repeats 0";
    let said = slab("")
        .run(&format!(
            "compare head --viewport full --set-b viewports.full.params.step=0.125 --reference {options}"
        ))
        .succeeds();
    assert!(said.stderr.contains("last halving changed; raise --converged"), "{said:?}");
}
