//! ParaView's JSON presets, and VolView's variant of them.

use anyhow::{Result, bail};
use glam::DVec3;
use serde::Deserialize;
use serde_json::Value;

use super::curve::{Curve, Node, made_relative, merge, rows};
use super::{Entry, Preset};
use crate::formats::color::ColorSpace;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Map {
    color_space: Option<String>,
    #[serde(rename = "HSVWrap")]
    hsv_wrap: bool,
    #[serde(rename = "RGBPoints")]
    rgb_points: Vec<f64>,
    indexed_colors: Vec<f64>,
    /// Rows of x, opacity, midpoint and sharpness.
    points: Vec<f64>,
    /// Rows of x and opacity.
    opacity_points: Vec<f64>,
    absolute_range: bool,
}

pub fn entries(json: &Value) -> Vec<Entry> {
    let maps = json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice);
    let maps = maps.iter().filter(|map| map.get("RGBPoints").or(map.get("IndexedColors")).is_some());
    maps.map(|map| (map["Name"].as_str().unwrap_or_default().to_owned(), preset(map))).collect()
}

/// A map with opacities was made for particular values; one without fits any data.
fn preset(json: &Value) -> Result<Preset> {
    let map = Map::deserialize(json)?;
    let space = match map.color_space.as_deref().unwrap_or("RGB") {
        "RGB" => ColorSpace::Rgb,
        "Lab" | "CIELAB" => ColorSpace::Lab,
        "HSV" => ColorSpace::Hsv { wrap: map.hsv_wrap },
        "Wrapped" => ColorSpace::Hsv { wrap: true },
        "Diverging" => ColorSpace::Diverging,
        "Step" => ColorSpace::Step,
        other => bail!("the colour space `{other}` is not supported"),
    };
    let colors = if map.rgb_points.is_empty() {
        let band = |(number, &color): (u32, &[f64; 3])| {
            [number, number + 1].map(|x| Node::new(x.into(), color.into()))
        };
        Curve::new((0..).zip(rows(&map.indexed_colors)?).flat_map(band).collect(), ColorSpace::Rgb)?
    } else {
        Curve::new(Node::colors(&map.rgb_points)?, space)?
    };
    let mut opacities = Node::opacities(&map.opacity_points)?;
    let shaped = |&[x, opacity, midpoint, sharpness]: &[f64; 4]| Node {
        x,
        y: DVec3::splat(opacity),
        midpoint,
        sharpness,
    };
    opacities.extend(rows(&map.points)?.iter().map(shaped));
    let preset = merge(&colors, &Curve::new(opacities, ColorSpace::Rgb)?)?;
    // ParaView and VolView gather opacity over one world unit.
    let preset = Preset { unit: preset.has_opacity.then_some(1.0), ..preset };
    Ok(if preset.has_opacity || map.absolute_range { preset } else { made_relative(preset) })
}
