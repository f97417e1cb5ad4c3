//! Transfer functions: from a physical value to colour and opacity.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Flaw, require};
use crate::volume::Landmarks;

const MAX_POINTS: usize = 4096;

/// One control point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Point {
    /// In the data's physical units.
    pub value: f64,
    /// Red, green and blue, 0 to 1.
    #[serde(default = "white")]
    pub color: [f32; 3],
    /// The alpha gathered over the transfer function's unit length.
    pub opacity: f32,
}

fn white() -> [f32; 3] {
    [1.0; 3]
}

/// What a scene states of a transfer function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TransferSpec {
    /// The length over which `opacity` is gathered; the smallest voxel spacing if not given.
    pub unit: Option<f64>,
    /// The points, by rising value; made from the data if not given.
    pub points: Option<Vec<Point>>,
}

/// The kind of transfer function that a render type gets where the scene gives no points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Look {
    /// A clear background, and matter that grows opaque with its value.
    #[default]
    Solid,
    /// Opaque, from black to white.
    Grey,
    /// White, from clear to opaque.
    Glow,
}

/// A complete transfer function.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Transfer {
    /// The length over which `opacity` is gathered, in world units.
    pub unit: f64,
    /// At least one point, by rising value.
    pub points: Vec<Point>,
}

pub(super) fn check_color(color: [f32; 3], key: &str) -> Result<(), Flaw> {
    let in_range = color.iter().all(|channel| (0.0..=1.0).contains(channel));
    require(in_range, key, "red, green and blue run from 0 to 1; divide 8-bit values by 255")
}

impl TransferSpec {
    pub(super) fn check(&self) -> Result<(), Flaw> {
        require(self.unit.is_none_or(|unit| unit > 0.0), "unit", "it must be above 0")?;
        let Some(points) = &self.points else { return Ok(()) };
        require(
            (1..=MAX_POINTS).contains(&points.len()),
            "points",
            format!("there must be 1 to {MAX_POINTS}"),
        )?;
        let check = |point: &Point, before: &Point| {
            require(
                point.value >= before.value,
                "value",
                "it is below the value before it; list the points by rising value",
            )?;
            require(point.value.abs() < 1e37, "value", "it must lie within 1e37 of 0")?;
            require((0.0..=1.0).contains(&point.opacity), "opacity", "it runs from 0 to 1")?;
            check_color(point.color, "color")
        };
        points.iter().enumerate().try_for_each(|(index, point)| {
            check(point, &points[index.saturating_sub(1)])
                .map_err(|(key, cause)| (format!("points.{index}.{key}"), cause))
        })
    }
}

impl Transfer {
    /// The opacity of a physical value.
    pub fn opacity(&self, value: f64) -> f32 {
        let above = self.points.partition_point(|point| point.value <= value);
        let [low, high] =
            [above.saturating_sub(1), above.min(self.points.len() - 1)].map(|index| self.points[index]);
        let share = if high.value > low.value { (value - low.value) / (high.value - low.value) } else { 0.0 };
        low.opacity + (high.opacity - low.opacity) * share as f32
    }
}

impl Look {
    /// Points that suit a volume which is `length` opacity units across.
    pub fn points(self, landmarks: Landmarks, length: f64) -> Vec<Point> {
        let point = |value, color, opacity: f64| Point { value, color, opacity: opacity as f32 };
        let Landmarks { low, threshold, high, .. } = landmarks;
        match self {
            Self::Grey => vec![point(low, [0.0; 3], 1.0), point(high, white(), 1.0)],
            Self::Glow => vec![point(low, white(), 0.0), point(high, white(), 1.0)],
            Self::Solid => {
                // Optical depths across the whole volume, so that its resolution does not change its look.
                let opacity = |depth: f64| 1.0 - (-depth / length).exp();
                let at = |share: f64| threshold + share * (high - threshold);
                vec![
                    point(at(0.0), [0.75, 0.35, 0.25], 0.0),
                    point(at(0.45), [0.93, 0.72, 0.58], opacity(60.0)),
                    point(at(1.0), [1.0, 0.98, 0.92], opacity(300.0)),
                ]
            }
        }
    }
}
