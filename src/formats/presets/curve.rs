//! Separate, possibly curved, colour and opacity functions as one list of straight pieces.

use anyhow::{Result, ensure};
use glam::DVec3;

use super::{Point, Preset};
use crate::formats::color::ColorSpace;

/// A curved stretch is halved until straight pieces miss it by less than this.
const TOLERANCE: f64 = 1.0 / 512.0;
const HALVINGS: std::ops::Range<u32> = 2..9;

/// A control point, as VTK has them. An opacity fills all three components.
#[derive(Clone, Copy)]
pub struct Node {
    pub x: f64,
    pub y: DVec3,
    /// How far towards the next node half of the change is reached.
    pub midpoint: f64,
    /// From 0 for a straight line to 1 for a step.
    pub sharpness: f64,
}

impl Node {
    pub fn new(x: f64, y: DVec3) -> Self {
        Self { x, y, midpoint: 0.5, sharpness: 0.0 }
    }

    /// Reads rows of x, red, green and blue.
    pub fn colors(numbers: &[f64]) -> Result<Vec<Self>> {
        Ok(rows(numbers)?
            .iter()
            .map(|&[x, red, green, blue]| Self::new(x, DVec3::new(red, green, blue)))
            .collect())
    }

    /// Reads rows of x and opacity.
    pub fn opacities(numbers: &[f64]) -> Result<Vec<Self>> {
        Ok(rows(numbers)?.iter().map(|&[x, opacity]| Self::new(x, DVec3::splat(opacity))).collect())
    }

    /// How much of the change to the next node is made. `along` is 0.5 at the midpoint.
    fn weight(self, along: f64) -> f64 {
        let sharpen = |half: f64| 0.5 * (2.0 * half).powf(1.0 + 10.0 * self.sharpness);
        if self.sharpness < 0.01 {
            return along;
        }
        let s = if along < 0.5 { sharpen(along) } else { 1.0 - sharpen(1.0 - along) };
        // A Hermite curve whose end slopes flatten as sharpness grows.
        s * s * (3.0 - 2.0 * s) + (1.0 - self.sharpness) * s * (1.0 - s) * (1.0 - 2.0 * s)
    }
}

/// Cuts a list into rows of `N`.
pub fn rows<const N: usize>(numbers: &[f64]) -> Result<&[[f64; N]]> {
    let (rows, rest) = numbers.as_chunks();
    ensure!(rest.is_empty(), "a list of {} numbers does not divide into points of {N}", numbers.len());
    Ok(rows)
}

/// Straight pieces between sorted knots.
#[derive(Default)]
pub struct Curve(Vec<(f64, DVec3)>);

impl Curve {
    pub fn new(mut nodes: Vec<Node>, space: ColorSpace) -> Result<Self> {
        let is_finite =
            |node: &Node| node.y.is_finite() && (node.x + node.midpoint + node.sharpness).is_finite();
        ensure!(nodes.iter().all(is_finite), "it has a number that is not finite");
        nodes.sort_by(|a, b| a.x.total_cmp(&b.x));
        let mut curve = Self(nodes.iter().take(1).map(|node| (node.x, node.y)).collect());
        for &[from, to] in nodes.array_windows() {
            let middle = from.x + (to.x - from.x) * from.midpoint.clamp(0.0, 1.0);
            let is_straight = space == ColorSpace::Rgb && from.midpoint == 0.5 && from.sharpness < 0.01;
            if space == ColorSpace::Step {
                curve.0.push((from.x, to.y));
            } else if from.sharpness > 0.99 {
                curve.0.extend([(middle, from.y), (middle, to.y)]);
            } else if !is_straight && from.x < to.x {
                let at = |along: f64| {
                    let (start, end, part) =
                        if along < 0.5 { (from.x, middle, along) } else { (middle, to.x, along - 0.5) };
                    (start + (end - start) * 2.0 * part, space.mix(from.y, to.y, from.weight(along)))
                };
                curve.follow(&at, 0.0, 1.0, 0);
            }
            curve.0.push((to.x, to.y));
        }
        Ok(curve)
    }

    /// Adds the knots that are needed strictly between two places along a curved stretch.
    fn follow(&mut self, at: &impl Fn(f64) -> (f64, DVec3), start: f64, end: f64, depth: u32) {
        let middle = (start + end) / 2.0;
        let is_close = |part: f64| {
            at(start + (end - start) * part).1.abs_diff_eq(at(start).1.lerp(at(end).1, part), TOLERANCE)
        };
        let needs_knot = depth < HALVINGS.start || ![0.25, 0.5, 0.75].into_iter().all(is_close);
        if needs_knot && depth < HALVINGS.end {
            self.follow(at, start, middle, depth + 1);
            self.0.push(at(middle));
            self.follow(at, middle, end, depth + 1);
        }
    }

    /// The values just below and just above `x`. The ends hold beyond them.
    fn limits(&self, x: f64) -> [DVec3; 2] {
        let knots = &self.0;
        let (first, after) =
            (knots.partition_point(|knot| knot.0 < x), knots.partition_point(|knot| knot.0 <= x));
        if first < after {
            return [knots[first].1, knots[after - 1].1];
        }
        let (low, high) = (knots[first.saturating_sub(1)], knots[first.min(knots.len() - 1)]);
        [if low.0 < high.0 { low.1.lerp(high.1, (x - low.0) / (high.0 - low.0)) } else { low.1 }; 2]
    }

    /// The same between `low` and `high`, and zero outside.
    pub fn masked(&self, low: f64, high: f64) -> Self {
        let inside = self.0.iter().copied().filter(|knot| low < knot.0 && knot.0 < high);
        let (start, end) = (
            [(low, DVec3::ZERO), (low, self.limits(low)[1])],
            [(high, self.limits(high)[0]), (high, DVec3::ZERO)],
        );
        Self(start.into_iter().chain(inside).chain(end).collect())
    }
}

/// The corners of a gradient opacity from 0 up, or none if it changes nothing.
pub fn gradient_factors(nodes: Vec<Node>) -> Result<Vec<(f64, f32)>> {
    let curve = Curve::new(nodes, ColorSpace::Rgb)?;
    ensure!(curve.0.iter().all(|knot| knot.0 < 1e30), "it has a gradient that is too large");
    let start = curve.0.first().map(|_| (0.0, curve.limits(0.0)[1]));
    let knots = start.into_iter().chain(curve.0.iter().copied().filter(|knot| knot.0 > 0.0));
    let factors: Vec<_> = knots.map(|(length, factor)| (length, factor.x.clamp(0.0, 1.0) as f32)).collect();
    Ok(if factors.iter().all(|(_, factor)| *factor == 1.0) { Vec::new() } else { factors })
}

/// A nameless preset in physical units. With no opacity knots it is a colour map.
pub fn merge(colors: &Curve, opacities: &Curve) -> Result<Preset> {
    ensure!(!colors.0.is_empty(), "it has no colours");
    let has_opacity = !opacities.0.is_empty();
    let mut values: Vec<f64> = colors.0.iter().chain(&opacities.0).map(|knot| knot.0).collect();
    ensure!(values.iter().all(|value| (*value as f32).is_finite()), "it has a value that is too large");
    values.sort_by(f64::total_cmp);
    values.dedup();
    let both_sides = |value: f64| {
        let (color, opacity) =
            (colors.limits(value), if has_opacity { opacities.limits(value) } else { [DVec3::ONE; 2] });
        let unit = |vector: DVec3| vector.max(DVec3::ZERO).min(DVec3::ONE).as_vec3();
        [0, 1].map(|side| Point { value, color: unit(color[side]).into(), opacity: unit(opacity[side]).x })
    };
    let mut points: Vec<Point> = values.into_iter().flat_map(both_sides).collect();
    points.dedup();
    Ok(Preset {
        name: String::new(),
        points,
        unit: None,
        relative: false,
        above_background: false,
        gradient_opacity: Vec::new(),
        has_opacity,
    })
}

/// [`merge`] for nodes whose colours blend in RGB.
pub fn merge_nodes(colors: Vec<Node>, opacities: Vec<Node>) -> Result<Preset> {
    merge(&Curve::new(colors, ColorSpace::Rgb)?, &Curve::new(opacities, ColorSpace::Rgb)?)
}

/// The same preset, stretched over the data's range.
pub fn made_relative(mut preset: Preset) -> Preset {
    let (low, high) = (preset.points[0].value, preset.points[preset.points.len() - 1].value);
    for point in &mut preset.points {
        point.value = if low < high { (point.value - low) / (high - low) } else { 0.0 };
    }
    Preset { relative: true, ..preset }
}
