//! Saving shaders and scenes under a live session.

use std::path::Path;

use serde_json::json;
use voxbench::session::{Choice, Options, Request};
use voxbench::strategy::EventKind;

use crate::fixtures::{FLAT_MAIN, Watched, flat_plugin, scene, scene_text, tint};
use crate::support::Bench;

/// The ways in which editors save.
const SAVES: [fn(&Path, &str); 3] = [
    |path, text| {
        let draft = path.with_extension("tmp");
        std::fs::write(&draft, text).unwrap();
        std::fs::rename(draft, path).unwrap();
    },
    |path, text| {
        std::fs::remove_file(path).unwrap();
        std::fs::write(path, text).unwrap();
    },
    |path, text| std::fs::write(path, text).unwrap(),
];

fn five_of_each_save() -> impl Iterator<Item = (u8, fn(&Path, &str))> {
    (1..).zip(SAVES.into_iter().flat_map(|save| [save; 5]))
}

#[test]
fn every_save_of_a_shader_shows_however_the_editor_saves() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, "type: flat"), flat_plugin(&bench, [0; 3]));
    let provisions = watched.count(EventKind::Provision);
    for (number, save) in five_of_each_save() {
        save(&bench.path("plugins/flat/tint.wgsl"), &tint([number, 0, 0]));
        watched.until(|watched| watched.shows([number, 0, 0]) && watched.problems().is_empty());
    }
    assert_eq!(watched.count(EventKind::Provision), provisions, "the textures are kept");
}

#[test]
fn every_save_of_the_scene_shows_however_the_editor_saves() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, ""), Options::default());
    for (seed, save) in five_of_each_save() {
        save(&bench.path("scene.yaml"), &scene_text(&format!("params: {{seed: {seed}}}")));
        watched.until(|watched| watched.snapshot.status.viewports["main"].params.get("seed") == seed);
    }
    assert_eq!(watched.problems(), "");
}

#[test]
fn a_broken_shader_keeps_the_last_picture_names_its_line_and_recovers() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, "type: flat"), flat_plugin(&bench, [0, 0, 0]));
    let wrong_binding = FLAT_MAIN.replace("tint(), 1.0", "tint(), absent[0]")
        + "@group(0) @binding(40) var<storage> absent: array<f32>;\n";
    let breakages = [
        ("main.wgsl", String::new(), "main.wgsl"),
        ("main.wgsl", FLAT_MAIN.replace("fn main", "fn other"), "main.wgsl:"),
        ("main.wgsl", wrong_binding, "main.wgsl:12"),
        ("tint.wgsl", tint([9; 3]).replace("return", "return oops +"), "tint.wgsl:2"),
        ("plugin.yaml", "version: 1\nmarchs: true\n".into(), "plugin.yaml:2"),
    ];
    for (good, (file, text, place)) in (0..).zip(breakages) {
        bench.write(&format!("plugins/flat/{file}"), text);
        watched.until(|watched| watched.problems().contains(place));
        assert!(watched.shows([0, good, 0]), "{place}: the last good picture stays");
        assert!(watched.snapshot.status.viewports["main"].problem.is_some(), "{place}: it is marked stale");

        flat_plugin(&bench, [0, good + 1, 0]);
        watched.until(|watched| watched.shows([0, good + 1, 0]) && watched.problems().is_empty());
    }
}

#[test]
fn a_saved_scene_keeps_the_moved_camera_and_the_textures() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, ""), Options::default());
    watched.set("viewports.main.camera", json!({"position": [90, -40, 50]})).settle();
    let (camera, picture) = (watched.snapshot.status.viewports["main"].camera, watched.picture());
    let provisions = watched.count(EventKind::Provision);

    scene(&bench, "params: {ambient: 1}");
    watched.until(|watched| watched.picture() != picture);
    assert_eq!(watched.snapshot.status.viewports["main"].camera, camera);
    assert_eq!(watched.count(EventKind::Provision), provisions);

    scene(&bench, "camera: {position: [0, -99, 0]}");
    watched.until(|watched| watched.snapshot.status.viewports["main"].camera.position.y == -99.0);
}

#[test]
fn a_broken_scene_keeps_the_last_picture_names_its_line_and_recovers() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, ""), Options::default());
    let picture = watched.picture();
    for (text, cause) in [(String::new(), "the scene is empty"), (scene_text("typ: mip"), "scene.yaml:5")] {
        bench.write("scene.yaml", text);
        watched.until(|watched| watched.problems().contains(cause));
        assert!(watched.snapshot.stale.is_some() && watched.picture() == picture);
    }
    scene(&bench, "type: mip");
    watched.until(|watched| watched.problems().is_empty() && watched.picture() != picture);
}

#[test]
fn an_edit_that_the_saved_scene_contradicts_is_dropped_and_the_camera_stays() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, "type: isosurface"), Options::default());
    watched.set("viewports.main.params.iso", 100).set("viewports.main.camera.fov", 50).settle();
    scene(&bench, "type: mip");
    watched.until(|watched| watched.snapshot.editing.conflict);
    watched.send(Request::Resolve(Choice::Both));
    watched.until(|watched| watched.snapshot.status.viewports["main"].plugin.name == "mip");
    assert_eq!(watched.snapshot.status.scene.viewports["main"].camera.fov, Some(50.0));
    assert!(watched.errors[0].contains("params.iso"), "{:?}", watched.errors);
}

#[test]
fn a_scene_that_names_a_missing_type_is_drawn_once_the_type_is_written() {
    let bench = Bench::new();
    let options = flat_plugin(&bench, [0; 3]);
    std::fs::remove_dir_all(bench.path("plugins/flat")).unwrap();
    let mut watched = Watched::start(&scene(&bench, ""), options);
    scene(&bench, "type: flat");
    watched.until(|watched| watched.problems().contains("unknown type `flat`"));
    flat_plugin(&bench, [1, 2, 3]);
    watched.until(|watched| watched.shows([1, 2, 3]) && watched.problems().is_empty());
}
