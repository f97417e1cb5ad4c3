//! Recording what is done in the window, and replaying it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::channel;

use eframe::egui::Role;
use voxbench::measure::{Replay, Reproduction, RunFolder, StoredRun};
use voxbench::scene::{Document, Timeline};
use voxbench::session::{DisplayPicture, Frame, Options, Request};
use voxbench::strategy::{Event, EventKind};

use crate::fixtures::{Watched, scene, scene_text};
use crate::support::Bench;
use crate::user::User;

/// The events of the frames since the last frame 0.
fn events(frames: &[Frame]) -> Vec<Event> {
    let start = frames.iter().rposition(|frame| frame.index == 0).unwrap();
    frames[start..].iter().flat_map(|frame| frame.events.clone()).collect()
}

/// Replays a recording, and asserts that it has a session's events and ends on its pictures.
#[track_caller]
fn assert_replays(recording: &Path, frames: &[Frame], pictures: &HashMap<String, DisplayPicture>) {
    let (folder, document, mut replayed) =
        (recording.with_extension("run"), Document::open(recording).unwrap(), Vec::new());
    let replay = Replay::open(&document, Options::default()).unwrap();
    replay.run(&RunFolder::new(&folder, false).unwrap(), None, |frame| replayed.push(frame.clone())).unwrap();
    assert_eq!(events(&replayed), events(frames));

    let last = frames.last().unwrap().index;
    assert_eq!(replayed.last().unwrap().index, last);
    let mut run =
        Reproduction::open(StoredRun::open(&folder).unwrap(), &document, Options::default()).unwrap();
    for (name, picture) in run.seek(last as u32).unwrap().pictures {
        let shown = &pictures[&name];
        assert_eq!(picture.size, shown.size);
        assert!(shown.pixels.iter().any(|pixel| pixel[3] > 0), "there is something to see");
        // On a screen no colour exceeds its alpha.
        let channels = picture
            .pixels
            .iter()
            .flat_map(|pixel| pixel.map(|channel| channel.min(pixel[3])))
            .zip(shown.pixels.as_flattened());
        let errors = channels.map(|(float, &byte)| (float * 255.0 - f32::from(byte)).abs());
        let worst = errors.fold(0.0, f32::max);
        assert!(worst < 0.501, "{name} differs by {worst} levels, which is more than rounding");
    }
}

#[test]
fn the_replay_of_a_recorded_window_session_has_its_events_and_its_final_picture() {
    let bench = Bench::new();
    bench.volume("ball.npy", [64; 3], |at| (255.0 - 6.0 * (at.as_vec3() - 24.0).length()) as u8);
    let scene = bench.write(
        "scene.yaml",
        "# My ball\nvolumes: {ball: {path: ball.npy}}\n\
         viewports: {main: {params: {step: 4}, pacing: {controller: last-frame, target: 0.001 ms}}}\n",
    );
    let (mut user, (sender, updates)) = (User::opens(&scene, Options::default()), channel());
    user.0
        .state_mut()
        .observe(move |frames, pictures| sender.send((frames.to_vec(), pictures.clone())).unwrap());
    // What went before leaves textures behind, which a replay would not have.
    user.chooses("Strategy", "reduced").drags("main");

    let recording = bench.write("elsewhere/other", "").with_file_name("session.yaml");
    user.clicks("Record…").enters(Role::TextInput, "File", recording.to_str().unwrap());
    user.drags("main").chooses("Strategy", "automatic").clicks("lighting");
    user.enters(Role::SpinButton, "Budget", "0.1").drags("main");
    user.clicks("Stop recording");
    assert!(user.sees("Recorded ") && user.sees("Record…"));

    let (frames, pictures): (Vec<_>, Vec<_>) = updates.try_iter().unzip();
    let frames = frames.concat();
    assert!(events(&frames).iter().any(|event| event.kind == EventKind::Evict));
    assert!(frames.iter().any(|frame| frame.rows[0].coarseness > Some(1.0)), "the controller was at work");
    assert_replays(&recording, &frames, &pictures.into_iter().flatten().collect());
    let text = std::fs::read_to_string(recording).unwrap();
    for part in ["# My ball", "../ball.npy", "viewports.main.camera.position: [", "refine: true}"] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn a_timeline_that_plays_while_data_streams_is_recorded_with_its_paint() {
    let bench = Bench::new();
    let timeline = "timeline: {events: [{until: 4, orbit: 50, play: 1}, \
                    {at: 4, paint: {volume: head, origin: [0, 0, 0], size: [9, 9, 32], value: 900}}, {at: 5, zoom: 1.1}]}";
    let text = scene_text("type: dvr").replace("frames: 3", "frames: 3, stream: {rate: 8}");
    let scene =
        bench.write("scene.yaml", format!("{text}  bricks: {{type: bricked, size: [32, 32]}}\n{timeline}"));
    let (mut watched, recording) = (Watched::start(&scene, Options::default()), bench.path("recording.yaml"));
    watched.send(Request::Record(Some(recording.clone()))).send(Request::Play(true)).settle();
    watched.send(Request::Record(None)).settle();
    assert_replays(&recording, &watched.frames, &watched.pictures);
    assert!(std::fs::read_to_string(recording).unwrap().contains("paint"));
}

#[test]
fn quitting_or_opening_another_scene_saves_the_recording() {
    let bench = Bench::new();
    let other = bench.write("other.yaml", scene_text("type: mip"));
    for leaving in [Some(Request::Open(other)), None] {
        let (mut watched, recording) =
            (Watched::start(&scene(&bench, ""), Options::default()), bench.path("recording.yaml"));
        watched.send(Request::Record(Some(recording.clone()))).settle();
        watched.set("viewports.main.params.step", 2).settle();
        match leaving {
            Some(request) => {
                watched.send(request).until(|watched| watched.snapshot.recorded_frames.is_none())
            }
            None => drop(watched),
        }
        let saved = Document::read(&recording).unwrap();
        assert_eq!(Timeline::read(&saved).unwrap().frames(), 2);
        assert!(saved.text().contains("step: 2") && !saved.text().contains("mip"), "{}", saved.text());
    }
}

#[test]
fn a_recording_spares_the_open_scene_and_outlasts_a_failed_save() {
    let bench = Bench::new();
    let scene = scene(&bench, "");
    let (mut watched, recording) =
        (Watched::start(&scene, Options::default()), bench.path("gone/recording.yaml"));
    watched
        .send(Request::Record(Some(scene.clone())))
        .send(Request::Record(Some(recording.clone())))
        .settle();
    assert!(
        watched.errors[0].contains("the scene that is open") && watched.errors[1].contains("cannot record")
    );
    assert_eq!(
        (std::fs::read_to_string(scene).unwrap(), watched.snapshot.recorded_frames),
        (scene_text(""), None)
    );

    std::fs::create_dir(bench.path("gone")).unwrap();
    watched.send(Request::Record(Some(recording.clone()))).settle();
    watched.set("viewports.main.params.step", 2).settle();
    std::fs::remove_dir_all(bench.path("gone")).unwrap();
    watched.send(Request::Record(None)).settle();
    assert!(watched.errors[2].contains("not saved yet"), "{:?}", watched.errors);
    std::fs::create_dir(bench.path("gone")).unwrap();
    watched.send(Request::Record(None)).settle();
    assert_replays(&recording, &watched.frames, &watched.pictures);
}
