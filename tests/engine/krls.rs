//! The predictor of Bruder, Frey and Ertl.

use voxbench::glam::Vec3;
use voxbench::pacing::krls::Regression;
use voxbench::pacing::{Controller, Forecast, Predictor, Setting, Steering, Work};
use voxbench::plugin::Locations;
use voxbench::scene::Command;
use voxbench::session::Options;

use crate::slab::{SCENE, assert_near, slab};
use crate::support::{Bench, Drive};

const GAMMA: f64 = 0.5;

fn kernel(a: &[f64], b: &[f64]) -> f64 {
    (-GAMMA * ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2))).exp()
}

/// Gauss-Jordan elimination on rows that end in their right-hand side.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for column in 0..rows.len() {
        let pivot: Vec<f64> = rows[column].iter().map(|cell| cell / rows[column][column]).collect();
        for row in &mut rows {
            let factor = row[column];
            row.iter_mut().zip(&pivot).for_each(|(cell, pivot)| *cell -= factor * pivot);
        }
        rows[column] = pivot;
    }
    rows.iter().map(|row| row[rows.len()]).collect()
}

#[test]
fn the_recursive_fit_equals_a_batch_least_squares_solve() {
    let mut random = fastrand::Rng::with_seed(1);
    let lattice = (0..16).map(|n| [f64::from(n % 4), f64::from(n / 4)]);
    let scattered: Vec<_> = (0..300).map(|_| [3.0 * random.f64(), 3.0 * random.f64()]).collect();
    let samples: Vec<_> =
        lattice.chain(scattered).map(|x| (x, (2.0 * x[0]).sin() + x[1] + 0.1 * random.f64())).collect();
    let mut regression = Regression::new(GAMMA, 0.05, 99);
    samples.iter().for_each(|(x, y)| regression.train(x, *y));
    let dictionary = regression.dictionary();
    assert_eq!(dictionary.len(), 16, "the lattice stands in for all that follow");

    let normal_equation = |a: &Vec<f64>| {
        let products =
            dictionary.iter().map(|b| samples.iter().map(|(x, _)| kernel(a, x) * kernel(b, x)).sum());
        products.chain([samples.iter().map(|(x, y)| kernel(a, x) * y).sum()]).collect()
    };
    let weights = solve(dictionary.iter().map(normal_equation).collect());
    for x in [[0.3, 2.2], [1.5, 1.5], [2.9, 0.1], [4.0, 4.0]] {
        let batch: f64 =
            dictionary.iter().zip(&weights).map(|(entry, weight)| weight * kernel(entry, &x)).sum();
        assert!((regression.predict(&x) - batch).abs() < 1e-8, "{} is not {batch}", regression.predict(&x));
    }
}

#[test]
fn the_dictionary_is_bounded_and_keeps_what_is_recent() {
    let mut regression = Regression::new(GAMMA, 0.006, 20);
    for n in (0..500).map(f64::from) {
        regression.train(&[n, 0.0], n.sin());
        assert!(regression.dictionary().len() <= 20);
        assert!((regression.predict(&[n, 0.0]) - n.sin()).abs() < 1e-6);
    }
}

#[test]
fn estimated_ray_depths_follow_empty_blocks_and_early_termination() {
    // Matter from y = 16 to 48, in a volume of 64 whose near face is 99.5 from the camera.
    let bench = Bench::new();
    let mut session = bench
        .volume("v.npy", [16, 64, 16], |at| if (16..48).contains(&at.y) { 200_u8 } else { 0 })
        .open(SCENE);
    session
        .set("viewports.main.camera", "{position: [7.5, -100, 7.5], height: 8}")
        .set("viewports.main.pacing.watch", "[krls]");
    for (opacity, end) in [(0.01, 48.0), (0.3, 16.0 + 0.004_f32.ln() / 0.7_f32.ln())] {
        let points = format!("{{points: [{{value: 50, opacity: 0}}, {{value: 100, opacity: {opacity}}}]}}");
        session.set("viewports.main.transfer", &points).frame();
        session
            .predicted_depth("main")
            .unwrap()
            .depths
            .into_iter()
            .for_each(|depth| assert_near(depth, 99.5 + end, 1.0));
        session.depth("main").unwrap().into_iter().for_each(|depth| assert_near(depth, 99.5 + end, 1.0));
    }
}

#[test]
fn the_analytic_time_scales_with_ray_length_step_and_pixels() {
    let bench = Bench::new();
    let mut session = bench.volume("v.npy", [32; 3], |at| at.as_vec3().distance(Vec3::ZERO)).open(SCENE);
    let first = session.set("viewports.main.pacing.watch", "[krls]").frame().rows.remove(0);
    let march_ms = first.gpu_ms - first.fill_ms;
    // With one sample learned, the cost of a fetch is the same everywhere.
    session
        .set("viewports.main.params.step", "0.25")
        .set("viewports.main.size", "[16, 8]")
        .set("viewports.main.camera.height", "8");
    session.set("viewports.main.clip.planes", "[{point: [0, 7.5, 0], normal: [0, -1, 0]}]");
    assert_near((session.frame().rows[0].watched[0].1 / march_ms) as f32, 2.0 * 0.5 * 0.25, 1e-3);
}

/// A predictor that is sure that full quality takes 80 ms, and a controller that takes half of everything.
#[derive(Default)]
struct Outsider;

impl Predictor for Outsider {
    fn forecast(&self, setting: Setting) -> Option<Forecast> {
        Some(Forecast { ms: 80.0 / setting.coarseness(), sigma_ms: 0.0 })
    }

    fn learn(&mut self, _: Setting, _: Work, _: f64) {}
}

impl Controller for Outsider {
    fn choose(&mut self, _: &mut Steering) -> voxbench::Result<f64> {
        Ok(2.0)
    }
}

fn open_with_outsider() -> voxbench::session::Session {
    let mut locations = Locations::default();
    locations.pacing.add_predictor::<Outsider>("mine");
    locations.pacing.add_controller::<Outsider>("half");
    let mut session = slab().open_with(SCENE, Options { locations, ..Options::default() });
    session.frame();
    session
}

#[test]
fn the_search_falls_at_once_and_rises_by_at_most_four_fifths_a_frame() {
    let mut session = open_with_outsider();
    session.set("viewports.main.pacing", "{controller: krls, predictor: mine, adapt: step}");
    let mut coarseness = |target| {
        session.set("viewports.main.pacing.target", target).frame().rows[0].coarseness.unwrap() as f32
    };
    for (target, expected) in [
        ("10 ms", 8.0),
        ("40 ms", 8.0 / 1.8),
        ("40 ms", 8.0 / 1.8 / 1.8),
        ("40 ms", 2.0),
        ("1 s", 2.0 / 1.8),
        ("1 s", 1.0),
    ] {
        assert_near(coarseness(target), expected, 0.02);
    }
}

#[test]
fn outside_parts_steer_and_several_predictors_forecast_the_same_frame() {
    let mut session = open_with_outsider();
    session
        .set(
            "viewports.main.pacing",
            "{controller: half, predictor: mine, watch: [counted, krls, last-frame]}",
        )
        .frame();
    session.apply(&Command::Orbit(5.0)).unwrap();
    let row = session.frame().rows.remove(0);
    assert_eq!((row.step, row.predicted_ms), (Some(1.0), Some(40.0)));
    assert_eq!(
        row.watched.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>(),
        ["counted", "krls", "last-frame"]
    );
    let error =
        session.apply(&Command::set("viewports.main.pacing.watch", ["krlz"])).unwrap_err().to_string();
    assert!(error.contains("did you mean `krls`"), "{error}");
}

#[test]
fn a_target_may_be_a_share_of_the_quickest_first_frame() {
    let mut session = slab().open(SCENE);
    session.set("viewports.main.pacing", "{controller: last-frame, target: 25%}");
    let rows: Vec<_> = (0..4).flat_map(|_| session.frame().rows).collect();
    assert!(rows[..3].iter().all(|row| row.target_ms.is_none() && row.coarseness == Some(1.0)));
    let quickest = rows[..3].iter().map(|row| row.gpu_ms - row.fill_ms).fold(f64::INFINITY, f64::min);
    assert!((rows[3].target_ms.unwrap() - quickest / 4.0).abs() < 1e-9);
}
