//! Transfer functions from presets, and `voxbench presets`.

use serde_json::{Value, json};

use crate::support::Bench;

/// Red, and half opaque per world unit from 100 on.
const SLICER: &str = "1\n1\n0.9\n0.1\n0.2\n10\n4 50 0 100 0.5\n4 0 1 255 1\n8 50 1 0 0 100 1 0 0\n";
const PARAVIEW: &str = r#"[
  {"Name": "Ramp", "RGBPoints": [5, 0, 0, 0, 9, 1, 1, 1]},
  {"Name": "Fog", "RGBPoints": [0, 0, 0, 1, 8, 0, 0, 1], "Points": [0, 0, 0.5, 0, 8, 0.25, 0.5, 0]}
]"#;

/// A scene in a folder of its own, whose values run from 100 to 400 and whose `transfer` is on line 5.
fn scene(transfer: &str) -> Bench {
    let bench = Bench::new();
    bench.volume("ramp.npy", [4; 3], |at| 100 + 100 * at.x as u16);
    bench.write("scenes/red.vp", SLICER);
    bench.write("scenes/maps.json", PARAVIEW);
    let volumes = "volumes: {ramp: {path: ../ramp.npy, spacing: [0.5, 0.5, 0.5]}}";
    let viewports = format!("viewports:\n  main:\n    size: [4, 4]\n    transfer: {transfer}\n");
    bench.write("scenes/scene.yaml", format!("{volumes}\n{viewports}"));
    bench
}

/// The transfer function that a replay records.
fn resolved(transfer: &str, arguments: &str) -> Value {
    let bench = scene(transfer);
    bench.run(&format!("replay scenes/scene.yaml -o run {arguments}")).succeeds();
    bench.json("run/summary.json")["scene"]["viewports"]["main"]["transfer"].clone()
}

fn point(value: f64, color: [f64; 3], opacity: f64) -> Value {
    json!({"value": value, "color": color, "opacity": opacity})
}

#[test]
fn a_file_beside_the_scene_becomes_explicit_points_with_its_own_unit() {
    let red = [point(50.0, [1.0, 0.0, 0.0], 0.0), point(100.0, [1.0, 0.0, 0.0], 0.5)];
    assert_eq!(resolved("{path: red.vp}", ""), json!({"unit": 1.0, "points": red}));
    let fog = [point(200.0, [0.0, 0.0, 1.0], 0.0), point(300.0, [0.0, 0.0, 1.0], 0.25)];
    let moved = "{path: maps.json, preset: fog, range: [200, 300]}";
    assert_eq!(resolved(moved, ""), json!({"unit": 1.0, "points": fog}));
    assert_eq!(resolved("{path: red.vp, unit: 3}", "")["unit"], 3.0);
}

#[test]
fn a_colour_map_spans_the_data_and_has_the_automatic_opacities() {
    let (automatic, ramp) = (resolved("{}", ""), resolved("{path: maps.json, preset: Ramp}", ""));
    assert_eq!(ramp["unit"], 0.5);
    let points = ramp["points"].as_array().unwrap();
    for point in points {
        let share = (point["value"].as_f64().unwrap() - 100.0) / 300.0;
        assert!((point["color"][1].as_f64().unwrap() - share).abs() < 1e-6, "{point}");
    }
    for wanted in automatic["points"].as_array().unwrap() {
        let is_same = |point: &Value| ["value", "opacity"].iter().all(|key| point[key] == wanted[key]);
        assert!(points.iter().any(is_same), "{wanted} in {ramp}");
    }
    let opaque = [point(0.0, [0.0; 3], 1.0), point(100.0, [0.5; 3], 1.0), point(200.0, [1.0; 3], 1.0)];
    let slice = resolved("{preset: gray, range: [0, 200]}", "--set viewports.main.type=slice");
    assert_eq!(slice["points"].as_array().unwrap()[..3], opaque);
}

#[test]
fn mistakes_name_their_line_and_a_way_out() {
    for (transfer, cause) in [
        ("{preset: ct-bones}", "did you mean `ct-bone`?"),
        ("{path: maps.json}", "choose one of `Ramp`, `Fog`"),
        ("{path: maps.json, preset: Rampe}", "did you mean `Ramp`?"),
        ("{path: gone.vp}", "gone.vp"),
        ("{preset: gray, range: [2, 1]}", "must be below"),
        ("{range: [1, 2]}", "belongs with `preset`"),
    ] {
        scene(transfer).run("check scenes/scene.yaml").fails(2, &["scene.yaml:5", cause]);
    }
    let bench = scene("{points: [{value: 0, opacity: 1}]}");
    bench
        .run("check scenes/scene.yaml --set viewports.main.transfer.preset=mri")
        .fails(2, &["has `points` too"]);
    bench.run(r#"check scenes/scene.yaml --set viewports.main.transfer={"preset":"mri"}"#).succeeds();
    bench.run("render scenes/red.vp -o out.png").fails(2, &["red.vp", "`transfer.path`"]);
}

#[test]
fn presets_are_listed() {
    let bench = scene("{}");
    assert!(bench.run("presets").succeeds().stdout.lines().any(|line| line.starts_with("viridis ")));
    let listed = bench.run("presets scenes/maps.json").succeeds().stdout;
    let words = listed.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words, "Ramp colour over the data's range Fog colour and opacity from 0 to 8");
}
