//! What a live session draws, and what it survives.

use std::io::Write;
use std::time::Duration;

use voxbench::scene::{Command, Document, Point};
use voxbench::session::{Live, Options, Playback, Request};
use voxbench::strategy::State;

use crate::fixtures::{Watched, eventually, scene, scene_text};
use crate::support::Bench;

#[test]
fn a_bad_scene_is_refused_at_the_start() {
    let document = Document::open(&scene(&Bench::new(), "type: dvrr")).unwrap();
    let error = Live::start(document, Options::default(), || ()).err().unwrap().to_string();
    assert!(error.contains("scene.yaml:5") && error.contains("did you mean `dvr`?"), "{error}");
}

#[test]
fn a_moving_view_is_coarse_and_at_rest_it_settles_on_the_fixed_picture_and_stops_drawing() {
    let bench = Bench::new();
    let [fixed, mut paced] = ["", "pacing: {controller: predictive, target: 1 us}"].map(|keys| {
        let document = bench.write(&format!("{}.yaml", keys.len()), scene_text(keys));
        let mut watched = Watched::start(&document, Options::default());
        watched.set("viewports.main.size", [256, 256]).settle();
        (0..3).for_each(|_| watched.send(Request::Apply(Command::Orbit(5.0))).settle());
        watched
    });
    let qualities: Vec<_> =
        paced.frames.iter().flat_map(|frame| &frame.rows).map(|row| row.quality).collect();
    assert!(qualities.ends_with(&[Some(State::Reduced), Some(State::Lossless)]), "{qualities:?}");
    assert!(paced.picture() == fixed.picture());

    let drawn = paced.frames.len();
    std::thread::sleep(Duration::from_millis(500));
    paced.receive();
    assert_eq!(paced.frames.len(), drawn);
}

#[test]
fn frames_are_finished_while_the_camera_never_rests() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, "type: plain"), Options::default());
    watched.set("viewports.main.size", [512, 512]).settle();
    let drawn = watched.frames.len();
    assert!(eventually(|| {
        watched.send(Request::Apply(Command::Orbit(1.0))).receive();
        watched.frames.len() >= drawn + 3
    }));
}

#[test]
fn a_refused_edit_changes_nothing_and_is_explained() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, ""), Options::default());
    let before = watched.snapshot.status.scene.clone();
    watched.set("viewports.main.params.step", 0).settle();
    assert!(watched.errors[0].contains("params.step: it must be at least"), "{:?}", watched.errors);
    assert_eq!(watched.snapshot.status.scene, before);
}

#[test]
fn a_budget_too_small_for_any_grid_keeps_the_picture() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, ""), Options::default());
    let picture = watched.picture();
    watched.set("device.budget", 1).set("viewports.main.size", [64, 64]).settle();
    assert!(watched.problems().contains("the budget is 1 B"), "{}", watched.problems());
    assert!(watched.picture() == picture);
}

/// A volume whose header is sound, so that only reading it shows that it ends early.
fn truncated_volume(bench: &Bench) -> std::path::PathBuf {
    let header = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 32 32 32\nencoding: gzip\n\n";
    let mut file = flate2::write::GzEncoder::new(Vec::from(header), flate2::Compression::none());
    file.write_all(&[7; 32 * 32 * 32]).unwrap();
    bench.write("short.nrrd", &file.finish().unwrap()[..20_000])
}

#[test]
fn the_session_survives_opening_bad_files() {
    let bench = Bench::new();
    let path = scene(&bench, "");
    let mut watched = Watched::start(&path, Options::default());
    watched.set("viewports.main.camera.fov", 50).settle();
    let picture = watched.picture();
    let bad = [
        bench.path("absent.nii"),
        bench.write("junk.nii", "junk"),
        bench.write("wrong.yaml", "viewports: 3"),
        truncated_volume(&bench),
    ];
    for file in bad {
        watched.send(Request::Open(file.clone())).settle();
        let error = watched.errors.pop().unwrap();
        assert!(error.contains(file.file_name().unwrap().to_str().unwrap()), "{error}");
        assert_eq!((watched.snapshot.document.path(), &*watched.problems()), (&*path, ""));
        assert!(watched.picture() == picture, "after {error}");
    }
    scene(&bench, "type: mip");
    watched.until(|watched| watched.snapshot.status.viewports["main"].plugin.name == "mip");
}

#[test]
fn a_first_volume_that_ends_early_keeps_what_was_drawn() {
    let bench = Bench::new();
    let watched = Watched::start(&truncated_volume(&bench), Options::default());
    assert!(watched.problems().contains("short.nrrd"), "{}", watched.problems());
    assert!(watched.pictures.contains_key("main"));
}

#[test]
fn the_timeline_plays_to_its_end_and_can_be_played_again() {
    let bench = Bench::new();
    let timeline = "timeline: {frames: 5, events: [{at: 2, set: {device.budget: 1 MiB}}]}";
    let mut watched =
        Watched::start(&bench.write("scene.yaml", scene_text("") + timeline), Options::default());
    watched.frames.clear();
    watched.send(Request::Play(true)).settle();
    let squeezed: Vec<_> = watched.frames.iter().map(|frame| frame.rows[0].budget_bytes == 1 << 20).collect();
    assert_eq!(squeezed, [false, false, true, true, true]);
    assert_eq!(watched.snapshot.playback, Playback { playing: false, played: 5, frames: 5 });
    watched.send(Request::Play(true)).settle();
    let again: Vec<_> =
        watched.frames[5..].iter().map(|frame| frame.rows[0].budget_bytes == 1 << 20).collect();
    assert_eq!(again, squeezed);
}

#[test]
fn a_save_leaves_out_what_the_timeline_has_set_but_not_what_the_user_has() {
    let bench = Bench::new();
    let (seed, jitter) = ("viewports.main.params.seed", "viewports.main.params.jitter");
    let events = format!(
        "[{{at: 0, set: {{{seed}: 5, {jitter}: true}}}}, {{at: 1, set: {{{seed}: 6, device.budget: 1 MiB}}}}]"
    );
    let text = |params| scene_text(params) + &format!("timeline: {{frames: 2, events: {events}}}\n");
    let path = bench.write("scene.yaml", text("params: {seed: 1}"));
    let mut watched = Watched::start(&path, Options::default());
    watched.send(Request::Play(true)).settle();
    watched.set(jitter, true).send(Request::Save(path.clone())).settle();
    assert_eq!(std::fs::read_to_string(path).unwrap(), text("params: {seed: 1, jitter: true}"));
    assert_eq!(watched.snapshot.playback.played, 0);
}

#[test]
fn an_opened_preset_goes_to_the_viewports_and_outlives_its_file() {
    let bench = Bench::new();
    let mut watched =
        Watched::start(&scene(&bench, "transfer: {points: [{value: 0, opacity: 1}]}"), Options::default());
    let map = |name| format!(r#"{{"Name": "{name}", "RGBPoints": [0, 0, 1, 0], "OpacityPoints": [0, 0.5]}}"#);
    let file = bench.write("presets/green.json", format!("[{}, {}]", map("first"), map("second")));
    watched.send(Request::Open(file.clone())).settle();
    std::fs::remove_file(file).unwrap();
    watched.send(Request::Apply(Command::Orbit(5.0))).settle();
    assert_eq!(watched.errors, [""; 0]);
    let viewport = &watched.snapshot.status.viewports["main"];
    assert_eq!(viewport.transfer.points, [Point { value: 0.0, color: [0.0, 1.0, 0.0], opacity: 0.5 }]);
    assert_eq!(viewport.presets_in_file, ["first", "second"]);
}
