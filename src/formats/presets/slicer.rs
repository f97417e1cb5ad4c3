//! 3D Slicer's volume properties: `.vp`, `.vp.json`, and those in `presets.xml` and `.mrml` scenes.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use roxmltree::Document;
use serde::Deserialize;
use serde_json::Value;

use super::curve::{Node, gradient_factors, merge_nodes};
use super::{Entry, Preset, json};
use crate::formats::text::{has_ending, numbers, read_text};
use crate::formats::xml::elements;

/// Slicer gathers opacity over a millimetre unless told otherwise.
const UNIT: f64 = 1.0;

/// Six lines of shading come first, and then opacity, gradient opacity and colour.
pub fn from_lines(text: &str) -> Result<Preset> {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    ensure!(lines.len() >= 9, "it has {} lines, and a volume property has 9", lines.len());
    from_lists(lines[8], lines[6], lines[7])
}

/// Each list starts with its own length.
fn from_lists(colors: &str, opacities: &str, factors: &str) -> Result<Preset> {
    let counted = |text| {
        let numbers: Vec<f64> = numbers(text)?;
        let (&count, list) = numbers.split_first().context("a list is empty")?;
        ensure!(count == list.len() as f64, "a list promises {count} numbers, but has {}", list.len());
        Ok(list.to_vec())
    };
    let preset = merge_nodes(Node::colors(&counted(colors)?)?, Node::opacities(&counted(opacities)?)?)?;
    let gradient_opacity = gradient_factors(Node::opacities(&counted(factors)?)?)?;
    Ok(Preset { unit: Some(UNIT), gradient_opacity, ..preset })
}

pub fn from_scene(path: &Path) -> Result<Vec<Entry>> {
    let text = read_text(path)?;
    let document = Document::parse(&text)?;
    let read = |node: roxmltree::Node| {
        if let Some((colors, opacities)) =
            node.attribute("colorTransfer").zip(node.attribute("scalarOpacity"))
        {
            return from_lists(colors, opacities, node.attribute("gradientOpacity").unwrap_or("0"));
        }
        // A scene may leave the functions to a file that a storage node names.
        let references = node.attribute("references").unwrap_or_default().split([':', ';', ' ']);
        let ids: Vec<&str> = references.chain(node.attribute("storageNodeRef")).collect();
        let storage =
            document.descendants().filter(|other| other.attribute("id").is_some_and(|id| ids.contains(&id)));
        let name = storage
            .filter_map(|storage| storage.attribute("fileName"))
            .next()
            .context("it has no colours")?;
        let file = path.with_file_name(name.replace("%20", " "));
        let preset = match has_ending(&file, &["json"]) {
            true => json(&file).and_then(|json| from_json(&json)),
            false => read_text(&file).and_then(|text| from_lines(&text)),
        };
        preset.with_context(|| file.display().to_string())
    };
    let entry = |node: roxmltree::Node| (node.attribute("name").unwrap_or_default().to_owned(), read(node));
    Ok(elements(document.root(), "VolumeProperty").map(entry).collect())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Component {
    rgb_transfer_function: Option<Function>,
    gray_transfer_function: Option<Function>,
    scalar_opacity: Option<Function>,
    scalar_opacity_unit_distance: Option<f64>,
    gradient_opacity: Option<Function>,
    #[serde(default)]
    disable_gradient_opacity: bool,
}

#[derive(Deserialize)]
struct Function {
    points: Vec<JsonPoint>,
}

#[derive(Deserialize)]
struct JsonPoint {
    x: f64,
    y: Option<f64>,
    color: Option<DVec3>,
    midpoint: Option<f64>,
    #[serde(default)]
    sharpness: f64,
}

pub fn from_json(json: &Value) -> Result<Preset> {
    let component = json.pointer("/volumeProperties/0/components/0").context("it has no component")?;
    let component = Component::deserialize(component)?;
    let node = |JsonPoint { x, y, color, midpoint, sharpness }| {
        let y = color.or(y.map(DVec3::splat)).context("a point has neither `color` nor `y`")?;
        Ok(Node { x, y, midpoint: midpoint.unwrap_or(0.5), sharpness })
    };
    let nodes = |function: Option<Function>| {
        function.into_iter().flat_map(|it| it.points).map(node).collect::<Result<_>>()
    };
    let colors = nodes(component.rgb_transfer_function.or(component.gray_transfer_function))?;
    let unit = component.scalar_opacity_unit_distance.unwrap_or(UNIT);
    ensure!(unit > 0.0, "`scalarOpacityUnitDistance` must be above 0");
    let factors = component.gradient_opacity.filter(|_| !component.disable_gradient_opacity);
    let gradient_opacity = gradient_factors(nodes(factors)?)?;
    Ok(Preset {
        unit: Some(unit),
        gradient_opacity,
        ..merge_nodes(colors, nodes(component.scalar_opacity)?)?
    })
}
