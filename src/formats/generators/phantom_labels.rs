//! The phantom's head as a label map.

use glam::Vec3;

use super::Row;
use super::phantom::{EYE, distances};
use crate::formats::labels::Label;

/// Its number is one more than its place here.
#[derive(Clone, Copy)]
enum Part {
    SoftTissue,
    Skull,
    Spine,
    Teeth,
    Eyes,
    Arteries,
    Ventricles,
    WhiteMatter,
    BrainStem,
    Frontal,
    Parietal,
    Temporal,
    Occipital,
}

/// The name, colour and opacity of each part. What covers the others is faint.
const LOOKS: [(&str, [f32; 3], f32); 13] = [
    ("Soft tissue", [0.93, 0.72, 0.62], 0.002),
    ("Skull", [0.95, 0.92, 0.82], 0.015),
    ("Spine", [0.93, 0.85, 0.62], 0.9),
    ("Teeth", [1.0, 1.0, 0.97], 0.9),
    ("Eyes", [0.55, 0.85, 0.95], 0.9),
    ("Arteries", [0.9, 0.15, 0.15], 0.9),
    ("Ventricles", [0.2, 0.5, 1.0], 0.9),
    ("White matter", [0.92, 0.9, 0.85], 0.9),
    ("Brain stem", [0.95, 0.6, 0.25], 0.9),
    ("Frontal lobe", [0.35, 0.58, 0.92], 0.9),
    ("Parietal lobe", [0.98, 0.8, 0.3], 0.9),
    ("Temporal lobe", [0.4, 0.78, 0.45], 0.9),
    ("Occipital lobe", [0.85, 0.42, 0.7], 0.9),
];

pub fn table() -> Vec<Label> {
    let label = |(value, (name, color, opacity))| Label {
        opacity: Some(opacity),
        ..Label::new(value, name, Some(color))
    };
    (1..).zip(LOOKS).map(label).collect()
}

pub(super) fn fill(row: &Row, values: &mut [f32]) {
    for (value, x) in values.iter_mut().zip(row.columns()) {
        *value = part_at(row.position(x), row.phase).map_or(0.0, |part| f32::from(part as u8 + 1));
    }
}

fn part_at(point: Vec3, phase: f32) -> Option<Part> {
    let [skin, _, brain, white_matter, fluid, vessels, bone, teeth] =
        distances(point, phase, 0.0).map(|distance| distance < 0.0);
    Some(match () {
        () if !skin => return None,
        () if teeth => Part::Teeth,
        () if bone && point.z < -0.3 && point.y > -0.01 => Part::Spine,
        () if bone => Part::Skull,
        () if vessels => Part::Arteries,
        () if fluid && point.y < EYE[1] / 2.0 => Part::Eyes,
        () if fluid => Part::Ventricles,
        () if white_matter => Part::WhiteMatter,
        () if brain => lobe(point),
        () => Part::SoftTissue,
    })
}

fn lobe(point: Vec3) -> Part {
    match () {
        () if point.z < -0.02 && point.x.abs() < 0.045 => Part::BrainStem,
        () if point.y - 0.4 * point.z > 0.32 => Part::Occipital,
        () if point.z < 0.26 + 0.25 * point.y => Part::Temporal,
        () if point.y < 0.35 * point.z - 0.12 => Part::Frontal,
        () => Part::Parietal,
    }
}
