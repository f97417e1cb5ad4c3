//! `voxbench reproduce`, and seeking in a run.

use voxbench::measure::{Reproduction, Sought, StoredRun};

use crate::program::{Record, slab};
use crate::support::Bench;

/// Every way in which a clock can steer a frame, with data that arrives and a budget that falls.
const PACED: &str = "
device: {refill: {time: 0.3 ms}}
volumes:
  ball: {path: ball.npy, stream: {rate: 12, order: random, passes: [lossy, full]}}
viewports:
  last: {size: [24, 24], pacing: {controller: last-frame, target: 40%}}
  probed: {size: [128, 64], params: {step: 2}, pacing: {controller: predictive, target: 40%, watch: [krls]}}
  bricks: {type: bricked, size: [16, 16], pacing: {controller: two-pass, target: 40%}}
timeline:
  frames: 12
  events:
    - {until: 11, orbit: 70, zoom: 1.3}
    - {at: 8, set: {device.budget: 120 KiB}}
";

fn paced(options: &str) -> Bench {
    let bench = Bench::new();
    bench.volume("ball.npy", [32; 3], |at| (255.0 - 12.0 * (at.as_vec3() - 15.5).length()) as u8);
    bench.write("scene.yaml", PACED);
    bench.run(&format!("replay scene.yaml -o run --pictures {options}")).succeeds();
    bench
}

fn rows(bench: &Bench, run: &str) -> Vec<Record> {
    let mut rows = bench.csv(&format!("{run}/frames.csv"));
    rows.iter_mut().for_each(|row| _ = row.remove("other_bytes"));
    rows
}

#[test]
fn every_decision_and_pixel_of_a_paced_run_comes_again() {
    for options in ["", "--gpus 2 --set viewports.probed.pacing.tint=true"] {
        let bench = paced(options);
        bench.write("scene.yaml", "changed since");
        let said = bench.run("reproduce run -o again --pictures").succeeds().stdout;
        assert!(said.contains("12 frame(s)") && said.contains("36 stored picture(s)"), "{said}");
        assert_eq!(rows(&bench, "again"), rows(&bench, "run"));
        for file in ["events.csv", "forecasts.csv", "timings.csv", "pictures/probed.frame-000010.png"] {
            let [first, second] =
                ["run", "again"].map(|run| std::fs::read(bench.path(&format!("{run}/{file}"))));
            assert_eq!(first.unwrap(), second.unwrap(), "{file}");
        }
        assert_eq!(bench.json("again/summary.json")["reproduces"], "run");
    }
}

#[test]
fn given_the_same_gpu_times_controllers_choose_alike_with_and_without_a_wait_for_the_display() {
    let bench = paced("--interval 16ms");
    bench.run("reproduce run -o again").succeeds();
    assert_eq!(rows(&bench, "again"), rows(&bench, "run"));
}

#[test]
fn seeking_in_any_order_gives_the_stored_pictures() {
    let bench = paced("");
    let run = StoredRun::open(&bench.path("run")).unwrap();
    let mut reproduction =
        Reproduction::open(run.clone(), &run.document().unwrap(), Default::default()).unwrap();
    for frame in [9, 2, 2, 3, 11, 0] {
        let Sought { pictures, difference, .. } = reproduction.seek(frame).unwrap();
        assert_eq!((pictures.len(), difference), (3, None));
        for (viewport, picture) in pictures {
            let mut png = Vec::new();
            picture.write_png(&mut png, None).unwrap();
            assert_eq!(png, std::fs::read(run.picture_file(frame.into(), &viewport).unwrap()).unwrap());
        }
    }
    assert!(reproduction.seek(12).err().unwrap().to_string().contains("no frame 12"));
}

#[test]
fn changed_data_and_shaders_are_named_with_the_first_frame_that_differs() {
    let bench = slab("timeline: {frames: 3}");
    bench.run("replay scene.yaml -o run").succeeds();
    bench.volume("slab.npy", [32; 3], |_| 101_u8);
    bench
        .run("reproduce run")
        .fails(1, &["volume `slab` (time step 0) no longer matches", "inputs have changed"]);
    bench.volume("moved.npy", [32; 3], |_| 100_u8);
    bench.run("reproduce run --set volumes.slab.path=moved.npy").succeeds();
    let coarser = "reproduce run --set viewports.main.params.step=1";
    bench.run(coarser).fails(1, &["frame 0 is the first that differs", "of `main`"]);
    let bluer = "reproduce run --set viewports.main.transfer.points.0.color.2=1";
    bench.run(bluer).fails(1, &["frame 2 ", "the picture of `main` has other pixels"]);

    bench.run("plugin new mine").succeeds();
    bench.run("replay scene.yaml -o own --plugins mine --set viewports.main.type=mine").succeeds();
    bench.write("mine/main.wgsl", bench.text("mine/main.wgsl") + "// edited\n");
    bench.run("reproduce own --plugins mine").fails(1, &["shader `mine::main` no longer matches"]);
}

#[test]
fn a_run_of_another_adapter_keeps_that_adapters_budget() {
    let bench = slab("timeline: {frames: 2}");
    bench.run("replay scene.yaml -o run --set device.budget=8KiB").succeeds();
    let (mut summary, mut scene) = (bench.json("run/summary.json"), bench.json("run/scene.json"));
    (summary["adapter"]["name"], summary["adapter"]["memory"]) = ("Tiny".into(), 8192.into());
    scene["device"] = serde_json::json!({});
    bench.write("run/summary.json", summary.to_string());
    bench.write("run/scene.json", scene.to_string());
    assert!(bench.run("reproduce run").succeeds().stderr.contains("the run was made on Tiny"));
}

#[test]
fn a_run_finds_its_data_after_it_or_its_whole_project_has_moved() {
    let bench = slab("");
    let rename = |from: &str, to: &str| std::fs::rename(bench.path(from), bench.path(to)).unwrap();
    bench.write("project/scene.yaml", bench.text("scene.yaml"));
    rename("slab.npy", "project/slab.npy");
    bench.run("replay project/scene.yaml -o project/runs/a").succeeds();
    rename("project/runs/a", "alone");
    bench.run("reproduce alone").succeeds();
    rename("alone", "project/runs/a");
    rename("project", "archive");
    bench.run("reproduce archive/runs/a").succeeds();
}

#[test]
fn a_damaged_run_is_refused_by_its_file_and_is_never_overwritten() {
    let bench = slab("timeline: {frames: 4}");
    bench.run("reproduce .").fails(2, &["not the folder of a run"]);
    bench.run("replay scene.yaml -o run").succeeds();
    bench.run("reproduce run -o ./run --force").fails(2, &["being reproduced"]);
    for file in ["frames.csv", "timings.csv", "scene.json", "summary.json"] {
        let (name, whole) = (format!("run/{file}"), bench.text(&format!("run/{file}")));
        bench.write(&name, &whole[..whole[..whole.len() / 2].rfind(',').unwrap() - 9]);
        bench.run("reproduce run").fails(2, &[file]);
        bench.write(&name, whole);
    }
    bench.write("run/summary.json", r#"{"format_version": 9}"#);
    bench.run("reproduce run").fails(2, &["version 1, not 9"]);
    std::fs::remove_file(bench.path("run/summary.json")).unwrap();
    bench.run("reproduce run").fails(2, &["killed"]);
}
