//! Transfer functions: from a physical value to colour and opacity.

use std::ops::{Add, Mul, Sub};
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Flaw, LoadedPreset, at_most, require};
use crate::volume::{Grid, Landmarks};

pub(super) const MAX_POINTS: usize = 4096;
const LABEL_HUES: u8 = 9;
/// The optical depth of a label that reaches across the whole volume.
const LABEL_DEPTH: f64 = 50.0;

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

/// One control point of the factor by which the gradient multiplies opacity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GradientPoint {
    /// The length of the gradient, in physical units per world unit.
    pub magnitude: f64,
    /// The factor, 0 to 1.
    pub opacity: f32,
}

/// What a scene states of a transfer function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "keys with values, such as `{preset: ct-bone}`")]
pub struct TransferSpec {
    /// The length over which `opacity` is gathered; if not given, the preset's or the smallest voxel spacing.
    pub unit: Option<f64>,
    /// The points, by rising value; made from the data if neither they nor a preset are given.
    pub points: Option<Vec<Point>>,
    /// The name of a built-in preset, or of one in the file at `path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<String>,
    /// A preset file, relative to the scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
    /// The lowest and highest physical value over which the preset is spread.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// A factor on opacity, by rising magnitude of the gradient.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gradient_opacity: Vec<GradientPoint>,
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
    /// A factor on opacity, by rising magnitude; 1 if there are none.
    pub gradient_opacity: Vec<GradientPoint>,
}

/// Checks that a colour runs from 0 to 1.
pub fn check_color(color: [f32; 3], key: &str) -> Result<(), Flaw> {
    let in_range = color.iter().all(|channel| (0.0..=1.0).contains(channel));
    require(in_range, key, "red, green and blue run from 0 to 1; divide 8-bit values by 255")
}

impl TransferSpec {
    pub(super) fn check(&self) -> Result<(), Flaw> {
        require(self.unit.is_none_or(|unit| unit > 0.0), "unit", "it must be above 0")?;
        let has_preset = self.preset.is_some() || self.path.is_some();
        require(
            !has_preset || self.points.is_none(),
            if self.path.is_some() { "path" } else { "preset" },
            "the transfer function has `points` too; remove them, or set the whole of `transfer`, as in \
             `transfer={preset: ct-bone}`",
        )?;
        if let Some([low, high]) = self.range {
            require(has_preset, "range", "it belongs with `preset` or `path`")?;
            require(low < high, "range", "the first value must be below the second")?;
            require(low.abs().max(high.abs()) < 1e37, "range", "it must lie within 1e37 of 0")?;
        }
        let factors = &self.gradient_opacity;
        at_most(MAX_POINTS, factors.len(), "gradient_opacity")?;
        for (index, point) in factors.iter().enumerate() {
            let least = index.checked_sub(1).map_or(0.0, |before| factors[before].magnitude);
            require((least..1e37).contains(&point.magnitude), "magnitude", "they rise from 0")
                .and(require((0.0..=1.0).contains(&point.opacity), "opacity", "it runs from 0 to 1"))
                .map_err(|(key, cause)| (format!("gradient_opacity.{index}.{key}"), cause))?;
        }
        let Some(points) = &self.points else { return Ok(()) };
        require(!points.is_empty(), "points", "there must be at least one")?;
        at_most(MAX_POINTS, points.len(), "points")?;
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

    /// The whole function for a volume, given what [`Self::load_preset`] returned.
    pub fn complete(
        &self,
        preset: Option<&LoadedPreset>,
        look: Look,
        grid: &Grid,
        landmarks: Landmarks,
    ) -> Transfer {
        let own_unit = preset.and_then(|loaded| loaded.preset.unit);
        let unit = self.unit.or(own_unit).unwrap_or(grid.spacing().min_element());
        let automatic = look.points(landmarks, 2.0 * grid.radius() / unit);
        let points = match preset {
            Some(preset) => preset.points(self.range, landmarks, &automatic),
            None => self.points.clone().unwrap_or(automatic),
        };
        let gradient_opacity = match preset {
            Some(preset) if self.gradient_opacity.is_empty() => preset.gradient_opacity(grid),
            _ => self.gradient_opacity.clone(),
        };
        Transfer { unit, points, gradient_opacity }
    }
}

/// One part of sorted points, interpolated at a value.
pub(super) fn sample<T>(points: &[Point], value: f64, part: impl Fn(Point) -> T) -> T
where
    T: Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let above = points.partition_point(|point| point.value <= value);
    let [low, high] = [above.saturating_sub(1), above.min(points.len() - 1)].map(|index| points[index]);
    let share = if high.value > low.value { (value - low.value) / (high.value - low.value) } else { 0.0 };
    part(low) + (part(high) - part(low)) * share as f32
}

impl Transfer {
    /// A function of the value alone.
    pub fn new(unit: f64, points: Vec<Point>) -> Self {
        Self { unit, points, gradient_opacity: Vec::new() }
    }

    /// The opacity of a physical value.
    pub fn opacity(&self, value: f64) -> f32 {
        sample(&self.points, value, |point| point.opacity)
    }
}

impl Look {
    /// Points that suit a volume which is `length` opacity units across.
    pub fn points(self, landmarks: Landmarks, length: f64) -> Vec<Point> {
        let point = |value, color, opacity: f64| Point { value, color, opacity: opacity as f32 };
        // Optical depths across the whole volume, so that its resolution does not change its look.
        let opacity = |depth: f64| 1.0 - (-depth / length).exp();
        let Landmarks { low, threshold, high, top, labels, .. } = landmarks;
        match self {
            Self::Grey => vec![point(low, [0.0; 3], 1.0), point(high, white(), 1.0)],
            Self::Glow => vec![point(low, white(), 0.0), point(high, white(), 1.0)],
            // A label's number says nothing of its weight. Interpolation runs through all lower numbers
            // at its surface, so the colours change smoothly and let the inside show.
            Self::Solid if labels && top - low >= 2.0 => {
                let label = |step: u8| {
                    let share = f64::from(step) / f64::from(LABEL_HUES - 1);
                    let color = colorous::TURBO.eval_continuous(0.12 + 0.8 * share).as_array();
                    let value = low + 1.0 + share * (top - low - 1.0);
                    point(value, color.map(|part| f32::from(part) / 255.0), opacity(LABEL_DEPTH))
                };
                std::iter::once(Point { value: low, opacity: 0.0, ..label(0) })
                    .chain((0..LABEL_HUES).map(label))
                    .collect()
            }
            Self::Solid => {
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
