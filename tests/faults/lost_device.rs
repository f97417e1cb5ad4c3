//! A device that is destroyed between two submissions.

use voxbench::Error;
use voxbench::scene::Document;
use voxbench::session::{Draw, Options, Request};

use crate::fixtures::Watched;
use crate::program::slab;
use crate::support::{Bench, Drive};

const LOST: &str = "the GPU device was lost";
const STEP: &str = "viewports.main.params.step";

#[test]
fn a_loss_after_any_submission_is_blamed_on_the_device_and_a_new_one_draws_the_same() {
    let scene = "volumes: {head: {generate: phantom, dims: [16, 16, 16]}}\n\
                 viewports: {main: {size: [8, 8], params: {light_resolution: 8, lights: [{direction: [0, 0, 1]}]}}}";
    let options = Options::default();
    let mut session = Bench::new().open_with(scene, options.clone());
    let picture = session.main();
    for submissions in 1..=6 {
        session.reopen_devices().unwrap();
        options.gpu.losses.after(submissions);
        let lost = (0..=submissions).find_map(|_| match session.draw(Draw::All) {
            Ok(_) => session.problems().pop().map(Error::Input),
            Err(error) => Some(error),
        });
        assert!(matches!(&lost, Some(Error::Gpu(cause)) if cause.contains(LOST)), "{submissions}: {lost:?}");
    }
    session.reopen_devices().unwrap();
    assert_eq!(session.main(), picture);
}

#[test]
fn a_replay_keeps_its_finished_rows_and_ends_with_status_3() {
    for devices in [1, 2] {
        let bench = slab("timeline: {frames: 200}\n");
        let outcome = bench
            .run(&format!("replay scene.yaml -o run --warmup 0 --gpus {devices} --lose-device-after 60"));
        let rows = bench.csv("run/frames.csv");
        assert!(rows.iter().all(|row| row["strategy"] == "full"), "{rows:?}");
        outcome.fails(3, &[LOST, &format!("the {} finished frame(s) are kept in run", rows.len())]);
        assert!(bench.json("run/summary.json")["stopped"].as_str().unwrap().contains(LOST));
        assert!(bench.text("run/report.html").contains(LOST));
    }
}

#[test]
fn a_render_ends_with_status_3_and_leaves_the_earlier_picture() {
    let bench = slab("");
    bench.write("out.png", "earlier");
    bench.run("render scene.yaml -o out.png --lose-device-after 1").fails(3, &[LOST]);
    assert_eq!(bench.text("out.png"), "earlier");
}

#[test]
fn a_sweep_loses_one_run_and_goes_on_with_a_new_device() {
    let bench = slab("timeline: {frames: 3}\n");
    bench.write("experiment.yaml", format!("version: 1\nscene: scene.yaml\nfactors: {{{STEP}: [0.5, 1]}}"));
    bench
        .run("sweep experiment.yaml -o out --lose-device-after 1")
        .fails(3, &[LOST, "2 finished, 1 of them failed"]);
    bench.run("sweep experiment.yaml -o out --retry").succeeds();
}

#[test]
fn the_window_draws_again_from_memory_with_its_edits_and_history() {
    let (bench, options) = (slab("timeline: {frames: 7}\n"), Options::default());
    let mut watched = Watched::start(&bench.path("scene.yaml"), options.clone());
    let picture = watched.picture();
    std::fs::remove_file(bench.path("slab.npy")).unwrap();
    watched.pictures.clear();
    options.gpu.losses.after(1);
    watched.set("viewports.main.params.seed", 5).settle();
    assert!(matches!(&watched.errors[..], [only] if only.contains(LOST)), "{:?}", watched.errors);
    assert_eq!(watched.problems(), "");
    assert!(watched.picture() == picture);
    assert!(watched.snapshot.editing.unsaved);
    assert_eq!(watched.snapshot.document.value("viewports.main.params.seed"), 5);
    assert_eq!(watched.snapshot.document.value("timeline")["frames"], 7);
}

#[test]
fn the_window_outlives_any_number_of_losses_in_the_middle_of_a_frame_if_it_rests_between_them() {
    let (bench, mut options) = (slab(""), Options::default());
    options.gpu.submission_ms = Some(1e-9);
    let mut watched = Watched::start(&bench.path("scene.yaml"), options.clone());
    watched.set("viewports.main.size", [130, 70]).settle();
    assert!(watched.frames.last().unwrap().rows[0].submissions > Some(3));
    let picture = watched.picture();
    for loss in 1..=3 {
        watched.pictures.clear();
        options.gpu.losses.after(2);
        watched.set("viewports.main.params.seed", loss).settle();
        assert_eq!((watched.errors.len(), watched.problems()), (loss, String::new()));
        assert!(watched.picture() == picture);
    }
}

#[test]
fn a_comparison_ends_with_status_3() {
    slab("").run("compare scene.yaml scene.yaml --lose-device-after 3").fails(3, &[LOST]);
}

#[test]
fn a_save_that_is_asked_for_just_before_the_end_is_made() {
    let bench = slab("");
    let mut watched = Watched::start(&bench.path("scene.yaml"), Options::default());
    watched.set(STEP, 0.25).send(Request::Save(bench.path("scene.yaml")));
    drop(watched);
    assert_eq!(Document::read(&bench.path("scene.yaml")).unwrap().value(STEP), 0.25);
}

#[test]
fn unsaved_work_can_be_saved_after_a_second_loss_and_then_it_draws_again() {
    let (bench, options) = (slab("timeline: {frames: 7}\n"), Options::default());
    let path = bench.path("scene.yaml");
    let mut watched = Watched::start(&path, options.clone());
    watched.pictures.clear();
    options.gpu.losses.after(1);
    options.gpu.losses.after(1);
    watched.set(STEP, 0.25).settle();
    assert_eq!(watched.problems(), format!("{LOST}: it was destroyed"));
    assert!(watched.snapshot.editing.unsaved && watched.pictures.is_empty());

    watched.send(Request::Save(path.clone()));
    watched.until(|watched| watched.problems().is_empty() && watched.pictures.contains_key("main"));
    let saved = Document::read(&path).unwrap();
    assert_eq!((saved.value(STEP), saved.value("timeline.frames")), (&0.25.into(), &7.into()));
    assert!(!watched.snapshot.editing.unsaved);
}
