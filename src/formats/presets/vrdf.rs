//! The curve inside a VRDF volume.

use std::path::Path;

use anyhow::Result;
use glam::DVec3;
use serde::Deserialize;

use super::Preset;
use super::curve::{Node, merge_nodes};
use crate::formats::vrdf::transfer_function;

#[derive(Deserialize)]
struct Continuous {
    curve: Vec<Knot>,
}

#[derive(Deserialize)]
struct Knot {
    x: f64,
    color: DVec3,
    alpha: f64,
}

pub fn read(path: &Path) -> Result<Preset> {
    let Continuous { curve } = transfer_function(path)?;
    let nodes = |knot: &Knot| (Node::new(knot.x, knot.color), Node::new(knot.x, DVec3::splat(knot.alpha)));
    let (colors, opacities) = curve.iter().map(nodes).unzip();
    merge_nodes(colors, opacities)
}
