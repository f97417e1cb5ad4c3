//! Volumes that are deleted or cut short while they are in use.

use voxbench::Error;
use voxbench::measure::{Method, Replay, RunFolder};
use voxbench::scene::Document;
use voxbench::session::{Options, Request, Screenshot, Travel};

use crate::fixtures::Watched;
use crate::program::slab;
use crate::support::{Bench, Drive};

const HARMS: [fn(&Bench, &str); 2] =
    [Bench::truncate, |bench, name| std::fs::remove_file(bench.path(name)).unwrap()];
const SERIES: &str = "volumes: {series: {path: series.nrrd}}\nviewports: {main: {size: [8, 8]}}\n";

/// Eight time steps.
fn series() -> Bench {
    let bench = Bench::new();
    let header = "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 16 16 16 8\n\
                  kinds: domain domain domain time\nencoding: raw\n\n";
    let voxels = (0..8 * 4096).map(|index| (index % 251) as u8);
    bench.write("series.nrrd", header.bytes().chain(voxels).collect::<Vec<_>>());
    bench
}

#[test]
fn a_time_step_that_is_gone_is_named_and_those_in_memory_still_show() {
    for harm in HARMS {
        let bench = series();
        let mut session = bench.open(SERIES);
        let first = session.main();
        harm(&bench, "series.nrrd");
        let refusal = session.set("volumes.series.time", "6").render("main");
        assert!(matches!(&refusal, Err(Error::Input(cause)) if cause.contains("series.nrrd")), "{refusal:?}");
        assert_eq!(session.set("volumes.series.time", "0").main(), first);
        assert_eq!(session.problems(), [""; 0]);
    }
}

#[test]
fn a_replay_keeps_its_rows_and_records_the_problem() {
    for harm in HARMS {
        let bench = series();
        let timeline = "timeline: {frames: 4, events: [{at: 2, set: {volumes.series.time: 6}}]}";
        let document = bench.document(&format!("{SERIES}{timeline}")).unwrap();
        let replay = Replay::open(&document, Options::default()).unwrap();
        harm(&bench, "series.nrrd");
        let folder = RunFolder::new(&bench.path("run"), false).unwrap();
        replay.with(Method { warmup: 0, ..Method::default() }).run(&folder, None, |_| ()).unwrap();
        let is_lossless: Vec<_> =
            bench.csv("run/frames.csv").iter().map(|row| row["quality"] == "lossless").collect();
        assert_eq!(is_lossless, [true, true, false, false]);
        let problem =
            bench.csv("run/events.csv").into_iter().find(|event| event["kind"] == "problem").unwrap();
        assert!(problem["frame"] == "2" && problem["reason"].contains("series.nrrd"), "{problem:?}");
    }
}

#[test]
fn bricks_that_are_gone_are_named() {
    for harm in HARMS {
        let bench = slab("");
        let scene = "volumes: {slab: {path: slab.npy}}\nviewports: {main: {type: bricked, size: [8, 8]}}";
        let mut session = bench.open(scene);
        harm(&bench, "slab.npy");
        let refusal = session.render("main");
        assert!(matches!(&refusal, Err(Error::Input(cause)) if cause.contains("slab.npy")), "{refusal:?}");
    }
}

#[test]
fn edits_can_still_be_saved_in_place_and_elsewhere() {
    const STEP: &str = "viewports.main.params.step";
    for (harm, name) in HARMS.into_iter().flat_map(|harm| [(harm, "scene.yaml"), (harm, "other/copy.yaml")]) {
        let bench = slab("");
        std::fs::create_dir(bench.path("other")).unwrap();
        let mut watched = Watched::start(&bench.path("scene.yaml"), Options::default());
        harm(&bench, "slab.npy");
        watched.set(STEP, 0.25).send(Request::Save(bench.path(name))).settle();
        assert_eq!(watched.errors, [""; 0], "{name}");
        assert_eq!(Document::read(&bench.path(name)).unwrap().value(STEP), 0.25);
    }
}

#[test]
fn the_window_names_a_time_step_that_is_gone_and_can_undo_the_move_to_it() {
    for harm in HARMS {
        let bench = series();
        let mut watched = Watched::start(&bench.write("scene.yaml", SERIES), Options::default());
        let picture = watched.picture();
        harm(&bench, "series.nrrd");
        watched.set("volumes.series.time", 6).settle();
        assert!(watched.problems().contains("series.nrrd"), "{}", watched.problems());
        watched.send(Request::Travel(Travel::Undo)).settle();
        assert_eq!((watched.errors.concat(), watched.problems()), Default::default());
        assert!(watched.picture() == picture);
    }
}

/// The file has neither the paint nor the automatic transfer function, which is that of the first step.
#[test]
fn a_screenshot_shows_what_the_window_holds_and_needs_no_file() {
    let bench = Bench::new();
    let header = "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 8 8 8 2\n\
                  kinds: domain domain domain time\nencoding: raw\n\n";
    let voxels = (0..1024).map(|index| (index % 101 * (1 + index / 512)) as u8);
    bench.write("series.nrrd", header.bytes().chain(voxels).collect::<Vec<_>>());
    let timeline = "timeline: {frames: 2, events: [{at: 0, play: 1}, \
                    {at: 1, paint: {volume: series, origin: [0, 0, 0], size: [4, 8, 8], value: 0}}]}";
    let mut watched =
        Watched::start(&bench.write("scene.yaml", format!("{SERIES}{timeline}")), Options::default());
    watched.send(Request::Play(true)).settle();
    std::fs::remove_file(bench.path("series.nrrd")).unwrap();

    let path = bench.path("shot.npy");
    watched.send(Request::Screenshot(Screenshot {
        viewport: "main".into(),
        size: [8, 8],
        transparent: true,
        path,
    }));
    watched.until(|watched| watched.notes.len() + watched.errors.len() == 1);
    assert_eq!(watched.errors, [""; 0]);
    let (shown, saved) = (watched.picture().pixels, bench.npy("shot.npy").1);
    assert!(shown.iter().any(|pixel| pixel[3] > 0));
    let mut alphas =
        shown.iter().zip(saved.chunks(4)).map(|(shown, saved)| (f32::from(shown[3]), 255.0 * saved[3]));
    assert!(alphas.all(|(shown, saved)| (shown - saved).abs() < 0.51));
}
