//! Editing, saving and closing, as a user does them.

use std::fs::read_to_string;

use eframe::egui::{Key, Role, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;
use voxbench::scene::Document;
use voxbench::session::Options;

use crate::fixtures::{eventually, flat_plugin, scene, scene_text};
use crate::support::Bench;
use crate::user::User;

fn controller(user: &User) -> &str {
    &user.status().scene.viewports["main"].pacing.controller
}

/// Presses the window's close button, and returns whether the window held on.
fn close_is_refused(user: &mut User) -> bool {
    user.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    user.0.step();
    user.0.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose)
}

#[test]
fn a_drag_is_undone_as_a_whole_and_needs_no_saving() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    let camera = |user: &User| user.status().viewports["main"].camera;
    let (start, moved) = (camera(&user), camera(user.drags("main")));
    assert!(moved != start && !close_is_refused(&mut user));
    assert!(user.chooses("Controller", "last-frame").sees("Unsaved"));
    user.presses(Key::Z);
    assert_eq!((controller(&user), camera(&user)), ("fixed", moved));
    assert_eq!(camera(user.presses(Key::Z)), start);
    assert_eq!(camera(user.clicks("Edit").clicks("Redo")), moved);
}

#[test]
fn closing_asks_about_unsaved_work_and_a_bare_volume_is_saved_as_a_scene() {
    let bench = Bench::new();
    bench.volume("ramp.npy", [8, 8, 8], |at| at.x as u8);
    let mut user = User::opens(&bench.path("ramp.npy"), Options::default());
    assert!(close_is_refused(user.chooses("Controller", "last-frame")));
    assert!(close_is_refused(user.waits().clicks("Cancel")));
    user.waits().clicks("Save").clicks("Save");
    assert!(!close_is_refused(&mut user));
    let reopened = User::opens(&bench.path("ramp.yaml"), Options::default());
    assert_eq!(
        (controller(&reopened), reopened.status().viewports["main"].range),
        ("last-frame", [0.0, 7.0])
    );
}

#[test]
fn opening_an_example_asks_first_and_a_changed_file_asks_too() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    assert!(
        user.chooses("Controller", "last-frame")
            .clicks("Open…")
            .clicks("Example bricks")
            .sees("in no file yet")
    );
    user.clicks("Cancel");
    scene(&bench, "type: mip");
    assert!(eventually(|| user.waits().sees("The file has changed")));
    assert_eq!(controller(user.clicks("Keep both")), "last-frame");
    user.presses(Key::S);
    let file = Document::open(&bench.path("scene.yaml")).unwrap();
    assert!(
        file.value("viewports.main.type") == "mip"
            && file.value("viewports.main.pacing.controller") == "last-frame"
    );
}

#[test]
fn work_is_offered_again_after_a_crash_but_not_while_its_window_lives() {
    let bench = Bench::new();
    let (path, home) = (scene(&bench, "# mine"), bench.path("home"));
    let start = || User::starts(&path, Options::default(), Some(&home));
    let drafts = || std::fs::read_dir(home.join("unsaved")).into_iter().flatten().flatten();
    let mut first = start();
    first.chooses("Controller", "last-frame");
    assert!(eventually(|| drafts().any(|file| file.path().extension().is_some_and(|end| end == "json"))));
    assert!(!start().sees("never saved"));
    drop(first);

    // Another test's child process may hold the lock for a moment.
    let mut second = std::iter::repeat_with(start).take(5).find(|user| user.sees("never saved")).unwrap();
    assert_eq!(controller(second.clicks("Restore")), "last-frame");
    second.presses(Key::S);
    drop(second);
    let saved = read_to_string(&path).unwrap();
    assert!(saved.contains("# mine") && saved.contains("last-frame"), "{saved}");
    assert_eq!(drafts().count(), 0);
}

#[test]
fn volumes_layers_and_the_timeline_can_be_set_and_a_refused_text_stays() {
    let bench = Bench::new();
    bench.volume("ramp.npy", [8, 8, 8], |at| at.x as u8);
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    user.clicks("Scene").enters(Role::TextInput, "New volume", bench.path("ramp.npy").to_str().unwrap());
    assert_eq!(user.status().scene.volumes.keys().collect::<Vec<_>>(), ["head", "ramp"]);
    assert_eq!(user.writes("Device YAML", "max_edge: 16").status().profile.max_edge, 16);
    assert_eq!(user.writes("Timeline YAML", "frames: 7").0.state().snapshot().playback.frames, 7);
    assert!(user.writes("Timeline YAML", "frame: 9").sees("did you mean `frames`"));
    assert_eq!(user.0.get_by_label("Timeline YAML").value().unwrap().trim(), "frame: 9");

    user.clicks("Inspector").clicks("Parameters").chooses("Volume", "ramp");
    assert_eq!(user.status().viewports["main"].range, [0.0, 7.0]);
    user.presses(Key::S);
    assert_eq!(Document::open(&bench.path("scene.yaml")).unwrap().value("timeline.frames"), 7);
}

#[test]
fn a_layer_is_added_and_removed_and_the_transfer_function_stays() {
    let bench = Bench::new();
    let options = flat_plugin(&bench, [0; 3]);
    bench.write("plugins/flat/plugin.yaml", "version: 1\nlayers: 2\nsurfaces: true\n");
    let mut user = User::opens(&scene(&bench, "type: flat\n    transfer: {unit: 3}"), options);
    let layers = |user: &User| user.status().scene.viewports["main"].layers.clone();
    let both = layers(user.clicks("Add a layer"));
    assert_eq!(both.iter().map(|layer| layer.transfer.unit).collect::<Vec<_>>(), [Some(3.0), None]);
    assert_eq!(layers(user.clicks("Remove Layer 2")), both[..1]);
    assert!(layers(user.clicks("Surface"))[0].isosurface.is_some());
}

#[test]
fn a_data_parameter_and_the_whole_text_are_typed_as_yaml() {
    let bench = Bench::new();
    let options = flat_plugin(&bench, [0; 3]);
    bench.write("plugins/flat/plugin.yaml", "version: 1\nparams: {table: {type: data, default: {}}}\n");
    let mut user = User::opens(&scene(&bench, "type: flat"), options);
    assert_eq!(user.writes("table", "1: [a, b]").status().viewports["main"].params.get("table")["1"][1], "b");

    let text = user.clicks("YAML").0.get_by_label("Scene text").value().unwrap();
    assert!(text.contains("table:"), "{text}");
    let typed = text.replace("  main:", "  # typed here\n  renamed:");
    assert!(user.writes("Scene text", &typed).sees("Viewport renamed"));
    user.presses(Key::S);
    assert_eq!(read_to_string(bench.path("scene.yaml")).unwrap().trim(), typed.trim());
}

#[test]
fn closing_asks_about_typed_text_that_was_refused() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    assert!(close_is_refused(user.clicks("YAML").writes("Scene text", "viewports: [")));
    assert!(user.waits().clicks("Save").sees("typed in YAML is not saved"));
    assert!(close_is_refused(&mut user));
    assert!(!close_is_refused(user.waits().clicks("Cancel").clicks("Revert")));
}

#[test]
fn saving_applies_what_is_typed_unless_that_would_drop_later_edits() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    let saved = || read_to_string(bench.path("scene.yaml")).unwrap();
    assert!(user.clicks("YAML").types("Scene text", &scene_text("# first")).sees("Unsaved"));
    user.clicks("Scene").types("Device YAML", "max_edge: 16").clicks("Inspector");
    assert!(!user.presses(Key::S).sees("Unsaved"));
    assert!(saved().contains("# first") && saved().contains("max_edge: 16"), "{}", saved());

    user.clicks("YAML").types("Scene text", &scene_text("# second"));
    assert!(
        user.clicks("Inspector").chooses("Controller", "last-frame").presses(Key::S).sees("is not saved")
    );
    assert!(saved().contains("last-frame") && user.clicks("YAML").sees("Apply drops later edits"));
}

#[test]
fn text_that_was_discarded_or_typed_for_a_removed_viewport_is_gone() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    let other = bench.write("other.yaml", scene_text("# other"));
    user.clicks("YAML")
        .types("Scene text", "half a thought")
        .opens_path(&other)
        .clicks("Discard the changes");
    assert!(user.0.get_by_label("Scene text").value().unwrap().contains("# other"));

    user.clicks("Inspector")
        .presses(Key::D)
        .clicks("Layers")
        .clicks("Parameters")
        .clicks("Camera and clipping");
    assert!(!close_is_refused(user.types("Camera YAML", "fov: 20").clicks("Remove").presses(Key::S)));
    assert_eq!(user.status().viewports.len(), 1);
}

#[test]
fn a_scene_that_cannot_be_drawn_does_not_show_the_picture_of_the_one_before() {
    let bench = Bench::new();
    let options = flat_plugin(&bench, [0; 3]);
    bench.write("plugins/flat/tint.wgsl", "not yet");
    let mut user = User::opens(&scene(&bench, ""), options);
    let has_picture =
        |user: &User| user.0.ctx.tex_manager().read().allocated().any(|(_, it)| it.name == "main");
    assert!(has_picture(&user));
    assert!(user.opens_path(&bench.write("other.yaml", scene_text("type: flat"))).sees("tint.wgsl"));
    assert!(!has_picture(&user));
}

#[test]
fn a_mistyped_path_stays_to_be_mended() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    let other = bench.write("other.yaml", scene_text(""));
    assert!(user.opens_path(&bench.path("other.ya")).sees("no such file"));
    assert_eq!(user.keys_in("ml").0.state().snapshot().document.path(), other);
}

#[test]
fn a_screenshot_under_a_typed_name_is_finished_although_the_window_closes() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    user.presses(Key::P).keys_in(bench.path("typed.png").to_str().unwrap());
    drop(user);
    assert!(bench.path("typed.png").exists());
}

#[test]
fn a_screenshot_takes_the_size_that_is_typed_and_the_keys_are_listed() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    user.presses(Key::P).enters(Role::SpinButton, "Width", "50").enters(Role::SpinButton, "Height", "20");
    user.clicks("Transparent background").clicks("Save");
    assert!(eventually(|| user.waits().sees("Saved ")));
    let file = std::io::Cursor::new(std::fs::read(bench.path("scene-main.png")).unwrap());
    assert_eq!(png::Decoder::new(file).read_info().unwrap().info().size(), (50, 20));
    assert!(user.presses(Key::P).sees("A file of this name exists"));
    assert!(user.clicks("Cancel").clicks("Help").clicks("Keys and mouse").sees("Double-click its tab"));
}
