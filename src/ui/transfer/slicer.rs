//! A transfer function as a volume property of 3D Slicer, which `formats::presets` reads back.

use std::path::Path;

use serde_json::{Value, json};

use super::curves::{Curve, Curves, plain, stated_factors};
use crate::scene::GradientPoint;
use crate::{Error, Result};

const SCHEMA: &str = "https://raw.githubusercontent.com/slicer/slicer/main/Modules/Loadable/VolumeRendering/\
                      Resources/Schema/volume-property-schema-v1.0.0.json#";

fn opacities(curve: &Curve) -> Value {
    let points = curve.0.iter().map(|knot| json!({"x": knot.x, "y": plain(knot.y.x as f32)}));
    json!({"type": "piecewiseLinearFunction", "points": points.collect::<Value>()})
}

/// The gradient opacity in such a file, which a preset does not carry. Nothing if it changes no opacity.
pub fn gradient_opacity_in(path: &Path) -> Option<Value> {
    let text = std::fs::read_to_string(Some(path).filter(|path| is_json(path))?).ok()?;
    let file: Value = serde_json::from_str(&text).ok()?;
    let component = file.pointer("/volumeProperties/0/components/0")?;
    let factor =
        |it: &Value| Some(GradientPoint { magnitude: it["x"].as_f64()?, opacity: it["y"].as_f64()? as f32 });
    let factors: Vec<_> =
        component["gradientOpacity"]["points"].as_array()?.iter().map(factor).collect::<Option<_>>()?;
    let counts = component["disableGradientOpacity"] != true && factors.iter().any(|it| it.opacity != 1.0);
    counts.then(|| stated_factors(&factors))
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
}

pub fn text_for(path: &Path, curves: &Curves) -> Result<String> {
    if !is_json(path) {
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
        "scalarOpacity": opacities(&curves.opacity),
    });
    if !curves.gradient.0.is_empty() {
        component["gradientOpacity"] = opacities(&curves.gradient);
    }
    let property = json!({"effectiveRange": curves.window(), "components": [component]});
    Ok(format!("{:#}\n", json!({"@schema": SCHEMA, "volumeProperties": [property]})))
}
