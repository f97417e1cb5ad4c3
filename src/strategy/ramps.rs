//! A transfer function as shaders evaluate it: exactly, as a chain of ramps, with no table to be too coarse.

use super::Encoding;
use crate::scene::{Point, Transfer};

/// Opacity 1 would be infinite extinction.
pub const MAX_OPACITY: f32 = 0.9999;

/// A linear change from whatever came before to `to`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    /// The physical value at which it starts.
    pub start: f32,
    /// One over its width.
    pub slope: f32,
    /// The colour and opacity at its end.
    pub to: [f32; 4],
}

/// A transfer function for one encoding.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramps {
    /// The colour and opacity below the first ramp.
    pub first: [f32; 4],
    /// By rising value.
    pub ramps: Vec<Ramp>,
    /// Open intervals of physical values, outside which opacity is exactly 0.
    pub visible: Vec<[f64; 2]>,
}

impl Ramps {
    /// Backgrounds often lie exactly on a point. So that rounding cannot tip them over it, the clear
    /// end of a ramp and the place of a step move by the encoding's rounding.
    pub fn new(transfer: &Transfer, encoding: &Encoding) -> Self {
        let rgba =
            |point: &Point| [point.color[0], point.color[1], point.color[2], point.opacity.min(MAX_OPACITY)];
        let first = rgba(&transfer.points[0]);
        let mut chain = Self { first, ramps: Vec::new(), visible: Vec::new() };
        let mut visible_from = (first[3] > 0.0).then_some(f64::NEG_INFINITY);
        for pair in transfer.points.windows(2).filter(|pair| rgba(&pair[0]) != rgba(&pair[1])) {
            let [low, high] = [pair[0].value, pair[1].value].map(|value| f64::from(value as f32));
            let (margin, start, end) = if low == high {
                let margin = encoding.rounding().max(low.abs() * 2_f64.powi(-22)).max(1e-30);
                (margin, low - 2.0 * margin, low - margin)
            } else {
                let margin = encoding.rounding().min((high - low) / 4.0);
                let if_clear = |point: &Point| if point.opacity == 0.0 { margin } else { 0.0 };
                (margin, low + if_clear(&pair[0]), high - if_clear(&pair[1]))
            };
            let start = chain.ramps.last().map_or(start as f32, |before| before.start.max(start as f32));
            // A little steeper than exact, so that the ramp is surely complete at its end.
            let slope = (1.0 + 2_f64.powi(-22)) / (end - f64::from(start)).max(1e-37);
            chain.ramps.push(Ramp { start, slope: slope as f32, to: rgba(&pair[1]) });
            if pair[1].opacity > 0.0 {
                visible_from.get_or_insert(f64::from(start) - margin / 2.0);
            } else if let Some(from) = visible_from.take() {
                chain.visible.push([from, end + margin / 2.0]);
            }
        }
        chain.visible.extend(visible_from.map(|from| [from, f64::INFINITY]));
        chain
    }
}
