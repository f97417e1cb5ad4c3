//! A what-if against real replays of the same timeline.

use crate::program::{Outcome, Record};
use crate::support::Bench;
use crate::{column, number};

/// A time series, a stream of floats, a painted volume, an edited transfer function and a slab that follows its plane.
const BUSY: &str = "
device: {refill: {slices: 3}}
volumes:
  sky: {generate: clouds, dims: [16, 16, 16], type: uint8, frames: 4}
  late: {generate: clouds, dims: [12, 12, 12], type: float32, stream: {rate: 2}}
  head: {generate: phantom, dims: [24, 24, 24]}
viewports:
  sky: {volume: sky, size: [4, 4], params: {lighting: false}}
  late: {volume: late, size: [4, 4], params: {lighting: false}}
  head: {volume: head, size: [4, 4], params: {lighting: false}}
  cut: {type: slice, volume: head, size: [4, 4]}
timeline:
  frames: 14
  events:
    - {until: 13, orbit: 90, play: 9}
    - {at: 4, paint: {volume: head, origin: [2, 2, 2], size: [8, 8, 8], value: 900}}
    - {at: 9, set: {viewports.head.strategy: reduced}}
";

/// What `frames.csv` says of the viewport of a what-if's row, under that row's budget and policy.
fn replayed(bench: &Bench, row: &Record) -> Vec<Record> {
    let (budget, eviction) = (&row["budget_bytes"], &row["eviction"]);
    let folder = format!("{budget}-{eviction}");
    if !bench.path(&folder).exists() {
        let options = format!("--warmup 0 --set device.budget={budget} --set device.eviction={eviction}");
        bench.run(&format!("replay scene.yaml -o {folder} {options}")).succeeds();
    }
    let frames = bench.csv(&format!("{folder}/frames.csv"));
    frames.into_iter().filter(|frame| frame["viewport"] == row["viewport"]).collect()
}

fn sum(frames: &[Record], name: &str) -> f64 {
    frames.iter().map(|frame| number(frame, name)).sum()
}

#[test]
fn uploads_quality_and_evictions_are_those_of_real_replays() {
    let bench = Bench::new();
    bench.write("scene.yaml", BUSY);
    bench
        .run("what-if scene.yaml -o out --budgets 20KiB,56KiB --policies largest-first,least-recently-used")
        .succeeds();
    let rows = bench.csv("out/results.csv");
    assert_eq!(rows.len(), 16);
    for row in &rows {
        let frames = replayed(&bench, row);
        assert_eq!(number(row, "uploaded_bytes"), sum(&frames, "uploaded_bytes"), "{row:?}");
        assert!(
            (number(row, "mean_quality_factor") - sum(&frames, "quality_factor") / 14.0).abs() < 1e-9,
            "{row:?}"
        );
        let lossless = frames.iter().filter(|frame| frame["quality"] == "lossless").count();
        assert_eq!(number(row, "lossless_frames"), lossless as f64, "{row:?}");
        let totals =
            bench.json(&format!("{}-{}/summary.json", row["budget_bytes"], row["eviction"]))["totals"].take();
        assert_eq!(number(row, "evictions"), totals["events"]["evict"].as_f64().unwrap());
        assert_eq!(number(row, "peak_resident_bytes"), totals["peak_resident_bytes"]);
        assert_eq!(row["estimate"], "false");
    }
}

/// In a faint fog no ray ends early, which is what the estimate assumes. The camera sees one corner of it.
#[test]
fn bricks_are_estimated_from_the_cells_in_view() {
    let bench = Bench::new();
    bench.volume("fog.npy", [64; 3], |at| 100 + (at.element_sum() % 7) as u8).write(
        "scene.yaml",
        "volumes: {fog: {path: fog.npy}}
viewports:
  main:
    type: bricked
    size: [8, 8]
    params: {brick: 16, lighting: false}
    camera: {position: [14, -50, 40], target: [14, 0, 40], height: 12}
    transfer: {points: [{value: 0, color: [1, 1, 1], opacity: 0.001}]}
timeline: {frames: 5}",
    );
    bench.run("what-if scene.yaml -o out --budgets 2MiB --policies cost-aware").succeeds();
    let row = &bench.csv("out/results.csv")[0];
    assert_eq!(number(row, "uploaded_bytes"), sum(&replayed(&bench, row), "uploaded_bytes"));
    assert!(row["estimate"] == "true" && number(row, "uploaded_bytes") < 64_f64.powi(3));
}

#[test]
fn a_run_is_played_under_budgets_that_its_timeline_cannot_change() {
    let bench = crate::slab("timeline: {frames: 3, events: [{at: 1, set: {device: {budget: 1 KiB}}}]}");
    bench.run("replay scene.yaml -o run").succeeds();
    let no_driver = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, bench.path("none.json")));
    Outcome::of(bench.command("what-if run -o out --policies cost-aware").envs(no_driver)).succeeds();
    let rows = bench.csv("out/results.csv");
    assert_eq!(
        column(&rows, "budget_bytes"),
        ["512", "1024", "2048", "4096", "8192", "16384", "32768", "65536"]
    );
    assert_eq!((&*rows[7]["lossless_frames"], &*rows[7]["uploaded_bytes"]), ("3", "32768"));
    assert_eq!((&*rows[0]["drawn_frames"], &*rows[0]["mean_quality_factor"]), ("0", ""));
    assert!(number(&rows[4], "mean_quality_factor") >= 4_f64.cbrt(), "a quarter of the voxels fit");
}

#[test]
fn the_usual_budgets_reach_a_whole_light_volume_and_a_lossy_parameter_is_never_lossless() {
    let bench = crate::slab("timeline: {frames: 2}");
    let lossless_at_most = |folder: &str, params: &str| {
        let mut what_if = bench.command(&format!("what-if scene.yaml -o {folder} --policies cost-aware"));
        Outcome::of(what_if.arg(format!("--set=viewports.main.params={params}"))).succeeds();
        number(bench.csv(&format!("{folder}/results.csv")).last().unwrap(), "lossless_frames")
    };
    assert_eq!(lossless_at_most("lit", "{light_resolution: 32, lights: [{direction: [0, 0, 1]}]}"), 2.0);
    assert_eq!(lossless_at_most("hasty", "{tolerance: 0.01}"), 0.0);
}
