//! The usual subject: a red cube 32 units across with optical depth 1, seen head-on.

use voxbench::Picture;
use voxbench::session::Session;
use voxbench::strategy::{Event, EventKind};

use crate::support::Bench;

/// 1 - 1/e.
pub const ALPHA: f32 = 0.632_120_6;

/// Draws `v.npy` unlit along +y, 16 pixels across the middle 16 units of a 32^3 volume.
pub const SCENE: &str = "
volumes: {v: {path: v.npy}}
viewports:
  main:
    size: [16, 16]
    camera: {position: [15.5, -100, 15.5], target: [15.5, 15.5, 15.5], up: [0, 0, 1], height: 16}
    transfer: {unit: 32, points: [{value: 0, color: [1, 0, 0], opacity: 0.6321206}]}
    params: {lighting: false}
";

pub fn slab() -> Bench {
    let bench = Bench::new();
    bench.volume("v.npy", [32; 3], |_| 100_u8);
    bench
}

pub fn open_slab() -> (Bench, Session) {
    let bench = slab();
    let session = bench.open(SCENE);
    (bench, session)
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} within {tolerance}");
}

#[track_caller]
pub fn assert_alpha_everywhere(picture: &Picture, expected: f32) {
    picture.pixels.iter().for_each(|pixel| assert_near(pixel[3], expected, 1e-3));
}

pub fn middle(picture: &Picture) -> [f32; 4] {
    picture.pixel(picture.size.x / 2, picture.size.y / 2)
}

pub fn of_kind(events: &[Event], kind: EventKind) -> Vec<&Event> {
    events.iter().filter(|event| event.kind == kind).collect()
}
