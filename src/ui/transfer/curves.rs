//! A transfer function as the user edits it: opacity, colour and gradient opacity, each with knots of its own.

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use crate::formats::presets::{Node, Preset, merge_nodes};
use crate::scene::{GradientPoint, Point, Transfer};
use crate::{Error, Result};

/// A knot this close to the line through its neighbours is only there for another curve.
const STRAIGHT: f64 = 2e-6;

/// An opacity fills all three components of `y`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knot {
    pub x: f64,
    pub y: DVec3,
}

impl Knot {
    pub fn of_opacity(x: f64, opacity: f64) -> Self {
        Self { x, y: DVec3::splat(opacity) }
    }
}

/// Straight between knots of rising `x`, and level beyond them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve(pub Vec<Knot>);

fn between(low: Knot, high: Knot, x: f64) -> DVec3 {
    if low.x < high.x { low.y.lerp(high.y, (x - low.x) / (high.x - low.x)) } else { low.y }
}

impl Curve {
    /// The ends, and the knots at which it bends or steps.
    fn of_corners(knots: impl Iterator<Item = Knot>) -> Self {
        let mut knots: Vec<_> = knots.collect();
        knots.dedup();
        let mut kept: Vec<Knot> = Vec::new();
        for (index, &knot) in knots.iter().enumerate() {
            let is_straight = kept.last().zip(knots.get(index + 1)).is_some_and(|(&before, &after)| {
                between(before, after, knot.x).abs_diff_eq(knot.y, STRAIGHT)
            });
            kept.extend((!is_straight).then_some(knot));
        }
        Self(kept)
    }

    pub fn colors_of(points: &[Point]) -> Self {
        Self::of_corners(
            points.iter().map(|point| Knot { x: point.value, y: Vec3::from(point.color).into() }),
        )
    }

    pub fn at(&self, x: f64) -> DVec3 {
        let above = self.0.partition_point(|knot| knot.x <= x);
        between(self.0[above.saturating_sub(1)], self.0[above.min(self.0.len() - 1)], x)
    }

    /// Returns its place.
    pub fn insert(&mut self, knot: Knot) -> usize {
        let index = self.0.partition_point(|other| other.x <= knot.x);
        self.0.insert(index, knot);
        index
    }

    /// How far a knot can move without passing another.
    pub fn room(&self, index: usize) -> [f64; 2] {
        let before = index.checked_sub(1).map_or(-1e36, |before| self.0[before].x);
        [before, self.0.get(index + 1).map_or(1e36, |after| after.x)]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curves {
    pub unit: f64,
    pub opacity: Curve,
    pub color: Curve,
    /// Empty if the gradient does not count.
    pub gradient: Curve,
}

fn ends_of<'a>(curves: impl Iterator<Item = &'a Curve>) -> Option<[f64; 2]> {
    let values = curves.flat_map(|curve| &curve.0).map(|knot| [knot.x; 2]);
    values.reduce(|[low, high], [x, _]| [low.min(x), high.max(x)])
}

impl Curves {
    pub fn of(transfer: &Transfer) -> Self {
        let opacities =
            transfer.points.iter().map(|point| Knot::of_opacity(point.value, point.opacity.into()));
        let factors = transfer.gradient_opacity.iter();
        Self {
            unit: transfer.unit,
            opacity: Curve::of_corners(opacities),
            color: Curve::colors_of(&transfer.points),
            gradient: Curve(
                factors.map(|point| Knot::of_opacity(point.magnitude, point.opacity.into())).collect(),
            ),
        }
    }

    /// With a point wherever either curve has a knot.
    pub fn joined(&self) -> Result<Transfer> {
        let nodes = |curve: &Curve| curve.0.iter().map(|knot| Node::new(knot.x, knot.y)).collect();
        let merged = merge_nodes(nodes(&self.color), nodes(&self.opacity))
            .map_err(|cause| Error::input(format!("the transfer function cannot be changed so: {cause}")))?;
        let points = merged.points.iter();
        let factors = self.gradient.0.iter();
        Ok(Transfer {
            unit: self.unit,
            points: points
                .map(|it| Point { value: it.value, color: it.color, opacity: it.opacity })
                .collect(),
            gradient_opacity: factors
                .map(|knot| GradientPoint { magnitude: knot.x, opacity: knot.y.x as f32 })
                .collect(),
        })
    }

    /// The lowest and the highest value that has a knot.
    pub fn extent(&self) -> [f64; 2] {
        ends_of([&self.opacity, &self.color].into_iter()).unwrap_or_default()
    }

    /// The same without a curve that is level, such as a slice's opacity.
    pub fn window(&self) -> [f64; 2] {
        let varies = |curve: &&Curve| curve.0.iter().any(|knot| knot.y != curve.0[0].y);
        ends_of([&self.opacity, &self.color].into_iter().filter(varies)).unwrap_or(self.extent())
    }

    /// Shifts and stretches opacity and colour together.
    pub fn set_window(&mut self, [low, high]: [f64; 2]) {
        let [start, end] = self.window();
        for knot in self.opacity.0.iter_mut().chain(&mut self.color.0) {
            let share = if start < end { (knot.x - start) / (end - start) } else { 0.5 };
            knot.x = low + share * (high - low);
        }
    }

    /// Spreads a colour map over the window, and keeps the opacities.
    pub fn recolor(&mut self, map: &Preset) {
        let [low, high] = self.window();
        let knot = |value: f64, color| Knot { x: low + value * (high - low), y: Vec3::from(color).into() };
        self.color = Curve::of_corners(map.points.iter().map(|point| knot(point.value, point.color)));
    }
}

/// A 32-bit number without the digits that widening would add.
pub fn plain(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

fn stated_factors(factors: &[GradientPoint]) -> Value {
    factors.iter().map(|it| json!({"magnitude": it.magnitude, "opacity": plain(it.opacity)})).collect()
}

/// As a scene writes it.
pub fn stated(transfer: &Transfer) -> Value {
    let point =
        |it: &Point| json!({"value": it.value, "color": it.color.map(plain), "opacity": plain(it.opacity)});
    let mut stated =
        json!({"unit": transfer.unit, "points": transfer.points.iter().map(point).collect::<Value>()});
    if !transfer.gradient_opacity.is_empty() {
        stated["gradient_opacity"] = stated_factors(&transfer.gradient_opacity);
    }
    stated
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parting_and_joining_keeps_any_function_with_its_steps() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut value = 0.0;
            let point = |_| {
                value += f64::from(random.u8(..3));
                let [color, opacity] = [(); 2].map(|()| f32::from(random.u8(..3)) / 2.0);
                Point { value, color: [color, 0.5, 1.0 - color], opacity }
            };
            let before = Transfer::new(1.0, (0..7).map(point).collect());
            let after = Curves::of(&before).joined().unwrap();
            let red = |transfer: &Transfer| {
                Transfer::new(
                    1.0,
                    transfer.points.iter().map(|it| Point { opacity: it.color[0], ..*it }).collect(),
                )
            };
            for x in (-4..60).map(|step| f64::from(step) / 4.0 + 0.01) {
                assert!((before.opacity(x) - after.opacity(x)).abs() < 1e-5, "{before:?} at {x}");
                assert!((red(&before).opacity(x) - red(&after).opacity(x)).abs() < 1e-5, "{before:?} at {x}");
            }
        }
    }

    #[test]
    fn a_colour_map_adds_no_opacity_knots() {
        let ramp = [(0.0, 0.0), (30.0, 0.8), (100.0, 0.1)];
        let points = ramp.map(|(value, opacity)| Point { value, color: [1.0; 3], opacity });
        let mut curves = Curves::of(&Transfer::new(1.0, points.into()));
        curves.recolor(&crate::formats::presets::built_in("viridis").unwrap());
        let joined = curves.joined().unwrap();
        assert!(joined.points.len() > 30);
        assert_eq!(Curves::of(&joined).opacity, curves.opacity);
    }
}
