//! `voxbench replay`.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::program::{Outcome, Record, SLAB, slab};
use crate::support::Bench;

/// Every section of a scene: two volumes, an orbit, an edit, and a budget that falls below the data.
const TOUR: &str = "
version: 1
device: {profile: auto, max_edge: 2048, budget: 4 MiB}
volumes:
  ball: {path: ball.npy}
  layers: {path: ball.npy, spacing: [1, 1, 4]}
viewports:
  main:
    type: dvr
    volume: ball
    size: [24, 24]
    camera: {position: [16, -90, 16], target: [16, 16, 16], up: [0, 0, 1], fov: 30}
    transfer:
      unit: 1
      points:
        - {value: 90, color: [0.2, 0.4, 0.9], opacity: 0}
        - {value: 200, color: [0.9, 1, 1], opacity: 0.5}
    params: {step: 0.5, lighting: true, skip: true, jitter: false}
    pacing: {controller: predictive, target: 16 ms, adapt: both}
  side: {type: slice, volume: layers, size: [8, 8]}
timeline:
  frames: 6
  events:
    - {at: 0, until: 6, orbit: 90}
    - {at: 2, set: {viewports.main.params.lighting: false}}
    - {at: 4, set: {device.budget: 24 KiB}}
";

fn tour() -> Bench {
    let bench = Bench::new();
    bench.volume("ball.npy", [32; 3], |at| (255.0 - 12.0 * (at.as_vec3() - 15.5).length()) as u8);
    bench.write("tour.yaml", TOUR);
    bench.run("replay tour.yaml -o runs/first").succeeds();
    bench
}

fn number(record: &Record, column: &str) -> f64 {
    record[column].parse().unwrap_or_else(|_| panic!("{column} in {record:?}"))
}

#[test]
fn the_tables_have_a_row_per_frame_and_viewport_and_the_reasons_for_evictions() {
    let bench = tour();
    let rows = bench.csv("runs/first/frames.csv");
    assert_eq!(rows.len(), 12);
    for (index, row) in rows.iter().enumerate() {
        let (frame, is_main) = (index / 2, index % 2 == 0);
        assert_eq!(number(row, "frame"), frame as f64);
        assert_eq!(row["viewport"], if is_main { "main" } else { "side" });
        assert!(!row["strategy"].is_empty());
        assert!(["gpu_ms", "wall_ms", "scale"].iter().all(|column| number(row, column) > 0.0));
        // These pictures are too small to probe, so a forecast needs a similar frame before it.
        assert!(frame != 3 || number(row, "predicted_ms") > 0.0);
        assert_eq!(row["target_ms"].parse().ok(), is_main.then_some(16.0));
        assert_eq!(row["step"].is_empty(), !is_main);
        assert_eq!(number(row, "budget_bytes"), if frame < 4 { 4194304.0 } else { 24576.0 });
        assert!(number(row, "resident_bytes") <= number(row, "budget_bytes"));
        assert_eq!(number(row, "uploaded_bytes") > 0.0, frame % 4 == 0, "{row:?}");
    }

    let events = bench.csv("runs/first/events.csv");
    let of_kind = |kind: &'static str| events.iter().filter(move |event| event["kind"] == kind);
    let bytes = |kind| of_kind(kind).map(|event| number(event, "bytes")).sum::<f64>();
    assert_eq!(bytes("provision") - bytes("evict"), number(&rows[11], "resident_bytes"));
    let eviction = of_kind("evict").find(|event| event["set"] == "ball/full").unwrap();
    assert_eq!((number(eviction, "frame"), number(eviction, "bytes")), (4.0, 32768.0));

    let report = bench.text("runs/first/report.html");
    assert_eq!(report.matches("<svg").count(), 7, "four plots, a forecast for each viewport, and the steps");
    assert_eq!(report.matches("src=\"data:image/png;base64,").count(), report.matches("src=").count());
    assert_eq!(report.matches("<img").count(), 2);
    assert!(report.contains(&format!("<title>frame 4: ball/full (32.0 KiB)\n{}", eviction["reason"])));
}

#[test]
fn the_summary_leaves_frame_0_out_of_the_percentiles_and_its_scene_plays_again() {
    let bench = tour();
    let summary = bench.json("runs/first/summary.json");
    let rows = bench.csv("runs/first/frames.csv");
    for column in ["gpu_ms", "wall_ms"] {
        let mut times: Vec<f64> = rows.iter().step_by(2).map(|row| number(row, column)).collect();
        let (main, first) = (&summary["viewports"]["main"], times.remove(0));
        times.sort_by(f64::total_cmp);
        let found = [&main[column]["p50"], &main[column]["max"], &main["first_frame"][column]];
        for (found, expected) in found.into_iter().zip([times[2], times[4], first]) {
            assert!((found.as_f64().unwrap() - expected).abs() < 1e-9, "{column}: {found} and {expected}");
        }
    }
    assert_eq!(summary["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(summary["adapter"]["name"], bench.run("adapters --json").json()[0]["name"]);
    assert_eq!(
        summary["shaders"]["dvr::main"],
        blake3::hash(include_bytes!("../../plugins/dvr/main.wgsl")).to_string()
    );

    bench.write("resolved.yaml", summary["scene"].to_string());
    let [written, resolved] = ["tour", "resolved"].map(|name| {
        bench.run(&format!("render {name}.yaml --frame 5 -o {name}.npy")).succeeds();
        bench.npy(&format!("{name}.npy"))
    });
    assert_eq!(written, resolved);
}

#[test]
fn the_hash_of_the_data_follows_the_voxels_however_they_arrive() {
    let bench = slab("");
    let hash = |options: &str| {
        bench.run(&format!("replay scene.yaml -o run --force {options}")).succeeds();
        bench.json("run/summary.json")["data"][0]["hash"].as_str().unwrap().to_owned()
    };
    let slice = blake3::hash(&[100; 32 * 32]);
    let expected = blake3::hash(&slice.as_bytes().repeat(32)).to_string();
    assert_eq!(hash(""), expected);
    assert_eq!(hash("--set volumes.slab.stream.rate=2"), expected);
    bench.volume("slab.npy", [32; 3], |at| 100 + u8::from(at.element_sum() == 93));
    assert_ne!(hash(""), expected);
}

#[test]
fn each_time_step_that_is_shown_is_hashed() {
    let bench = Bench::new();
    bench.write(
        "scene.yaml",
        "volumes: {sky: {generate: clouds, dims: [8, 8, 8], frames: 3}}\n\
         viewports: {main: {size: [4, 4]}}\n\
         timeline: {frames: 5, events: [{until: 4, play: 4}]}",
    );
    bench.run("replay scene.yaml -o run").succeeds();
    let data = bench.json("run/summary.json")["data"].take();
    assert_eq!(data.as_array().unwrap().iter().map(|entry| &entry["time"]).collect::<Vec<_>>(), [0, 1, 2]);
}

/// A sleep never ends early, so the bound holds on a machine of any speed.
#[test]
fn the_wait_for_a_display_has_its_own_column() {
    let bench = slab("timeline: {frames: 3}\n");
    bench.run("replay scene.yaml -o run --interval 50ms").succeeds();
    let waits: Vec<f64> = bench.csv("run/frames.csv").iter().map(|row| number(row, "wait_ms")).collect();
    assert!(waits[0] == 0.0 && waits[1] >= 50.0 && waits[2] >= 50.0, "{waits:?}");
    assert_eq!(bench.json("run/summary.json")["interval_ms"], json!(50.0));
}

#[test]
fn a_warm_up_leaves_no_trace_in_what_is_measured() {
    let bench = slab(
        "timeline: {frames: 5, events: [{until: 4, orbit: 40}, {at: 2, set: {device.budget: 8 KiB}},\
         {at: 1, paint: {volume: slab, origin: [0, 0, 0], size: [16, 16, 16], value: 7}}]}",
    );
    for stream in ["null", "{rate:\t9}"] {
        let [cold, warm] = [0, 9].map(|warmup| {
            let mut replay = bench.command(&format!("replay scene.yaml -o run --force --warmup {warmup}"));
            Outcome::of(replay.arg(format!("--set=volumes.slab.stream={stream}"))).succeeds();
            let counters =
                |row: &Record| ["samples", "uploaded_bytes", "quality"].map(|column| row[column].clone());
            let rows: Vec<_> = bench.csv("run/frames.csv").iter().map(counters).collect();
            let summary = bench.json("run/summary.json");
            (rows, bench.text("run/events.csv"), ["data", "last_pictures"].map(|key| summary[key].clone()))
        });
        assert_eq!(cold, warm);
    }
}

#[test]
fn a_script_that_fails_during_the_warm_up_fails_on_the_same_frame_of_the_run() {
    let bench = slab("timeline: {frames: 4}");
    bench.run("plugin new mine").succeeds();
    bench.write("mine/script.rhai", "fn select(ready, frame) { if frame.frame == 2 { throw \"late\" } }");
    bench
        .run("replay scene.yaml -o run --plugins mine --set viewports.main.type=mine")
        .fails(2, &["frame 2: "]);
    bench.run("reproduce run --plugins mine").succeeds();
}

#[test]
fn percentiles_are_over_all_repeats_and_each_starts_from_an_empty_gpu() {
    let bench = slab("timeline: {frames: 4}");
    let said = bench.run("replay scene.yaml -o run --repeats 3").succeeds().stdout;
    assert!(said.contains("(n = 9); medians of 3 repeats"), "{said}");
    let (rows, summary) = (bench.csv("run/repeats.csv"), bench.json("run/summary.json"));
    assert_eq!((rows.len(), bench.csv("run/frames.csv").len()), (12, 4));
    let median = |rows: &[Record]| {
        let mut times: Vec<_> =
            rows.iter().filter(|row| row["frame"] != "0").map(|row| number(row, "gpu_ms")).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    let is_median =
        |spread: &serde_json::Value, rows| (spread["p50"].as_f64().unwrap() - median(rows)).abs() < 1e-9;
    assert!(is_median(&summary["viewports"]["main"]["gpu_ms"], &rows));
    for (repeat, rows) in rows.chunks(4).enumerate() {
        assert!(rows.iter().all(|row| number(row, "repeat") == repeat as f64));
        assert_eq!(number(&rows[0], "uploaded_bytes"), 32768.0);
        assert!(is_median(&summary["repeats"][repeat]["main"], rows));
    }
}

#[test]
fn a_sequence_has_each_frames_picture_at_the_viewports_size() {
    let bench = slab("timeline: {frames: 3, events: [{at: 1, set: {viewports.main.transfer.unit: 16}}]}");
    bench.write("run/pictures/mine.png", "mine");
    bench.run("replay scene.yaml -o run --pictures").succeeds();
    for (frame, depth) in [1.0, 2.0, 2.0_f64].into_iter().enumerate() {
        let alpha = (255.0 * (1.0 - (-depth).exp())).round() as u8;
        assert_eq!(bench.png(&format!("run/pictures/main.frame-00000{frame}.png")), [[255, 0, 0, alpha]; 96]);
    }

    let hurried = "--set viewports.main.pacing.controller=last-frame --set viewports.main.pacing.target=0.0001ms \
                   --set viewports.main.pacing.adapt=scale --set timeline.frames=2";
    bench.run(&format!("replay scene.yaml -o run --pictures --force {hurried}")).succeeds();
    assert!(number(&bench.csv("run/frames.csv")[1], "scale") < 1.0);
    assert_eq!(bench.png("run/pictures/main.frame-000001.png").len(), 96);
    assert!(!bench.path("run/pictures/main.frame-000002.png").exists(), "it was the earlier run's");
    assert_eq!(bench.text("run/pictures/mine.png"), "mine");
}

#[test]
fn names_stay_text() {
    let (bench, viewport, volume) = (slab(""), "=1+1,\"</title><script>a()</script>", "@<img src=x>&amp;");
    let scene = SLAB.replace("main:", &format!("'{viewport}':")).replace("slab:", &format!("'{volume}':"));
    bench.write("scene.yaml", scene + "timeline: {events: [{at: 2, set: {device.budget: 8 KiB}}]}");
    bench.run("replay scene.yaml -o run --pictures").succeeds();
    assert_eq!(
        bench.path("run/pictures").read_dir().unwrap().flatten().filter(|file| file.path().is_file()).count(),
        3
    );
    bench.run("reproduce run").succeeds();
    assert_eq!(bench.csv("run/frames.csv")[0]["viewport"], format!("'{viewport}"));
    assert!(bench.csv("run/events.csv").iter().any(|event| event["set"] == format!("'{volume}/full")));
    assert!(bench.json("run/summary.json")["viewports"][viewport].is_object());
    let report = bench.text("run/report.html");
    assert!(!report.contains("<script") && !report.contains("<img src=x"));
    assert!(report.contains("&lt;script&gt;") && report.contains("@&lt;img src=x&gt;&amp;amp;"));
}

#[test]
fn nothing_is_overwritten_unasked() {
    let bench = slab("");
    bench.write("run/notes.txt", "mine");
    bench.run("replay scene.yaml -o run").succeeds();
    let first = bench.text("run/frames.csv");
    bench.run("replay scene.yaml -o run").fails(2, &["frames.csv", "--force"]);
    bench.run("replay scene.yaml -o run --force --set device.budget=0").fails(2, &["device.budget"]);
    assert_eq!(bench.text("run/frames.csv"), first);
    bench.run("replay scene.yaml -o run --force --set timeline.frames=2").succeeds();
    assert_eq!((bench.csv("run/frames.csv").len(), bench.text("run/notes.txt")), (2, "mine".into()));

    bench.write("other/report.html", "mine");
    bench.run("replay scene.yaml -o other").fails(2, &["report.html", "--force"]);
    bench.run("replay scene.yaml -o slab.npy --force").fails(2, &["needs a folder"]);
}

#[test]
fn a_problem_on_the_way_is_reported_and_the_run_goes_on() {
    let bench = slab(
        "timeline: {frames: 4, events: [{at: 1, set: {device.budget: 1 B}}, {at: 3, set: {device.budget: 1 MiB}}]}",
    );
    bench.volume("slab.npy", [32; 3], |_| 1.0_f32);
    bench.run("replay scene.yaml -o run").fails(2, &["frame 1: ", "cannot be drawn"]);
    let drawn: Vec<bool> =
        bench.csv("run/frames.csv").iter().map(|row| !row["strategy"].is_empty()).collect();
    assert_eq!(drawn, [true, false, false, true]);
    assert_eq!(bench.json("run/summary.json")["viewports"]["main"]["gpu_ms"]["count"], 1);
    assert!(bench.text("run/report.html").contains("cannot be drawn"));
}

#[test]
fn a_run_that_is_stopped_keeps_its_frames_and_says_why() {
    let bench = slab("timeline: {frames: 4, events: [{at: 2, zoom: 1e300}]}");
    bench
        .run("replay scene.yaml -o run --set viewports.main.camera.height=null")
        .fails(2, &["frame 2: ", "target"]);
    assert_eq!(bench.csv("run/frames.csv").len(), 2);
    assert!(bench.json("run/summary.json")["stopped"].as_str().unwrap().starts_with("frame 2: "));
    assert!(bench.text("run/report.html").contains("stopped early"));
}

#[test]
fn a_frames_rows_are_on_disk_before_the_next_frame_starts() {
    let bench = slab("timeline: {frames: 2}\n");
    let mut replay =
        bench.command("replay scene.yaml -o run --interval 600s").stderr(Stdio::null()).spawn().unwrap();
    let lines = || std::fs::read_to_string(bench.path("run/frames.csv")).unwrap_or_default().lines().count();
    while lines() < 2 && replay.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    replay.kill().unwrap();
    replay.wait().unwrap();
    assert_eq!(bench.csv("run/frames.csv").len(), 1);
    assert!(bench.csv("run/events.csv").iter().any(|event| event["kind"] == "provision"));
}

#[test]
fn the_time_of_a_single_frame_is_said_to_include_the_upload() {
    let bench = slab("");
    assert!(bench.run("replay scene.yaml -o one").succeeds().stderr.contains("includes the upload"));
    assert!(
        !bench.run("replay scene.yaml -o two --set timeline.frames=2").succeeds().stderr.contains("upload")
    );
}

#[test]
fn a_bare_volume_is_timed_at_full_quality_unless_a_controller_is_set() {
    let bench = slab("");
    let hurried =
        "--set viewports.main.size=[16,16] --set timeline.frames=4 --set viewports.main.pacing.target=1us";
    let coarseness = |more: &str| -> f64 {
        bench.run(&format!("replay slab.npy -o run --force {hurried} {more}")).succeeds();
        bench.csv("run/frames.csv")[3]["coarseness"].parse().unwrap()
    };
    assert_eq!(coarseness(""), 1.0);
    assert!(coarseness("--set viewports.main.pacing.controller=predictive") > 1.0);
    let in_window = voxbench::scene::Document::open(&bench.path("slab.npy")).unwrap().for_window();
    assert_eq!(in_window.as_written().value("viewports.main.pacing.controller"), "predictive");
}

#[test]
fn a_refused_strategy_is_warned_of_once_from_its_first_frame() {
    let bench =
        slab("    strategy: full\ntimeline: {frames: 4, events: [{at: 2, set: {device.budget: 16 KiB}}]}");
    let said = bench.run("replay scene.yaml -o run --repeats 2").succeeds().stderr;
    assert_eq!(said.matches("was refused").count(), 1, "{said}");
    assert!(said.contains("warning: viewport `main`, frame 2: `full` was refused, and `"), "{said}");
    assert!(bench.json("run/summary.json")["refusals"]["main"].as_str().unwrap().contains("16.0 KiB"));
}

#[test]
fn events_after_the_last_frame_are_warned_of() {
    let bench = slab("timeline: {events: [{at: 1, orbit: 5}, {at: 2, zoom: 2}]}");
    bench.write("sweep.yaml", "scene: scene.yaml\nfactors: {viewports.main.params.step: [1]}");
    for command in ["check scene.yaml", "check sweep.yaml", "replay scene.yaml -o run --force"] {
        let said =
            |frames: u32| bench.run(&format!("{command} --set timeline.frames={frames}")).succeeds().stderr;
        assert!(
            said(2).contains(
                "1 event(s) never happen, since the last frame is 1: timeline.events.1 is at frame 2"
            )
        );
        assert!(!said(3).contains("never happen"));
    }
}
