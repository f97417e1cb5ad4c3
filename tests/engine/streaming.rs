//! Pictures while data arrives or is edited.

use voxbench::glam::{UVec3, uvec3};
use voxbench::scene::{Command, Paint};
use voxbench::session::{Draw, Need, Options, Row, Session};
use voxbench::strategy::{EventKind, State};

use crate::slab::*;
use crate::support::{Bench, Drive, max_difference};

const HEAD: &str =
    "{volumes: {v: {generate: phantom, dims: [32, 32, 64]}}, viewports: {main: {size: [24, 24]}}}";
const SLICE_BYTES: u64 = 32 * 32 * 2;

fn rows_until_loaded(session: &mut Session) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    while rows.last().is_none_or(|row| row.quality == Some(State::Loading)) {
        rows.extend(session.frame().rows);
        assert!(rows.len() < 200, "it never finishes");
    }
    rows
}

#[test]
fn any_scripted_arrival_repeats_and_ends_in_the_picture_of_the_loaded_volume() {
    let bench = Bench::new();
    let loaded = bench.open(HEAD).main();
    for stream in [
        "{rate: 16}",
        "{rate: 20.5, order: random, seed: 3, replicate: true}",
        "{rate: 48, order: center, passes: [subresolution, lossy, full]}",
    ] {
        let [first, second] = [(); 2].map(|()| {
            let mut session = bench.open(HEAD);
            let rows = rows_until_loaded(session.set("volumes.v.stream", stream));
            assert_eq!((rows.len(), rows[3].quality), (4, Some(State::Lossless)), "{stream}");
            assert!(max_difference(&session.picture("main").unwrap(), &loaded) < 1e-6, "{stream}");
            rows.into_iter()
                .map(|row| (row.uploaded_bytes, row.samples, row.quality_causes))
                .collect::<Vec<_>>()
        });
        assert_eq!(first, second);
    }
}

#[test]
fn the_verdict_says_what_is_missing_and_what_never_came() {
    let mut session = Bench::new().open(HEAD);
    let rows = rows_until_loaded(session.set("volumes.v.stream", "{rate: 16, passes: [lossy]}"));
    assert!(rows[0].shaded > Some(0), "the first frame shows what is there");
    assert_eq!(rows[0].quality_causes, "75% of the slices missing; some slices are lossy");
    assert_eq!(
        (rows[3].quality, rows[3].quality_causes.as_str()),
        (Some(State::Reduced), "some slices are lossy")
    );
}

#[test]
fn a_frame_refills_no_more_slices_than_its_limit() {
    let mut session = Bench::new().open(HEAD);
    let rows =
        rows_until_loaded(session.set("volumes.v.stream", "{rate: 32}").set("device.refill.slices", "10"));
    assert_eq!(
        rows.iter().map(|row| row.uploaded_bytes / SLICE_BYTES).collect::<Vec<_>>(),
        [10, 10, 10, 10, 10, 10, 4]
    );
}

#[test]
fn a_frame_with_no_time_left_still_refills_some_slices() {
    let mut session = Bench::new().open(&HEAD.replace("32, 32, 64", "1024, 1024, 4"));
    session
        .set("viewports.main.type", "slice")
        .set("volumes.v.stream", "{rate: 3}")
        .set("device.refill.time", "1e-6 ms");
    assert_eq!(
        rows_until_loaded(&mut session).iter().map(|row| row.uploaded_bytes >> 21).collect::<Vec<_>>(),
        [1; 4]
    );
}

#[test]
fn missing_slices_do_not_darken_a_reduced_grid() {
    let (_bench, mut session) = open_slab();
    session.set(
        "viewports.main.transfer.points",
        &format!("[{{value: 99, opacity: 0}}, {{value: 100, opacity: {ALPHA}}}]"),
    );
    let row = session
        .set("viewports.main.strategy", "half")
        .set("volumes.v.stream", "{rate: 16, order: interleaved}")
        .frame()
        .rows
        .remove(0);
    assert!(row.quality_causes.contains("50% of the slices missing"), "{row:?}");
    assert_alpha_everywhere(&session.picture("main").unwrap(), ALPHA);
}

#[test]
fn a_ladder_climbs_as_each_grid_loses_its_gaps() {
    let mut session = Bench::new().open(HEAD);
    session
        .set("viewports.main.params.selection", "ladder")
        .set("volumes.v.stream", "{rate: 8, order: interleaved}");
    let names: Vec<_> = rows_until_loaded(&mut session)
        .iter()
        .map(|row| row.strategy.split('-').next().unwrap().to_owned())
        .collect();
    assert_eq!(names, ["eighth", "quarter", "quarter", "half", "half", "half", "half", "full+gradients"]);
}

#[test]
fn a_phased_view_is_coarse_while_it_moves_and_full_at_rest() {
    let mut session = Bench::new().open(HEAD);
    let full = session.set("viewports.main.params.selection", "phased").main();
    let mut after = |command: Option<Command>| {
        command.iter().for_each(|command| session.apply(command).unwrap());
        let row = session.frame().rows.remove(0);
        (row.strategy, row.step, row.uploaded_bytes, session.need())
    };
    assert_eq!(after(Some(Command::Orbit(180.0))), ("half-2x2x2".into(), Some(1.0), 0, Need::Refine));
    after(Some(Command::Orbit(180.0)));
    assert_eq!(after(None), ("full+gradients".into(), Some(0.5), 0, Need::Nothing));
    assert!(max_difference(&session.picture("main").unwrap(), &full) < 1e-3);
}

#[test]
fn the_coarse_grid_of_a_phased_view_has_gradients_until_they_would_not_fit() {
    let mut session = Bench::new().open(HEAD);
    session.set("viewports.main.params.selection", "phased");
    let moving = |session: &mut voxbench::session::Session| {
        session.frame();
        session.apply(&Command::Orbit(10.0)).unwrap();
        let row = session.frame().rows.remove(0);
        assert_eq!(row.strategy, "half-2x2x2");
        (
            row.viewport_bytes,
            session.status().sets.iter().filter(|set| set.name.ends_with("/gradients")).count(),
        )
    };
    let (bytes, with_room) = moving(&mut session);
    let (_, without) = moving(session.set("device.budget", &format!("{} B", bytes - 1)));
    assert_eq!((with_room, without), (2, 1));
}

#[test]
fn a_timed_view_takes_the_finest_grid_whose_forecast_meets_the_target() {
    let mut session = Bench::new().open(&HEAD.replace("24, 24", "64, 64"));
    session.set("viewports.main.params.selection", "timed");
    for (target, strategy) in [("100 s", "full+gradients"), ("0.001 us", "quarter-4x4x4")] {
        assert_eq!(session.set("viewports.main.pacing.target", target).frame().rows[0].strategy, strategy);
    }
}

#[test]
fn an_edit_uploads_only_its_slices_and_every_helper_grid_follows() {
    let (origin, size) = (uvec3(10, 12, 19), uvec3(6, 5, 2));
    let ball = |at: UVec3| if at.as_vec3().distance([15.0, 15.0, 9.0].into()) < 5.0 { 200_u8 } else { 0 };
    let [mut edited, mut expected] = [false, true].map(|painted| {
        let bench = Bench::new();
        bench.volume("v.npy", [32; 3], |at| {
            if painted && at.cmpge(origin).all() && at.cmplt(origin + size).all() { 150 } else { ball(at) }
        });
        let mut session = bench.open(SCENE);
        session.set(
            "viewports.main.transfer",
            "{points: [{value: 20, opacity: 0}, {value: 200, opacity: 0.9}]}",
        );
        session.set("viewports.main.params.lighting", "true").frame();
        session
    });
    edited.apply(&Command::Paint(Paint { volume: "v".into(), origin, size, value: 150.0 })).unwrap();
    let frame = edited.frame();
    assert_eq!(
        (frame.rows[0].uploaded_bytes, of_kind(&frame.events, EventKind::Provision).len()),
        (2 * 32 * 32, 0)
    );
    assert_eq!(edited.picture("main").unwrap(), expected.main());
}

#[test]
fn a_file_that_ends_early_keeps_what_arrived_and_names_the_cause() {
    let bench = Bench::new();
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    std::io::Write::write_all(&mut encoder, &[100; 32 * 32 * 32]).unwrap();
    let header = b"NRRD0004\ntype: uint8\ndimension: 3\nsizes: 32 32 32\nencoding: gzip\n\n";
    bench.write("v.nrrd", [&header[..], &encoder.finish().unwrap()[..20_000]].concat());
    let mut session = bench
        .open_with(&SCENE.replace("v.npy", "v.nrrd"), Options { interactive: true, ..Options::default() });
    session.set(
        "viewports.main.transfer.points",
        &format!("[{{value: 0, opacity: 0}}, {{value: 100, opacity: {ALPHA}}}]"),
    );
    while session.need() >= Need::Data {
        session.draw(Draw::Changed).unwrap();
    }
    assert!(session.problems()[0].contains("v.nrrd"), "{:?}", session.problems());
    assert_eq!(session.status().viewports["main"].verdict.as_ref().unwrap().state, State::Reduced);
    let picture = session.picture("main").unwrap();
    assert_near(picture.pixel(8, 15)[3], ALPHA, 1e-3);
    assert_eq!(picture.pixel(8, 0)[3], 0.0);
    assert!(session.render("main").is_err(), "a final picture needs the whole file");
}
