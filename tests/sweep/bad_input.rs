//! What is refused, and that nothing is lost by it.

use crate::{STEPS, experiment};

#[test]
fn a_flaw_in_any_combination_is_found_before_the_first_run() {
    let ten = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]";
    let huge: String = (0..20).map(|index| format!("key{index}: {ten}\n")).collect();
    let cases: [(&str, &str, &[&str]); 13] = [
        (
            "device.budget: [1 MiB]\nviewports.main.params.step: [1, -1]",
            "",
            &["experiment.yaml:5", "combination 2", "step"],
        ),
        ("viewports.mian.size: [[4, 4]]", "", &["experiment.yaml:4", "did you mean `main`"]),
        ("volumes.slab.path: [slab.npy, gone.npy]", "", &["combination 2", "gone.npy"]),
        ("device.budget: 1 MiB", "", &["experiment.yaml:4", "list of values"]),
        ("device.budget: []", "", &["no values"]),
        ("device.budget: [1 MiB, 1 MiB]", "", &["listed twice"]),
        ("status: {a: {}}", "", &["has a column"]),
        ("device.budget: [1 MiB]\ndevice: [{}]", "", &["would undo `device.budget`"]),
        (&huge, "", &["limit of 100000 runs"]),
        (STEPS, "repeats: 0", &["repeats"]),
        (STEPS, "repeat: 2", &["did you mean `repeats`"]),
        (STEPS, "reference: {set: {viewports.main.type: dvrr}}", &["reference", "did you mean `dvr`"]),
        (STEPS, "set: {device.bugdet: 1 MiB}", &["experiment.yaml:5", "did you mean `budget`"]),
    ];
    for (factors, more, message) in cases {
        let bench = experiment(factors, more);
        bench.run("check experiment.yaml").fails(2, message);
        bench.run("sweep experiment.yaml -o out").fails(2, message);
        assert!(!bench.path("out").exists());
    }
}

#[test]
fn wrong_files_and_arguments_are_named() {
    let bench = experiment(STEPS, "");
    bench.run("sweep scene.yaml -o out").fails(2, &["it is a scene"]);
    for shard in ["0/2", "3/2", "1", "1/0"] {
        bench.run(&format!("sweep experiment.yaml -o out --shard {shard}")).fails(2, &["from 1 to N"]);
    }
    bench.run("merge .").fails(2, &["no sweep"]);
    bench.run("what-if scene.yaml -o out --budgets 0").fails(2, &["above 0"]);
    bench.run("what-if scene.yaml -o out --policies cost").fails(2, &["cost-aware"]);
    #[cfg(target_os = "linux")]
    bench.run_without_gpu("sweep experiment.yaml -o out").fails(3, &["no GPU"]);
    bench.write("experiment.yaml", bench.text("experiment.yaml").replace("version: 1", "version: 2"));
    bench.run("sweep experiment.yaml -o out").fails(2, &["version 1"]);
    assert!(!bench.path("out").exists());
}

#[test]
fn no_file_is_overwritten_unasked() {
    let bench = experiment(STEPS, "");
    bench.write("mine/results.csv", "mine");
    for command in ["sweep experiment.yaml", "what-if scene.yaml", "what-if scene.yaml --force"] {
        bench.run(&format!("{command} -o mine")).fails(2, &["results.csv", "exists"]);
        bench.run(&format!("{command} -o slab.npy")).fails(2, &["folder"]);
    }
    bench.write("out/figures/uploads.svg", "mine");
    bench.run("what-if scene.yaml -o out").succeeds();
    bench.run("what-if scene.yaml -o out").fails(2, &["--force"]);
    bench.run("what-if scene.yaml -o out --force").succeeds();
    assert_eq!([bench.text("mine/results.csv"), bench.text("out/figures/uploads.svg")], ["mine", "mine"]);
}

#[test]
fn a_damaged_record_is_named_and_kept() {
    let bench = experiment(STEPS, "");
    bench.run("sweep experiment.yaml -o out").succeeds();
    bench.truncate(bench.records("out")[1].to_str().unwrap());
    bench.run("sweep experiment.yaml -o out").fails(2, &["000002.json", "damaged"]);
    assert_eq!(bench.csv("out/results.csv").len(), 3);
}
