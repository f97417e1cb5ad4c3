//! The ways of sampling that a scene can ask for: pre-integration, adaptive steps, tricubic filtering, accumulation.

use voxbench::session::Draw;
use voxbench::strategy::State;

use crate::slab::{ALPHA, SCENE, assert_alpha_everywhere, assert_near, middle};
use crate::support::{Bench, Drive, max_difference};

/// A ramp from 0 to 1 along the rays, and a band an eighth of a unit thick with optical depth 1.
fn thin_band(bench: &Bench, filler: usize) -> voxbench::session::Session {
    bench.volume("v.npy", [32; 3], |index| index.y as f32 / 32.0);
    let point = |value: f64, opacity| format!("{{value: {value}, opacity: {opacity}}}");
    let tinted =
        (0..filler).map(|n| format!("{{value: {}, opacity: 0, color: [1, {}, 1]}}", n as f64 / 100.0, n % 2));
    let (low, high) = (0.4, 0.4 + 1.0 / 256.0);
    let band = [point(low, 0.0), point(low, ALPHA), point(high, ALPHA), point(high, 0.0)];
    let points: Vec<_> = tinted.chain(band).collect();
    let mut session = bench.open(SCENE);
    session.set("viewports.main.transfer", &format!("{{unit: 0.125, points: [{}]}}", points.join(", ")));
    session
}

#[test]
fn preintegration_finds_a_band_far_thinner_than_the_step_from_either_side() {
    for filler in [0, 30] {
        let bench = Bench::new();
        let mut session = thin_band(&bench, filler);
        assert_alpha_everywhere(&session.set("viewports.main.params.step", "2").main(), 0.0);
        assert_alpha_everywhere(&session.set("viewports.main.params.preintegrate", "true").main(), ALPHA);
        assert_alpha_everywhere(&session.set("viewports.main.camera.position.1", "100").main(), ALPHA);
        let row = &session.frame().rows[0];
        assert_eq!((row.quality, &*row.quality_causes), (Some(State::Lossless), "preintegrate: true"));
    }
}

#[test]
fn jitter_finds_a_thin_band_with_other_rays_for_each_seed_and_the_same_for_one() {
    let bench = Bench::new();
    let mut session = thin_band(&bench, 0);
    session.set("viewports.main.params", "{lighting: false, step: 2, jitter: true}");
    let [first, other, again] =
        ["1", "2", "1"].map(|seed| session.set("viewports.main.params.seed", seed).main());
    assert_eq!(first, again);
    assert!(max_difference(&first, &other) > 0.5);
}

#[test]
fn passes_at_rest_remove_the_noise_of_jitter() {
    let bench = Bench::new();
    let mut session = thin_band(&bench, 0);
    session.set("viewports.main.params", "{lighting: false, step: 0.5, passes: 16}");
    let moving = session.frame().rows[0].samples.unwrap();
    // A quarter of the passes meet the band, each for four times its thickness.
    assert_alpha_everywhere(&session.main(), (1.0 - (-4_f32).exp()) / 4.0);
    session.frame();
    let resting = session.draw(Draw::Refine).unwrap().rows[0].samples.unwrap();
    assert_near(resting as f32 / moving as f32, 16.0, 2.0);
}

#[test]
fn the_tricubic_filter_is_the_cubic_b_spline() {
    let bench = Bench::new();
    bench.volume("v.npy", [32; 3], |index| f32::from(index.x == 16));
    let mut session = bench.open(SCENE);
    session.set("viewports.main.transfer.points", "[{value: 0, opacity: 0}, {value: 1, opacity: 0.9}]");
    let picture = session.set("viewports.main.params.tricubic", "true").main();
    for (column, weight) in [(6, 0.0), (7, 1.0 / 6.0), (8, 4.0 / 6.0), (9, 1.0 / 6.0), (10, 0.0)] {
        assert_near(picture.pixel(column, 3)[3], 0.9 * weight, 4e-3);
    }
}

const HEAD: &str = "
volumes: {head: {generate: phantom, dims: [45, 52, 41]}}
viewports:
  main:
    size: [32, 32]
    transfer: {points: [{value: -600, opacity: 0, color: [1, 0, 0]}, {value: 1500, opacity: 0.1}]}
    params: {lighting: false, step: 0.25}";

#[test]
fn adaptive_steps_take_fewer_samples_for_an_error_that_follows_the_tolerance() {
    let mut session = Bench::new().open(HEAD);
    let (fixed, all) = (session.main(), session.frame().rows[0].shaded.unwrap());
    let [(tight, _), (loose, row)] = ["0.00001", "0.001"].map(|tolerance| {
        session.set("viewports.main.params.tolerance", tolerance);
        (max_difference(&session.main(), &fixed), session.frame().rows.remove(0))
    });
    assert!(tight < 1e-4 && tight < loose && loose < 1e-2, "{tight} {loose}");
    assert!(row.shaded.unwrap() * 4 < all * 3 && middle(&fixed)[3] > 0.5);
    assert_eq!(row.quality, Some(State::Reduced));
}

#[test]
fn skipping_stays_exact_under_each_method() {
    let mut session = Bench::new().open(HEAD);
    session.set("viewports.main.transfer.points.0.value", "200");
    for method in
        ["preintegrate: true", "tolerance: 0.002", "tricubic: true", "tolerance: 0.002, preintegrate: true"]
    {
        let [every, skipped] = [false, true].map(|skip| {
            session
                .set("viewports.main.params", &format!("{{skip: {skip}, lighting: false, {method}}}"))
                .main()
        });
        assert!(max_difference(&every, &skipped) < 1e-5 && middle(&every)[3] > 0.0, "{method}");
    }
}
