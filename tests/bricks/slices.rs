//! The `slab` and `host` strategies of `slice`, against `full`.

use voxbench::Picture;
use voxbench::glam::UVec3;
use voxbench::scene::{Command, Paint};
use voxbench::session::{Row, Session};
use voxbench::strategy::State;

use crate::support::{Bench, Drive, max_difference};

const DIMS: [u32; 3] = [70, 61, 52];
const SCENE: &str = "
volumes: {data: {path: data.npy, spacing: [1, 1.2, 1.5]}}
viewports:
  main:
    type: slice
    size: [56, 40]
    camera: {position: [150, -90, 130]}
    transfer:
      points:
        - {value: -900, color: [0, 0, 1], opacity: 0}
        - {value: 0, color: [1, 0.5, 0], opacity: 1}
        - {value: 900, color: [0, 1, 1], opacity: 1}
";

/// Too fine for any reduced grid.
fn ripples(at: UVec3) -> f32 {
    let at = at.as_vec3();
    300.0 * ((1.3 * at.x).sin() + (0.9 * at.y).cos() + (1.7 * at.z).sin())
}

fn rippled() -> (Bench, Session) {
    let bench = Bench::new();
    bench.volume("data.npy", DIMS, |at| ripples(at) as i16);
    let session = bench.open(SCENE);
    (bench, session)
}

fn drawn_by(session: &mut Session, strategy: &str) -> Picture {
    let picture = session.set("viewports.main.strategy", strategy).main();
    let row = row(session);
    assert_eq!((&*row.strategy, row.quality), (strategy, Some(State::Lossless)));
    picture
}

fn row(session: &mut Session) -> Row {
    session.frame().rows.remove(0)
}

#[track_caller]
fn assert_all_agree(session: &mut Session) {
    let full = drawn_by(session, "full");
    assert!(full.pixels.iter().filter(|pixel| pixel[3] == 1.0).count() > 100, "the picture is empty");
    for strategy in ["slab", "host"] {
        // A GPU may round the weights of its interpolation to 8 bits.
        let difference = max_difference(&drawn_by(session, strategy), &full);
        assert!(difference <= 1.0 / 255.0, "{strategy} differs by {}/255", difference * 255.0);
    }
}

#[test]
fn slab_and_host_draw_the_full_picture() {
    let (_bench, mut session) = rippled();
    assert_all_agree(&mut session);
    for (key, value) in [
        ("camera", "{position: [-60, 20, -70], height: 110}"),
        ("params.offset", "-7.3"),
        (
            "clip",
            "{box: {min: [10.2, 0.2, 0.2], max: [60.2, 90, 90]}, planes: [{point: [30, 30, 60], normal: [0, 1, -3]}]}",
        ),
        ("params.normal", "z"),
        ("params.interpolate", "false"),
    ] {
        assert_all_agree(session.set(&format!("viewports.main.{key}"), value));
    }
}

#[test]
fn missing_values_are_clear_in_all() {
    let bench = Bench::new();
    bench.volume("data.npy", DIMS, |at| if at.x / 10 == 3 { f32::NAN } else { ripples(at) });
    assert_all_agree(&mut bench.open(SCENE));
}

#[test]
fn the_strategies_take_over_as_the_limits_tighten() {
    let (_bench, mut session) = rippled();
    assert_eq!(row(&mut session).strategy, "full");
    assert_eq!(row(session.set("device.max_edge", "40")).strategy, "slab");
    // Two slabs of 70 x 61 x 12 voxels alone take 205 kB.
    assert!(row(session.set("device.budget", "250 kB")).strategy == "slab");
    assert!(row(session.set("device.budget", "200 kB")).strategy.starts_with("reduced"));
    let row = row(session.set("device.budget", "100 B"));
    assert_eq!((&*row.strategy, row.resident_bytes, row.quality), ("host", 0, Some(State::Lossless)));
}

#[test]
fn the_back_slab_shows_only_once_it_is_whole() {
    let (_bench, mut session) = rippled();
    session.set("viewports.main.params.refill_limit", "0.02");
    drawn_by(&mut session, "slab");
    session.set("viewports.main.params.offset", "0.8");
    let nudged = row(&mut session);
    assert_eq!((nudged.uploaded_bytes, nudged.quality), (0, Some(State::Lossless)));

    session.apply(&Command::Orbit(70.0)).unwrap();
    let mut while_loading = Vec::new();
    loop {
        let row = row(&mut session);
        assert!((1..=20_972).contains(&row.uploaded_bytes), "{row:?}");
        if row.quality != Some(State::Loading) {
            break;
        }
        assert!(row.quality_causes.contains("grid reduced"), "{row:?}");
        while_loading.push(session.picture("main").unwrap());
    }
    let published = session.picture("main").unwrap();
    assert!(while_loading.len() >= 3 && while_loading.iter().all(|picture| *picture == while_loading[0]));
    assert!(max_difference(&published, &while_loading[0]) > 0.1);
    assert!(max_difference(&published, &drawn_by(&mut session, "full")) <= 1.0 / 255.0);
}

#[test]
fn a_stream_and_an_edit_are_followed_and_reported() {
    let (bench, _) = rippled();
    for strategy in ["slab", "host"] {
        let mut session = bench.open(&SCENE.replace("spacing:", "stream: {rate: 13}, spacing:"));
        let first = row(session.set("viewports.main.strategy", strategy));
        assert_eq!(
            (first.quality, &*first.quality_causes),
            (Some(State::Loading), "75% of the slices missing")
        );
        let before = session.main();
        let paint =
            Paint { volume: "data".into(), origin: UVec3::splat(20), size: UVec3::splat(20), value: 900.0 };
        session.apply(&Command::Paint(paint)).unwrap();
        let after = session.main();
        assert!(max_difference(&after, &before) > 0.5);
        // A GPU's weights may be off by 1/256 on each axis, and across the paint's edge a colour can change by 2.
        assert!(max_difference(&after, &drawn_by(&mut session, "full")) <= 3.0 * 2.0 / 256.0);
    }
}
