//! `voxbench gate`.

use crate::program::slab;

const FOUR_FRAMES: &str = "timeline: {frames: 4}\n";

fn from_frame_2(setting: &str) -> String {
    format!("--set timeline.events=[{{\"at\":2,\"set\":{{{setting}}}}}]")
}

#[test]
fn the_first_frame_whose_picture_is_past_a_threshold_fails() {
    let bench = slab(FOUR_FRAMES);
    bench.run("replay scene.yaml -o golden --pictures").succeeds();
    assert!(bench.run("gate golden").succeeds().stdout.contains("Passed 4 frame(s)"));

    let denser = format!("gate golden {}", from_frame_2("\"viewports.main.transfer.unit\":16"));
    bench
        .run(&format!("{denser} -o failure"))
        .fails(1, &["frame 2 is the first", "`main`: PSNR is 17.4", "largest error"]);
    assert_eq!(bench.json("failure/compare.json")["divergence"]["frame"], 2);
    // 1 - 1/e and 1 - 1/e², in 8 bits.
    assert_eq!(["a", "b"].map(|side| bench.png(&format!("failure/{side}.png"))[0][0]), [161, 220]);
    bench.run(&format!("{denser} --min-psnr 17 --max-error 0.25")).succeeds();
}

#[test]
fn more_work_for_the_same_picture_fails_and_less_passes() {
    let bench = slab(FOUR_FRAMES);
    bench.run("replay scene.yaml -o golden").succeeds();
    let with_step = |step| {
        format!(
            "gate golden --counters-only {}",
            from_frame_2(&format!("\"viewports.main.params.step\":{step}"))
        )
    };
    bench.run(&with_step(0.25)).fails(1, &["frame 2 is the first", "samples grew from"]);
    bench.run(&format!("{} --max-growth 110", with_step(0.25))).succeeds();
    bench
        .run(&format!("{} --max-growth 110 --counter shaded=50", with_step(0.25)))
        .fails(1, &["shaded grew"]);
    bench.run(&with_step(1.0)).succeeds();
}

#[test]
fn a_viewport_that_is_no_longer_drawn_fails_though_it_does_no_work() {
    let bench = slab(FOUR_FRAMES);
    bench.run("replay scene.yaml -o golden").succeeds();
    bench.run("gate golden --counters-only --set device.budget=1B").fails(1, &["frame 0", "cannot be drawn"]);
    bench.write("renamed.yaml", bench.text("scene.yaml").replace("main:", "other:"));
    bench.run("gate golden --counters-only --scene renamed.yaml").fails(1, &["were `main` and are `other`"]);
}

#[test]
fn a_controller_decides_as_in_the_stored_run() {
    let bench = slab(
        "    pacing: {controller: last-frame, target: 50%}\ntimeline: {events: [{until: 12, orbit: 40}]}\n",
    );
    bench.run("replay scene.yaml -o golden --pictures").succeeds();
    bench.run("gate golden --max-error 0 --max-growth 0").succeeds();
}

#[test]
fn what_could_not_be_checked_is_refused() {
    let bench = slab(FOUR_FRAMES);
    bench.run("replay scene.yaml -o bare").succeeds();
    bench.run("gate bare").fails(2, &["kept no pictures", "--counters-only"]);
    bench.run("gate bare --counters-only --min-psnr 40").fails(2, &["cannot be used with"]);
    bench.run("gate bare --counters-only --set timeline.frames=9").fails(2, &["4 frame(s) and the scene 9"]);
    bench.run("gate bare --counter sample=3").fails(2, &["did you mean `samples`"]);
    bench.run("compare bare bare").fails(2, &["the folder of a run", "`gate`"]);
    bench.run("gate scene.yaml").fails(2, &["not the folder of a run"]);
    bench.run("replay scene.yaml -o golden --pictures").succeeds();
    std::fs::remove_file(bench.path("golden/pictures/main.frame-000001.png")).unwrap();
    bench.run("gate golden").fails(2, &["main.frame-000001.png"]);
}
