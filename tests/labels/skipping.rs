//! What a toggle costs, and that skipping follows it exactly.

use voxbench::glam::UVec3;
use voxbench::scene::{Command, Paint};

use crate::fixtures::{PRIMARIES, along_z, assert_near};
use crate::support::{Bench, Drive, max_difference};

#[test]
fn a_toggle_uploads_nothing_shows_on_the_next_frame_and_is_skipped() {
    let bench = Bench::new();
    bench.volume("map.npy", [8, 8, 64], |at| if at.z < 62 { 1 } else { 3_u8 });
    let mut session = along_z(&bench, 8, 8, PRIMARIES);
    let all = session.set("viewports.main.params.labels.1.opacity", "0.01").frame().rows.remove(0);
    assert_eq!(all.uploaded_bytes, 8 * 8 * 64);
    for (key, value, expected) in [
        ("labels.1.visible", "false", [0.0, 0.0, 0.75, 0.75]),
        ("labels.3.color", "[0, 1, 0]", [0.0, 0.75, 0.0, 0.75]),
        ("labels.3.opacity", "0.1", [0.0, 0.19, 0.0, 0.19]),
        ("solo", "[2]", [0.0; 4]),
    ] {
        let row = session.set(&format!("viewports.main.params.{key}"), value).frame().rows.remove(0);
        assert_near(session.picture("main").unwrap().pixels[27], expected);
        assert_eq!(row.uploaded_bytes, 0, "{key}");
        assert!(8 * row.samples.unwrap() < all.samples.unwrap(), "{key}");
    }
}

#[test]
fn a_painted_label_is_drawn_and_listed() {
    let bench = Bench::new();
    let mut session = along_z(bench.volume("map.npy", [4, 4, 40], |_| 0_u8), 4, 4, PRIMARIES);
    assert_near(session.main().pixels[5], [0.0; 4]);
    let paint = Paint { volume: "map".into(), origin: UVec3::Z * 30, size: UVec3::new(4, 4, 2), value: 2.0 };
    session.apply(&Command::Paint(paint)).unwrap();
    assert_near(session.main().pixels[5], [0.0, 0.75, 0.0, 0.75]);
    assert_eq!(session.status().viewports["main"].legend.as_ref().unwrap().entries[0].id, 2);
}

#[test]
fn skipping_changes_no_pixel_for_any_visibility_block_size_or_grid() {
    let mut session = Bench::new().open(
        "volumes:
  parts: {generate: phantom-labels, dims: [45, 39, 42]}
  scan: {generate: phantom, dims: [21, 25, 19], spacing: [2.3, 1.4, 2.5]}
viewports:
  main: {type: labels, volume: parts, size: [32, 32], params: {jitter: true}}
  over:
    type: labels
    size: [32, 32]
    params: {jitter: true}
    layers:
      - {volume: scan, transfer: {points: [{value: 700, opacity: 0}, {value: 1200, opacity: 0.1}]}}
      - {volume: parts}",
    );
    let mut random = fastrand::Rng::with_seed(11);
    for (round, name) in ["main", "over"].repeat(10).into_iter().enumerate() {
        let solo = format!("{:?}", [random.u8(2..=13), random.u8(2..=13), 8]);
        let (step, block) = (0.3 + 2.0 * random.f64(), random.u8(4..=16));
        for (key, value) in [("solo", solo), ("step", step.to_string()), ("block", block.to_string())] {
            session.set(&format!("viewports.{name}.params.{key}"), &value);
        }
        session.apply(&Command::Orbit(360.0 * random.f64())).unwrap();
        let [without, with] = ["false", "true"]
            .map(|skip| session.set(&format!("viewports.{name}.params.skip"), skip).render(name).unwrap());
        assert!(without.pixels.iter().any(|pixel| pixel[3] > 0.5), "round {round}");
        assert!(max_difference(&without, &with) < 1e-5, "round {round}");
    }
}
