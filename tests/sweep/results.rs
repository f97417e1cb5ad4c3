//! What a sweep measures.

use crate::{STEPS, column, experiment, number};

#[test]
fn every_combination_runs_before_any_is_repeated() {
    let sizes = "size: {wide: {viewports.main.size: [12, 8]}, narrow: {viewports.main.size: [6, 8]}}";
    let bench =
        experiment(&format!("{sizes}\n{STEPS}"), "repeats: 2\nset: {viewports.main.params.skip: false}");
    assert!(bench.run("check experiment.yaml").succeeds().stdout.contains("6 combinations, 12 runs"));
    bench.run("sweep experiment.yaml -o out").succeeds();
    let rows = bench.csv("out/results.csv");
    assert_eq!(column(&rows, "size"), [["wide"; 3], ["narrow"; 3]].concat().repeat(2));
    assert_eq!(column(&rows, "viewports.main.params.step"), ["0.5", "1", "2"].repeat(4));
    assert_eq!(column(&rows, "repeat"), [["1"; 6], ["2"; 6]].concat());
    for (row, record) in rows.iter().zip(bench.records("out")) {
        let rays = if row["size"] == "wide" { 96.0 } else { 48.0 };
        let per_ray = number(row, "samples") / 3.0 / rays;
        assert!((per_ray - 32.0 / number(row, "viewports.main.params.step")).abs() <= 1.0, "{row:?}");
        assert!(number(row, "uploaded_bytes") >= 32768.0, "each run starts on an empty GPU");
        let frames = bench.csv(record.with_extension("csv").to_str().unwrap());
        let median = (number(&frames[1], "gpu_ms") + number(&frames[2], "gpu_ms")) / 2.0;
        assert!((number(row, "gpu_ms_p50") - median).abs() < 1e-9);
    }
}

/// The slab is red, so its error is that of the alpha: 1 - 1/e against 0.5, in one channel of three.
#[test]
fn the_error_is_against_a_reference_that_the_timeline_cannot_spoil() {
    let key = "viewports.main.transfer.points.0.opacity";
    let bench =
        experiment(&format!("{key}: [0.5, 0.6321206]"), &format!("reference: {{set: {{{key}: 0.6321206}}}}"));
    let event = "--set=timeline.events=[{at: 1, set: {device.budget: 1 KiB}}]";
    crate::program::Outcome::of(bench.command("sweep experiment.yaml -o out").arg(event)).succeeds();
    let rows = bench.csv("out/results.csv");
    assert!((number(&rows[0], "max_error") - 0.1321206).abs() < 2e-3, "{rows:?}");
    assert!((number(&rows[0], "psnr") + 10.0 * (0.1321206_f64.powi(2) / 3.0).log10()).abs() < 0.2);
    assert!(number(&rows[1], "max_error") < 2e-3 && number(&rows[1], "flip") < number(&rows[0], "flip"));

    bench.volume("slab.npy", [32; 3], |at| (at.x % 2 * 200) as u8);
    bench.experiment("device.budget: [1 MiB]", "reference: {frames: 1}");
    let points = "--set=viewports.main.transfer.points=[{value: 120, color: [1, 0, 0], opacity: 0}, {value: 200, color: [1, 0, 0], opacity: 1}]";
    let psnr = |folder: &str, budget: &str| {
        let event = format!("--set=timeline.events=[{{at: 1, set: {{device.budget: {budget}}}}}]");
        let mut sweep = bench.command(&format!("sweep experiment.yaml -o {folder}"));
        crate::program::Outcome::of(sweep.args([points, &event])).succeeds();
        number(&bench.csv(&format!("{folder}/results.csv"))[0], "psnr")
    };
    assert!(psnr("ample", "2 MiB") > 50.0);
    assert!(psnr("squeezed", "1 KiB") < 30.0);
}

#[test]
fn a_failing_combination_is_recorded_and_the_rest_go_on() {
    let bench = experiment("volumes.slab.path: [cut.nrrd, slab.npy]\ndevice.budget: [1 B, 1 MiB]", "");
    bench.volume("slab.npy", [32; 3], |_| 1.0_f32);
    // Its header is sound, so only a run finds that its voxels are not there.
    bench.write(
        "cut.nrrd",
        "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 8 8 8\nencoding: text\n\n1 2 3\n".to_owned()
            + &" ".repeat(2000),
    );
    bench.run("check experiment.yaml").fails(2, &["cut.nrrd", "combination 1"]);
    bench.run("sweep experiment.yaml -o out").fails(1, &["combination 3", "3 run(s) failed"]);
    let rows = bench.csv("out/results.csv");
    assert_eq!(column(&rows, "status"), ["failed", "failed", "failed", "ok"]);
    assert!(rows[0]["error"].contains("cut.nrrd") && rows[2]["error"].contains("cannot be drawn"));

    bench.write("cut.nrrd", bench.text("cut.nrrd") + &"4 ".repeat(509));
    bench.run("sweep experiment.yaml -o out").fails(1, &["3 run(s) failed"]);
    bench.run("sweep experiment.yaml -o out --retry").fails(1, &["failed"]);
    let again = bench.csv("out/results.csv");
    assert_eq!(
        (again.len(), &*again[1]["status"], &again[3]["gpu_ms_p50"]),
        (4, "ok", &rows[3]["gpu_ms_p50"])
    );
}

#[test]
fn a_scene_without_a_timeline_is_measured_past_its_upload() {
    let bench = crate::slab("");
    bench.experiment("device.budget: [1 MiB]", "");
    bench.run("sweep experiment.yaml -o out").succeeds();
    assert_eq!(column(&bench.csv("out/results.csv"), "frames"), ["21"]);
}

#[test]
fn the_shipped_experiment_is_valid() {
    let mut check = crate::slab("").command("check");
    check.current_dir(env!("CARGO_MANIFEST_DIR")).arg("examples/sweep/head.yaml");
    crate::program::Outcome::of(&mut check).succeeds();
}

#[test]
fn a_factor_that_the_timeline_overrides_is_told() {
    let bench = crate::slab("timeline: {events: [{at: 1, set: {device.budget: 2 MiB}}]}\n");
    bench.experiment("device.budget: [1 MiB]\nviewports.main.params.step: [1]", "");
    let said = bench.run("sweep experiment.yaml -o out").succeeds().stderr;
    for text in [said, bench.text("out/report.html")] {
        assert!(
            text.contains("overrides the factor `device.budget`") && text.matches("overrides").count() == 1
        );
    }
}

#[test]
fn pictures_that_would_not_fit_in_memory_are_refused_before_one_is_drawn() {
    let bench = experiment(
        "viewports.main.size: [[8192, 8192]]",
        "set: {timeline.frames: 65}\nreference: {frames: 64}",
    );
    bench.run("sweep experiment.yaml -o out").fails(1, &["pictures would take 64.0 GiB"]);
}

#[test]
fn a_type_that_reads_piecewise_has_the_automatic_transfer_function_of_its_reference() {
    let bench = experiment(
        "viewports.main.type: [bricked]",
        "reference: {frames: 1, set: {viewports.main.type: dvr}}",
    );
    let volumes = "volumes: {head: {generate: phantom, dims: [40, 40, 40]}}\ntimeline: {frames: 2}";
    bench.write(
        "scene.yaml",
        format!("{volumes}\nviewports: {{main: {{size: [16, 16], params: {{step: 0.1}}}}}}"),
    );
    bench.run("sweep experiment.yaml -o out").succeeds();
    let psnr = number(&bench.csv("out/results.csv")[0], "psnr");
    assert!(psnr > 55.0, "{psnr}");
}
