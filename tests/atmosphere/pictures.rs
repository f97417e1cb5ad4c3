//! Whole pictures: the generated storm on each kind of level, and real files.

use voxbench::Picture;
use voxbench::scene::{Command, Document};
use voxbench::session::{Draw, Options, Session};

use crate::support::{Bench, Drive, max_difference, test_data};

const GENERATORS: [&str; 3] = ["storm", "storm-hybrid", "storm-auxiliary"];

fn storm(generator: &str) -> Session {
    Bench::new().open(&format!(
        "
volumes:
  water: {{generate: {generator}, variable: clwc, dims: &grid [45, 31, 22], frames: 3}}
  ice: {{generate: {generator}, variable: ciwc, dims: *grid, frames: 3}}
  wind: {{generate: {generator}, variable: wind, dims: [30, 20, 12], frames: 3}}
viewports:
  main:
    type: atmosphere
    size: [48, 32]
    layers: [{{volume: water}}, {{volume: ice}}, {{volume: wind, isosurface: {{value: 45}}}}]
    params: {{lights: [], lighting: false, ground: false, axes: false, paths: upright, region: {{pressure: [1050, 70]}}}}"
    ))
}

fn mean_difference(a: &Picture, b: &Picture) -> f32 {
    let pairs = a.pixels.as_flattened().iter().zip(b.pixels.as_flattened());
    pairs.map(|(a, b)| (a - b).abs()).sum::<f32>() / (4 * a.pixels.len()) as f32
}

fn cover(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|pixel| pixel[3]).sum::<f32>() / picture.pixels.len() as f32
}

#[test]
fn every_kind_of_level_shows_the_same_storm_and_skipping_changes_nothing() {
    let [pressure, hybrid, auxiliary] = GENERATORS.map(|generator| {
        let mut session = storm(generator);
        let (skipped, samples) = (session.main(), session.frame().rows[0].samples);
        let whole = session.set("viewports.main.params.skip", "false").main();
        assert!(max_difference(&skipped, &whole) < 1e-4, "{generator}");
        assert!(samples < session.frame().rows[0].samples, "{generator}");
        skipped
    });
    assert!(cover(&pressure) > 0.05);
    assert!(mean_difference(&hybrid, &auxiliary) < 0.001);
    assert!(mean_difference(&hybrid, &pressure) < 0.01);
}

#[test]
fn skipping_changes_nothing_among_sparse_voxels_over_mountains_and_across_the_seam() {
    let bench = Bench::new();
    let random =
        |index: voxbench::glam::UVec3| fastrand::Rng::with_seed(index.dot([1, 99, 9999].into()).into()).f32();
    bench.volume("field.npy", [45, 23, 11], |index| {
        f32::from(random(index) > 0.997 || index.to_array() == [44, 9, 5])
    });
    bench.volume("sp.npy", [45, 23, 1], |index| 1030.0 - 450.0 * random(index).powi(3));
    let b: Vec<_> = (1..=11).map(|level| f64::from(level) / 11.0).collect();
    let mut session = bench.open(&format!(
        "
volumes:
  sp: {{path: sp.npy, weather: {{units: hPa}}}}
  field: {{path: field.npy, weather: {{longitude: [0, 352], latitude: [88, -88], surface_pressure: sp, hybrid: {{a: {a:?}, b: {b:?}}}}}}}
viewports:
  main:
    type: atmosphere
    volume: field
    size: [96, 48]
    transfer: {{unit: 100000, points: [{{value: 0, opacity: 0}}, {{value: 0.1, opacity: 0.5}}]}}
    params: {{lights: [], lighting: false, ground: false, axes: false}}",
        a = [0; 11]
    ));
    for (key, value) in [
        ("params.interpolation", "levels"),
        ("params.interpolation", "columns"),
        ("strategy", "resampled"),
        ("strategy", "reduced"),
    ] {
        let skipped = session
            .set(&format!("viewports.main.{key}"), value)
            .set("viewports.main.params.skip", "true")
            .main();
        assert!(cover(&skipped) > 0.002, "{value}");
        assert!(
            max_difference(&skipped, &session.set("viewports.main.params.skip", "false").main()) < 1e-4,
            "{value}"
        );
    }
}

#[test]
fn the_order_of_layers_does_not_matter() {
    let mut session = storm("storm-hybrid");
    let first = session.main();
    session.set(
        "viewports.main.layers",
        "[{volume: wind, isosurface: {value: 45}}, {volume: ice}, {volume: water}]",
    );
    assert!(max_difference(&first, &session.main()) < 1e-4);
}

#[test]
fn a_resampled_or_reduced_storm_is_close_and_says_what_it_is() {
    let mut session = storm("storm-auxiliary");
    session.set("viewports.main.layers", "[{volume: water}, {volume: ice}]");
    let (native, bytes) = (session.main(), session.frame().rows[0].resident_bytes);
    let resampled = session.set("viewports.main.strategy", "resampled").main();
    let error = mean_difference(&native, &resampled);
    assert!((1e-5..0.02).contains(&error), "{error}");
    assert!(session.frame().rows[0].quality_causes.contains("resampled"));

    let reduced =
        session.set("viewports.main.strategy", "null").set("device.budget", &(bytes / 2).to_string()).main();
    let row = &session.frame().rows[0];
    assert!(row.strategy.starts_with("reduced-2x2x1") && row.resident_bytes <= bytes / 2, "{row:?}");
    assert!(cover(&reduced) > 0.5 * cover(&native));
}

#[test]
fn playing_moves_the_clouds_and_a_whole_loop_brings_them_back() {
    let mut session = storm("storm-hybrid");
    let first = session.main();
    let differences = [1, 2].map(|steps| {
        session.apply(&Command::Play(steps)).unwrap();
        mean_difference(&first, &session.main())
    });
    assert!(differences[0] > 0.003 && differences[1] == 0.0, "{differences:?}");
}

#[test]
fn any_change_is_drawn_with_the_interaction_step_until_it_rests() {
    let mut session = storm("storm");
    let step = |session: &mut Session| session.frame().rows[0].step.unwrap();
    step(&mut session);
    session.apply(&Command::Orbit(5.0)).unwrap();
    assert_eq!(step(&mut session), 0.5, "a replay keeps the step that its scene states");
    step(session.set("viewports.main.params.selection", "always"));
    session.apply(&Command::Orbit(5.0)).unwrap();
    assert_eq!([step(&mut session), step(&mut session)], [1.5, 0.5]);
    assert_eq!(step(session.set("viewports.main.params.droplet_radius", "12")), 1.5);
    assert_eq!(session.draw(Draw::Refine).unwrap().rows[0].step, Some(0.5));
}

#[test]
fn the_ground_has_a_line_at_each_labelled_meridian() {
    let bench = crate::sky::uniform(0.0);
    let mut session = bench.open(
        "
volumes: {air: {path: one.npy, weather: {longitude: [10, 30], latitude: [10, 30], levels: [1000, 200]}}}
viewports:
  main:
    type: atmosphere
    size: [41, 1]
    camera: {position: [20, 22.5, 99], target: [20, 22.5, 0], up: [0, 1, 0], height: 0.5}
    transfer: {points: [{value: 0, opacity: 0}]}
    params: {lights: [], axes: false, ground_color: [0, 0, 0]}",
    );
    let picture = session.main();
    assert_eq!((0..41).filter(|&x| picture.pixel(x, 0)[0] > 0.1).collect::<Vec<_>>(), [0, 10, 20, 30, 40]);
    assert_eq!(cover(&picture), 1.0);
}

#[test]
fn bare_weather_files_open_with_their_clouds_showing() {
    for (file, volumes) in [
        ("volumes/wrf_hurricane_katrina.nc", 1),
        ("volumes/gfs.t12z.pgrbf120.2p5deg.grib2", 1),
        ("formats/netcdf/era5_clwc_ciwc_37_levels.nc", 2),
        ("formats/netcdf/wrf_d01_allvars_cropped_compressed.nc", 2),
        ("formats/netcdf/met-ecmwf-pl.nc", 1),
    ] {
        let Some(path) = test_data(file) else { return };
        let mut document = Document::for_volume(&path).unwrap();
        document.assign("viewports.main.size=[40, 40]").unwrap();
        let mut session = Session::open(&document, Options::default()).unwrap();
        session.set("viewports.main.params", "{ground: false, axes: false, lights: [], lighting: false}");
        let picture = session.main();
        assert!(cover(&picture) > 0.002, "{file}");
        assert_eq!(session.status().viewports["main"].layers.len(), volumes, "{file}");
    }
}
