//! A message says what is missing, and the key that supplies it.

use voxbench::scene::Document;
use voxbench::session::{Options, Session};

use crate::sky::{scene, uniform};
use crate::support::{Drive, test_data};

#[track_caller]
fn assert_refused(document: voxbench::Result<Document>, words: &[&str]) {
    let opened = document.and_then(|document| Session::open(&document, Options::default()));
    let message = opened.map(drop).expect_err("it must be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}

#[test]
fn what_a_cloud_lacks_is_named_with_its_key() {
    let bench = uniform(1.0);
    bench.volume("flat.npy", [2, 2, 1], |_| 1_f32);
    let (map, levels) = ("longitude: [0, 1], latitude: [0, 1]", "levels: [900, 800]");
    let hybrid = "hybrid: {a: [0, 0], b: [0.9, 0.8]}";
    for (weather, words) in [
        (String::new(), ["grid of `q` is not supported", "`volumes.q.weather.longitude`"]),
        (map.into(), ["pressure of its levels is missing", "`volumes.q.weather.levels`"]),
        (format!("{map}, levels: [900]"), ["1 levels and needs 2", "`volumes.q.weather.levels`"]),
        (format!("{map}, levels: [900, 900]"), ["neither only rise nor only fall", "weather.levels"]),
        (format!("{map}, levels: [90000, 80000]"), ["hectopascals", "volumes.q.weather.levels"]),
        (format!("longitude: [0, 1], latitude: [0, 91], {levels}"), ["beyond the globe", "weather.latitude"]),
        (format!("{map}, {hybrid}"), ["surface pressure is missing", "`volumes.q.weather.surface_pressure`"]),
        (format!("{map}, hybrid: {{a: [0], b: [1]}}"), ["3 half levels", "`volumes.q.weather.hybrid`"]),
        (format!("{map}, {hybrid}, surface_pressure: flt"), ["weather.surface_pressure", "`flat`"]),
        (format!("{map}, {hybrid}, surface_pressure: flat"), ["no units", "`volumes.flat.weather.units`"]),
        (format!("{map}, pressure: flat"), ["is not supported", "`volumes.q.weather.pressure`"]),
        (format!("{map}, {levels}, {hybrid}"), ["only one of", "volumes.q.weather"]),
        (format!("{map}, {levels}"), ["temperature is missing", "`volumes.q.weather.temperature`"]),
        (format!("{map}, {levels}, temperature: 20"), ["kelvins", "volumes.q.weather.temperature"]),
        (
            format!("{map}, {levels}, temperature: 270, units: mm"),
            ["unknown units `mm`", "`volumes.q.weather.units`"],
        ),
    ] {
        let volumes = format!("{{flat: {{path: flat.npy}}, q: {{path: one.npy, weather: {{{weather}}}}}}}");
        assert_refused(
            bench.document(&scene(&volumes, "[{volume: q, params: {extinction: liquid}}]")),
            &words,
        );
    }
}

#[test]
fn settings_that_need_the_globe_are_not_ignored_on_a_plain_volume() {
    let (bench, volumes) = (uniform(1.0), "{q: {path: one.npy}}");
    let scaled = scene(volumes, "[{volume: q, params: {scale: 3}}]");
    let cut = scene(volumes, "[{volume: q}]").replace("height: 36", "region: {latitude: [0, 10]}");
    for yaml in [scaled, cut] {
        assert_refused(bench.document(&yaml), &["`volumes.q.weather.longitude`"]);
    }
}

#[test]
fn a_region_needs_two_ends_on_the_globe() {
    let bench = uniform(1.0);
    for (region, key) in [
        ("{latitude: [0, 95]}", "region.latitude"),
        ("{pressure: [500, 500]}", "region.pressure"),
        ("{lon: 1}", "lon"),
    ] {
        let yaml = format!(
            "volumes: {{q: {{generate: storm}}}}\nviewports: {{main: {{type: atmosphere, params: {{region: {region}}}}}}}"
        );
        assert_refused(bench.document(&yaml), &[key]);
    }
}

#[test]
fn model_levels_without_coefficients_open_once_the_scene_supplies_what_is_asked_for() {
    let Some(path) = test_data("formats/netcdf/met-ecmwf-ml.nc") else { return };
    let mut document = Document::for_volume(&path).unwrap();
    assert_refused(Ok(document.clone()), &["coefficients are missing", "`volumes.volume.weather.hybrid`"]);

    let halves: Vec<_> = (0..=137).map(|half| f64::from(half) / 137.0).collect();
    document.assign(&format!("volumes.volume.weather.hybrid={{a: {:?}, b: {halves:?}}}", [0; 138])).unwrap();
    assert_refused(
        Ok(document.clone()),
        &["surface pressure is missing", "`volumes.volume.weather.surface_pressure`"],
    );

    for edit in [
        "volumes.lnsp={path: met-ecmwf-lnsp.nc}",
        "volumes.volume.weather.surface_pressure=lnsp",
        "viewports.main={volume: volume, type: atmosphere, size: [32, 32], params: {ground: false, axes: false}}",
    ] {
        document.assign(edit).unwrap();
    }
    let picture = Session::open(&document, Options::default()).unwrap().main();
    assert!(picture.pixels.iter().any(|pixel| pixel[3] > 0.5));
}
