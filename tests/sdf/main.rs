//! The `sdf` type. Expected values come from geometry, and costs from counters.

mod bad_input;
mod baking;
mod culling;
mod shapes;
#[path = "../support/mod.rs"]
mod support;

use support::{Bench, Drive};
use voxbench::glam::{DVec2, DVec3};
use voxbench::session::{Row, Session};

/// Pixels along both edges of a picture.
const EDGE: usize = 32;

/// An orthographic camera that looks down the z axis from z = 1000.
fn from_above(x: f64, height: f64) -> String {
    format!("{{position: [{x}, 0, 1000], target: [{x}, 0, 0], up: [0, 1, 0], height: {height}}}")
}

fn scene(camera: &str, params: &str) -> String {
    format!(
        "viewports:\n  main:\n    type: sdf\n    size: [{EDGE}, {EDGE}]\n    camera: {camera}\n    params: {{{params}}}\n"
    )
}

fn open(camera: &str, params: &str) -> Session {
    Bench::new().open(&scene(camera, params))
}

fn row(session: &mut Session) -> Row {
    let row = session.frame().rows.remove(0);
    assert_eq!(session.problems(), [""; 0]);
    row
}

/// The origin and direction of each pixel's ray.
fn rays(session: &Session) -> Vec<(DVec3, DVec3)> {
    let camera = session.status().viewports["main"].camera;
    let point =
        |index: usize| (DVec2::new((index % EDGE) as f64, (index / EDGE) as f64) + 0.5) / EDGE as f64 - 0.5;
    let rays = (0..EDGE * EDGE).map(|index| camera.ray(point(index) * DVec2::new(1.0, -1.0)));
    rays.map(|(origin, direction)| (origin, direction.normalize())).collect()
}

/// Per pixel of the settled picture from above: where it is, and the height of the surface there, if any.
fn heights(session: &mut Session) -> Vec<(DVec2, Option<f64>)> {
    session.main();
    let depths = session.depth("main").unwrap();
    let height = |((origin, _), depth): ((DVec3, _), f32)| {
        (origin.truncate(), (depth > 0.0).then(|| origin.z - f64::from(depth)))
    };
    rays(session).into_iter().zip(depths).map(height).collect()
}
