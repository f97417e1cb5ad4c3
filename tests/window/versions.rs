//! What a save did, against the version before it.

use std::sync::Arc;

use voxbench::plugin::Locations;
use voxbench::session::{Options, Request, Version};

use crate::fixtures::{Watched, eventually, flat_plugin, scene, tint};
use crate::support::Bench;
use crate::user::User;

const TINT: &str = "plugins/flat/tint.wgsl";

/// Waits for the version of `main` with a number.
fn version(watched: &mut Watched, number: usize) -> Arc<Version> {
    let newest = |watched: &Watched| watched.snapshot.findings.versions.get("main")?.last().cloned();
    watched.until(|watched| newest(watched).is_some_and(|version| version.number == number));
    newest(watched).unwrap()
}

#[test]
fn each_save_is_measured_against_the_last_good_one_in_the_viewports_that_it_affects() {
    let bench = Bench::new();
    let path = scene(&bench, "type: flat\n  other: {size: [16, 16]}");
    let mut watched = Watched::start(&path, flat_plugin(&bench, [0; 3]));
    bench.write(TINT, tint([51; 3]));
    let first = version(&mut watched, 1);
    let effect = first.effect.clone().unwrap();
    let (psnr, largest) = effect.difference.unwrap();
    assert!((largest - 0.2).abs() < 1e-6 && (psnr - 13.979).abs() < 1e-2, "{effect:?}");
    assert_eq!((effect.before_ms.len(), effect.after_ms.len()), (5, 5));
    assert!(first.files[0].ends_with("tint.wgsl"));

    bench.write(TINT, "fn tint( {");
    watched.until(|watched| !watched.problems().is_empty());
    watched.set("viewports.main.camera.fov", 50).settle();
    bench.write(TINT, tint([51; 3]) + "// The same again.\n");
    assert_eq!(version(&mut watched, 2).effect.clone().unwrap().difference, None);
    assert!(!watched.snapshot.findings.versions.contains_key("other"));
}

#[test]
fn a_version_whose_texture_was_filled_again_is_not_timed_again() {
    let bench = Bench::new();
    for folder in ["shaders", "plugins/dvr"] {
        for file in std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap().flatten() {
            bench.write(
                &format!("{folder}/{}", file.file_name().display()),
                std::fs::read(file.path()).unwrap(),
            );
        }
    }
    let locations = Locations { source: Some(bench.path("")), ..Locations::default() };
    let mut watched = Watched::start(&scene(&bench, ""), Options { locations, ..Options::default() });
    let fill = "shaders/fill_distances.wgsl";
    bench.write(fill, std::fs::read_to_string(bench.path(fill)).unwrap() + "// Saved.\n");
    let effect = version(&mut watched, 1).effect.clone().unwrap();
    assert_eq!((effect.before_ms.len(), effect.difference), (1, None));
}

#[test]
fn a_save_is_not_blamed_for_a_camera_that_moved() {
    let bench = Bench::new();
    let path = scene(
        &bench,
        "type: flat\ntimeline: {frames: 100000, events: [{at: 0, until: 100000, orbit: 9000}]}",
    );
    let mut watched = Watched::start(&path, flat_plugin(&bench, [0; 3]));
    watched.send(Request::Play(true));
    bench.write(TINT, tint([9; 3]));
    assert!(eventually(|| {
        watched.receive();
        watched.shows([9; 3])
    }));
    // The frame that first shows the save may be the timeline's first, on which nothing moves yet.
    let played = watched.snapshot.playback.played;
    assert!(eventually(|| {
        watched.receive();
        watched.snapshot.playback.played > played
    }));
    assert!(version(watched.send(Request::Play(false)), 1).effect.is_err());
}

#[test]
fn the_window_lists_saves_and_says_when_a_pinned_one_is_of_another_view() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, "type: flat"), flat_plugin(&bench, [0; 3]));
    bench.write(TINT, tint([51; 3]));
    assert!(eventually(|| user.waits().sees("Version 1: ")));
    assert!(user.clicks("Edits").sees("PSNR 14.0 dB, largest error 0.200"));
    assert!(user.clicks("Pin 0 as A").sees("A: version 0") && !user.sees("have changed since"));
    assert!(user.drags("main").sees("have changed since"));
    assert!(!user.clicks("Pin 0 as A").sees("A: version 0"));
}
