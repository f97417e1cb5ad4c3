//! Inviwo's `.itf` files.

use anyhow::{Context, Result};
use glam::DVec3;
use roxmltree::Document;

use super::Preset;
use super::curve::{Curve, Node, merge};
use crate::formats::color::ColorSpace;
use crate::formats::xml::{elements, optional, required};

const ABSOLUTE: f64 = 1.0;

pub fn parse(text: &str) -> Result<Preset> {
    let document = Document::parse(text)?;
    let root = document.root();
    let setting = |name| elements(root, name).next().map(|node| required::<f64>(node, "content")).transpose();
    let (mut colors, mut opacities) = (Vec::new(), Vec::new());
    for point in elements(root, "Point").chain(elements(root, "point")) {
        let child = |name| elements(point, name).next().with_context(|| format!("a point has no `{name}`"));
        let (position, rgba) = (child("pos")?, child("rgba")?);
        // The first version of the format wrote the position as a vector.
        let x = optional(position, "x")?.map_or_else(|| required(position, "content"), Ok)?;
        colors
            .push(Node::new(x, DVec3::new(required(rgba, "x")?, required(rgba, "y")?, required(rgba, "z")?)));
        opacities.push(Node::new(x, DVec3::splat(required(rgba, "w")?)));
    }
    let relative = setting("type")? != Some(ABSOLUTE);
    let (low, high) = (setting("maskMin")?.unwrap_or(0.0), setting("maskMax")?.unwrap_or(1.0));
    let is_masked = relative && (low > 0.0 || high < 1.0) && low < high && !opacities.is_empty();
    let has_opacity = is_masked || opacities.iter().any(|node| node.y.x < 1.0);
    let opacities = Curve::new(opacities, ColorSpace::Rgb)?;
    let opacities = if is_masked { opacities.masked(low, high) } else { opacities };
    Ok(Preset { relative, has_opacity, ..merge(&Curve::new(colors, ColorSpace::Rgb)?, &opacities)? })
}
