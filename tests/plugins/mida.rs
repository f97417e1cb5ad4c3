//! The tutorial's result.

use voxbench::scene::Command;

use crate::support::{Bench, Drive};

const FILES: [&str; 3] = [
    include_str!("../../plugins/mida/plugin.yaml"),
    include_str!("../../plugins/mida/main.wgsl"),
    include_str!("../../plugins/mida/script.rhai"),
];

/// The values along every ray. The range is 0 to 100.
const COLUMN: [f32; 16] = [0., 30., 30., 20., 0., 0., 60., 50., 50., 0., 100., 10., 10., 0., 40., 0.];
/// One sample per voxel, at its centre.
const SCENE: &str = "
volumes: {layers: {path: layers.npy}}
viewports:
  main:
    type: mida
    size: [4, 4]
    camera: {position: [7.5, 7.5, -20], target: [7.5, 7.5, 0], up: [0, 1, 0], height: 4}
    transfer: {points: [{value: 0, color: [1, 0, 0], opacity: 0}, {value: 100, color: [0, 1, 0], opacity: 0.8}]}
    params: {step: 1, lighting: false}";

/// The method's recurrence, with `gamma` from volume rendering at -1 to the maximum at 1.
fn reference(gamma: f32) -> [f32; 4] {
    let material = |level: f32| [1.0 - level, level, 0.0, 1.0].map(|channel| channel * 0.8 * level);
    let (mut pixel, mut highest) = ([0.0; 4], 0.0_f32);
    for level in COLUMN.map(|value| value / 100.0) {
        let beta = 1.0 - (level - highest).max(0.0) * if gamma < 0.0 { 1.0 + gamma } else { 1.0 };
        pixel = std::array::from_fn(|c| beta * pixel[c] + (1.0 - beta * pixel[3]) * material(level)[c]);
        highest = highest.max(level);
    }
    std::array::from_fn(|c| pixel[c] + gamma.max(0.0) * (material(highest)[c] - pixel[c]))
}

fn layers() -> Bench {
    let bench = Bench::new();
    bench.volume("layers.npy", [16; 3], |voxel| COLUMN[voxel.z as usize]);
    bench
}

#[test]
fn it_follows_the_recurrence_for_every_gamma() {
    let bench = layers();
    let mut session = bench.open(SCENE);
    for gamma in [-1.0, -0.5, 0.0, 0.5, 1.0] {
        let found = session.set("viewports.main.params.gamma", &gamma.to_string()).main().pixel(1, 2);
        let expected = reference(gamma);
        assert!((0..4).all(|c| (found[c] - expected[c]).abs() < 2e-3), "{gamma}: {found:?}, {expected:?}");
    }
}

#[test]
fn it_draws_coarsely_only_if_asked_and_while_the_camera_moves() {
    let bench = layers();
    let mut session = bench.open(SCENE);
    for (selection, moving) in [("null", "full"), ("phased", "half-2x2x2")] {
        session.set("viewports.main.params.selection", selection);
        let strategies = [0.0, 5.0, 0.0].map(|degrees| {
            (degrees > 0.0).then(|| session.apply(&Command::Orbit(degrees)).unwrap());
            session.frame().rows.remove(0).strategy
        });
        assert_eq!(strategies, ["full", moving, "full"]);
    }
}

#[test]
fn the_tutorial_lists_the_shipped_files_and_they_have_under_80_lines() {
    let tutorial = include_str!("../../docs/tutorial.md");
    for file in FILES {
        assert!(tutorial.contains(&format!("\n{file}```\n")), "docs/tutorial.md lacks:\n{file}");
    }
    assert!(FILES.concat().lines().count() < 80);
}
