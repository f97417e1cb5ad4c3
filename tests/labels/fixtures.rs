//! Small label maps, and scenes of them.

use serde_json::json;
use voxbench::glam::UVec3;
use voxbench::session::Session;

use crate::support::Bench;

/// Labels 1, 2 and 3 in red, green and blue.
pub const PRIMARIES: &str = "{1: {color: [1, 0, 0], opacity: 0.5}, 2: {color: [0, 1, 0], opacity: 0.5}, 3: {color: [0, 0, 1], opacity: 0.5}}";

/// An unlit view up the z axis of `map.npy`, which is `edge` voxels wide and high and just fills the picture.
pub fn along_z(bench: &Bench, edge: u32, pixels: u32, labels: &str) -> Session {
    let middle = f64::from(edge - 1) / 2.0;
    bench.open(&format!(
        "volumes: {{map: {{path: map.npy}}}}
viewports:
  main:
    type: labels
    size: [{pixels}, {pixels}]
    camera: {{position: [{middle}, {middle}, -50], target: [{middle}, {middle}, 0], up: [0, -1, 0], height: {edge}}}
    params: {{lighting: false, stop_alpha: 1, labels: {labels}}}"
    ))
}

#[track_caller]
pub fn assert_near(found: [f32; 4], expected: [f32; 4]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3), "{found:?} for {expected:?}");
}

/// Writes a VRDF file of 4^3 voxels, each of which has these channels: a value, or a label and its weight.
pub fn write_vrdf(bench: &Bench, name: &str, channels: &[f32]) {
    let (mode, transfer) = match channels {
        [_] => (
            "continuous",
            json!({"curve": [{"x": 0, "color": [1, 1, 0], "alpha": 0}, {"x": 1, "color": [1, 1, 0], "alpha": 1}]}),
        ),
        _ => {
            let colors = (1..).zip([[1, 0, 0], [0, 1, 0], [0, 0, 1]]);
            let entry = |(label, color)| json!({"label": f64::from(label), "color": color, "alpha": 0.5, "name": "part"});
            ("anatomy_label_weighted", json!({"entries": colors.map(entry).collect::<Vec<_>>()}))
        }
    };
    let metadata = json!({"dim": UVec3::splat(4), "mode": mode, "channels": channels.len()});
    let voxels = channels.repeat(64).into_iter().flat_map(f32::to_le_bytes).collect();
    let blocks = [metadata.to_string().into_bytes(), transfer.to_string().into_bytes(), voxels];
    let body = blocks
        .map(|block: Vec<u8>| [&(block.len() as u64).to_le_bytes(), block.as_slice()].concat())
        .concat();
    bench.write(name, [b"VRDF0001", &(body.len() as u64 + 16).to_le_bytes(), body.as_slice()].concat());
}
