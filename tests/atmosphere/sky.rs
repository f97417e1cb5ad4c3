//! Scenes of one ray, with nothing but the air in them.

use voxbench::session::Session;

use crate::support::{Bench, Drive};

pub const METRES_PER_DEGREE: f64 = 111_195.0;

/// `volumes` and `layers` are YAML.
pub fn scene(volumes: &str, layers: &str) -> String {
    format!(
        "
volumes: {volumes}
viewports:
  main:
    type: atmosphere
    size: [1, 1]
    layers: {layers}
    params: {{height: 36, ground: false, axes: false, lights: [], lighting: false, stop_alpha: 1}}"
    )
}

/// The world's z of a pressure in hectopascals.
pub fn z_of(pressure: f64) -> f64 {
    36.0 * (pressure / 1050.0).ln() / (20.0_f64 / 1050.0).ln()
}

/// The metres over which pressure falls by a factor of e.
pub fn scale_height(kelvins: f64) -> f64 {
    287.058 * kelvins / 9.806_65
}

/// The pixel of the ray from a point along a direction.
pub fn ray(session: &mut Session, from: [f64; 3], along: [f64; 3]) -> [f64; 4] {
    let target: [f64; 3] = std::array::from_fn(|axis| from[axis] + along[axis]);
    session.set("viewports.main.camera", &format!("{{position: {from:?}, target: {target:?}, height: 1}}"));
    session.main().pixels[0].map(f64::from)
}

pub fn optical_depth(pixel: [f64; 4]) -> f64 {
    -(1.0 - pixel[3]).ln()
}

/// A folder with `one.npy`, which is 2 x 2 x 2 voxels of one value.
pub fn uniform(value: f32) -> Bench {
    let bench = Bench::new();
    bench.volume("one.npy", [2; 3], |_| value);
    bench
}

#[track_caller]
pub fn assert_within(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} within {tolerance}");
}
