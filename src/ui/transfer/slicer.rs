//! A transfer function as a volume property of 3D Slicer, which `formats::presets` reads back.

use std::path::Path;

use serde_json::{Value, json};

use super::curves::{Curve, Curves, plain};
use crate::volume::Grid;
use crate::{Error, Result};

const SCHEMA: &str = "https://raw.githubusercontent.com/slicer/slicer/main/Modules/Loadable/VolumeRendering/\
                      Resources/Schema/volume-property-schema-v1.0.0.json#";

fn opacities(curve: &Curve, scale: f64) -> Value {
    let points = curve.0.iter().map(|knot| json!({"x": knot.x * scale, "y": plain(knot.y.x as f32)}));
    json!({"type": "piecewiseLinearFunction", "points": points.collect::<Value>()})
}

pub fn text_for(path: &Path, curves: &Curves, grid: &Grid) -> Result<String> {
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) {
        return Err(Error::in_file(path, "the name must end in .vp.json"));
    }
    let colors = curves
        .color
        .0
        .iter()
        .map(|knot| json!({"x": knot.x, "color": knot.y.as_vec3().to_array().map(plain)}));
    let mut component = json!({
        "scalarOpacityUnitDistance": curves.unit,
        "rgbTransferFunction": {"type": "colorTransferFunction", "points": colors.collect::<Value>()},
        "scalarOpacity": opacities(&curves.opacity, 1.0),
    });
    if !curves.gradient.0.is_empty() {
        component["gradientOpacity"] = opacities(&curves.gradient, grid.mean_spacing());
    }
    let property = json!({"effectiveRange": curves.window(), "components": [component]});
    Ok(format!("{:#}\n", json!({"@schema": SCHEMA, "volumeProperties": [property]})))
}
