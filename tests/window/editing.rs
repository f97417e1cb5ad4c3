//! Undo, saving and opening in a live session.

use std::fs::read_to_string;

use serde_json::{Value, json};
use voxbench::scene::Document;
use voxbench::session::{Choice, Options, Request, Screenshot, Session, Travel};
use voxbench::strategy::EventKind;

use crate::fixtures::{Watched, flat_plugin, scene, scene_text, tint};
use crate::support::Bench;

const SEED: &str = "viewports.main.params.seed";

fn value(watched: &Watched, key: &str) -> Value {
    watched.snapshot.document.value(key).clone()
}

fn after(watched: &mut Watched, request: Request) -> &mut Watched {
    watched.send(request).settle();
    watched
}

#[test]
fn a_scene_saved_in_another_folder_keeps_its_comments_and_renders_the_same_picture() {
    let bench = Bench::new();
    bench.volume("ramp.npy", [8, 8, 8], |at| (at.x * at.y) as u8);
    let text =
        "# Mine\nvolumes:\n  ramp: {path: ramp.npy} # from Tuesday\nviewports:\n  main: {size: [32, 24]}\n";
    let mut watched = Watched::start(&bench.write("scene.yaml", text), Options::default());
    let first = watched.picture();
    watched.set("viewports.main.params.ambient", 1).set("viewports.main.camera.fov", 50).settle();
    let edited = watched.picture();
    assert_ne!(edited, first);

    let provisions = watched.count(EventKind::Provision);
    let copy = bench.write("deep/er/copy.yaml", "");
    assert!(
        !after(&mut watched, Request::Save(copy.clone())).snapshot.editing.unsaved,
        "{:?}",
        watched.errors
    );
    assert_eq!(watched.count(EventKind::Provision), provisions, "the volume is not read again");
    let saved = read_to_string(&copy).unwrap();
    assert!(
        saved.starts_with("# Mine\nvolumes:\n  ramp: {path: ../../ramp.npy} # from Tuesday\n"),
        "{saved}"
    );
    assert_eq!(read_to_string(bench.path("scene.yaml")).unwrap(), text);
    assert_eq!(Watched::start(&copy, Options::default()).picture(), edited);

    assert_eq!(after(&mut watched, Request::Travel(Travel::Undo)).picture(), first);
    assert!(watched.snapshot.editing.unsaved && watched.snapshot.document.path() == copy);
}

#[test]
fn a_save_that_fails_leaves_the_work_unsaved_and_the_file_whole() {
    let bench = Bench::new();
    let path = scene(&bench, "");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let mut watched = Watched::start(&path, Options::default());
    for (name, cause) in
        [("scene.yaml", "read-only"), ("absent/scene.yaml", "absent"), ("scene.nii", ".yaml")]
    {
        after(watched.set(SEED, 3), Request::Save(bench.path(name)));
        assert!(watched.errors.pop().unwrap().contains(cause), "{name}");
        assert!(watched.snapshot.editing.unsaved && watched.snapshot.document.path() == path);
    }
    assert_eq!(read_to_string(path).unwrap(), scene_text(""));
}

#[test]
fn undo_and_redo_agree_with_a_list_of_states() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, "type: dvr\n    params: {seed: 0}"), Options::default());
    let (mut states, mut at, mut saved) = (vec![0], 0, 0);
    let mut random = fastrand::Rng::with_seed(4);
    for seed in 1..40 {
        let request = match random.u8(..7) {
            0 | 1 => {
                states.splice(at + 1.., [seed]);
                at += 1;
                watched.set(SEED, 100).set("viewports.main.size", [8 + seed, 8]).set(SEED, seed);
                Request::NewStep
            }
            2 => {
                saved = states[at];
                Request::Save(bench.path("scene.yaml"))
            }
            3 | 4 => {
                at = at.saturating_sub(1);
                Request::Travel(Travel::Undo)
            }
            _ => {
                at = (at + 1).min(states.len() - 1);
                Request::Travel(Travel::Redo)
            }
        };
        let editing = after(&mut watched, request).snapshot.editing;
        assert_eq!(value(&watched, SEED), states[at]);
        let expected = (at > 0, at + 1 < states.len(), states[at] != saved);
        assert_eq!((editing.can_undo, editing.can_redo, editing.unsaved), expected);
    }
    let file = Document::open(&bench.path("scene.yaml")).unwrap();
    assert_eq!((file.value(SEED), file.value("viewports.main.size")), (&json!(saved), &json!([48, 48])));
}

#[test]
fn a_file_that_changes_under_unsaved_edits_waits_for_a_choice() {
    let bench = Bench::new();
    let ambient = "viewports.main.params.ambient";
    for (choice, expected) in
        [(Choice::File, json!([null, 1])), (Choice::Edits, json!([3, null])), (Choice::Both, json!([3, 1]))]
    {
        let mut watched = Watched::start(&scene(&bench, ""), Options::default());
        watched.set(SEED, 3).settle();
        let theirs = "params: {ambient: 1}\n# theirs";
        let path = scene(&bench, theirs);
        assert!(after(&mut watched, Request::Save(path.clone())).snapshot.editing.conflict);
        assert_eq!(
            (read_to_string(&path).unwrap(), value(&watched, ambient)),
            (scene_text(theirs), Value::Null)
        );

        let editing = after(&mut watched, Request::Resolve(choice)).snapshot.editing;
        assert_eq!(json!([value(&watched, SEED), value(&watched, ambient)]), expected);
        assert_eq!((editing.conflict, editing.unsaved), (false, choice != Choice::File));
        assert_eq!(value(after(&mut watched, Request::Travel(Travel::Undo)), SEED), 3);
        after(&mut watched, Request::Save(path.clone()));
        assert!(read_to_string(path).unwrap().contains("# theirs"));
    }
}

#[test]
fn a_scene_that_is_opened_later_finds_the_plugin_beside_it_and_follows_it() {
    let bench = Bench::new();
    flat_plugin(&bench, [1, 2, 3]);
    let mut watched = Watched::start(&scene(&bench, ""), Options::default());
    let beside = bench.write("plugins/flat/scene.yaml", scene_text("type: flat"));
    assert!(after(&mut watched, Request::Open(beside)).shows([1, 2, 3]), "{:?}", watched.errors);
    bench.write("plugins/flat/tint.wgsl", tint([4, 5, 6]));
    watched.until(|watched| watched.shows([4, 5, 6]));
    assert!(
        after(&mut watched, Request::Open(bench.path("scene.yaml"))).snapshot.registry.get("flat").is_err()
    );
}

#[test]
fn a_load_that_is_stopped_gives_back_the_scene_before_with_its_edits() {
    let bench = Bench::new();
    let mut watched = Watched::start(&scene(&bench, ""), Options::default());
    watched.set(SEED, 3).settle();
    let endless = "volumes: {head: {generate: phantom, dims: [8, 8, 2000], stream: {rate: 0.01}}}\nviewports: {slow: {size: [8, 8]}}";
    after(watched.send(Request::Open(bench.write("slow.yaml", endless))), Request::StopOpening);
    assert_eq!(
        (value(&watched, SEED), watched.snapshot.editing.unsaved, watched.errors.len()),
        (json!(3), true, 0)
    );
}

#[test]
fn a_screenshot_is_what_render_gives_at_its_size_and_enters_no_plot() {
    let bench = Bench::new();
    let path = scene(&bench, "camera: {position: [16, -90, 16], target: [16, 16, 16], fov: 30}");
    let mut watched = Watched::start(&path, Options::default());
    let mut document = Document::open(&path).unwrap();
    document.assign("viewports.main.size=[70, 30]").unwrap();
    let expected = Session::open(&document, Options::default()).unwrap().render("main").unwrap();
    let frames = watched.frames.len();
    for (count, background) in [(1, None), (2, Some([0.0; 3]))] {
        let (path, transparent) = (bench.path("shot.png"), background.is_none());
        watched.send(Request::Screenshot(Screenshot {
            viewport: "main".into(),
            size: [70, 30],
            transparent,
            path,
        }));
        watched.until(|watched| watched.notes.len() == count);
        let mut png = Vec::new();
        expected.write_png(&mut png, background).unwrap();
        assert!(std::fs::read(bench.path("shot.png")).unwrap() == png);
    }
    assert_eq!(watched.frames.len(), frames);
}
