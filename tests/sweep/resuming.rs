//! Interruptions, shards and merges.

use std::process::{Child, Stdio};
use std::time::Duration;

use crate::support::Bench;
use crate::{STEPS, column, experiment, number};

/// Starts a sweep that has an endless run, and waits for its first row.
fn stuck(bench: &Bench) -> Child {
    let mut sweep = bench
        .command("sweep experiment.yaml -o out")
        .stderr(Stdio::null())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while std::fs::read_to_string(bench.path("out/results.csv")).unwrap_or_default().matches('\n').count() < 2
    {
        assert!(sweep.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    sweep
}

fn kill(mut sweep: Child) {
    sweep.kill().unwrap();
    sweep.wait().unwrap();
}

#[test]
fn a_killed_sweep_keeps_its_rows() {
    let bench = experiment("timeline.frames: [3, 10000000]", "");
    kill(stuck(&bench));
    let rows = bench.csv("out/results.csv");
    assert_eq!(column(&rows, "status"), ["ok"]);
    bench.run("merge out").fails(1, &["1 run(s) are missing"]);
    assert_eq!(bench.csv("out/results.csv"), rows);
}

#[test]
fn a_run_that_a_process_died_in_is_left_until_last() {
    let bench = experiment("timeline.frames: [10000000, 3]", "");
    let mut first = bench.command("sweep experiment.yaml -o out").spawn().unwrap();
    let has_draft = |adapter: std::fs::DirEntry| adapter.path().read_dir().unwrap().count() > 0;
    while !bench.path("out/runs").read_dir().into_iter().flatten().flatten().any(has_draft) {
        assert!(first.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    kill(first);
    kill(stuck(&bench));
    assert_eq!(column(&bench.csv("out/results.csv"), "run"), ["2"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_a_report_and_no_half_run() {
    let bench = experiment("timeline.frames: [3, 10000000]", "");
    let mut sweep = stuck(&bench);
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", sweep.id())]).status().unwrap();
    assert_eq!(sweep.wait().unwrap().code(), Some(130));
    assert!(bench.text("out/report.html").contains("1 of 2 runs are missing"));
    assert_eq!(std::fs::read_dir(bench.records("out")[0].parent().unwrap()).unwrap().count(), 2);
}

#[test]
fn resuming_makes_only_the_missing_runs_and_further_repeats() {
    let bench = experiment(STEPS, "");
    bench.run("sweep experiment.yaml -o out").succeeds();
    let first = bench.csv("out/results.csv");
    std::fs::remove_file(&bench.records("out")[1]).unwrap();
    bench.experiment(STEPS, "repeats: 2");
    bench.run("sweep experiment.yaml -o out").succeeds();
    let second = bench.csv("out/results.csv");
    assert_eq!(column(&second, "run"), ["1", "2", "3", "4", "5", "6"]);
    assert_eq!([&first[0], &first[2]], [&second[0], &second[2]]);
}

#[test]
fn another_experiment_or_other_data_is_not_mixed_in() {
    let bench = experiment(STEPS, "");
    bench.run("sweep experiment.yaml -o out").succeeds();
    std::fs::remove_file(&bench.records("out")[2]).unwrap();
    bench
        .run("sweep experiment.yaml -o out --set timeline.frames=4")
        .fails(2, &["differs", "another folder"]);
    bench.volume("slab.npy", [32; 3], |_| 99_u8);
    bench.run("sweep experiment.yaml -o out").fails(1, &["slab.npy", "has changed"]);
    assert_eq!(bench.records("out").len(), 2);

    bench.run("sweep experiment.yaml -o later").succeeds();
    bench.run("merge out later").fails(1, &["slab.npy", "not the same"]);
    assert!(bench.text("out/report.html").contains("do not compare"));
}

#[test]
fn shards_that_start_together_or_lie_apart_merge_into_the_whole() {
    let bench = experiment(STEPS, "repeats: 2");
    let shards = [("out", 1), ("out", 2), ("apart", 3)].map(|(folder, index)| {
        let mut shard = bench.command(&format!("sweep experiment.yaml -o {folder} --shard {index}/3"));
        shard.stderr(Stdio::null()).stdout(Stdio::null()).spawn().unwrap()
    });
    assert!(shards.map(|mut shard| shard.wait().unwrap()).iter().all(|status| status.success()));
    bench.run("merge out").fails(1, &["2 run(s) are missing"]);
    bench.run("merge out apart").succeeds();
    let mut parts = ["out/shard-1-of-3.csv", "out/shard-2-of-3.csv", "apart/shard-3-of-3.csv"]
        .map(|name| bench.csv(name))
        .concat();
    parts.sort_by_key(|row| number(row, "run") as u32);
    assert_eq!(column(&parts, "run"), ["1", "2", "3", "4", "5", "6"]);
    assert_eq!(bench.csv("out/results.csv"), parts);

    bench.experiment("device.budget: [1 MiB]", "");
    bench.run("sweep experiment.yaml -o other").succeeds();
    bench.run("merge out other").fails(2, &["other", "not that of out"]);
}

#[test]
fn adapters_are_kept_apart() {
    let bench = experiment(STEPS, "");
    bench.run("sweep experiment.yaml -o out").succeeds();
    bench.run("sweep experiment.yaml -o out --gpus 2").succeeds();
    let rows = bench.csv("out/results.csv");
    assert_eq!(column(&rows, "run"), ["1", "2", "3"].repeat(2));
    let figures = std::fs::read_dir(bench.path("out/figures")).unwrap().map(|file| file.unwrap().path());
    let figures =
        figures.map(|file| file.display().to_string()).filter(|file| file.ends_with("factor-1.csv"));
    let mut plotted: Vec<Vec<String>> =
        figures.map(|file| bench.csv(&file).iter().map(|row| row["gpu_ms"].clone()).collect()).collect();
    let mut measured: Vec<_> = rows.chunks(3).map(|rows| column(rows, "gpu_ms_p50")).collect();
    plotted.sort();
    measured.sort();
    assert_eq!(plotted, measured);
}
