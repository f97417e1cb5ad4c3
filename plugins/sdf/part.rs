//! A checked field as a tree, and the box that holds its solid.

use voxbench::glam::{DAffine3, DVec3, DVec4};

use super::bounds::Bounds;

pub enum Part {
    Shape(Shape),
    Placed {
        transform: DAffine3,
        /// The least that it scales any length by. Distances are scaled by this, so none is overstated.
        stretch: f64,
        part: Box<Part>,
    },
    Combined {
        operation: Operation,
        blend: f64,
        parts: Vec<Part>,
    },
    /// A surface moved outwards by `height`, times a relief from -1 to 1 if there is one.
    Raised {
        height: f64,
        relief: Option<Relief>,
        part: Box<Part>,
    },
}

/// A distance function about the origin.
pub struct Shape {
    /// WGSL in terms of the point `p`, and of `at`, where its arguments start in `numbers`.
    pub code: String,
    pub arguments: Vec<DVec4>,
    /// `None` if it is endless.
    pub bounds: Option<Bounds>,
}

pub struct Relief {
    pub shape: Shape,
    /// The most by which it changes per unit length.
    pub slope: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Union,
    Intersection,
    Difference,
}

impl Shape {
    /// A function of `shapes.wgsl`.
    pub fn named(function: &str, arguments: Vec<DVec4>, bounds: Option<Bounds>) -> Self {
        Self { code: format!("shapes::{function}(p, at)"), arguments, bounds }
    }

    pub fn cuboid(size: DVec3) -> Self {
        Self::named("cuboid", vec![(size / 2.0).extend(0.0)], Some(Bounds::centered(size / 2.0)))
    }
}

/// What a raised part's distance is divided by, so that it stays a safe step.
pub fn steepness(height: f64, relief: &Option<Relief>) -> f64 {
    1.0 + relief.as_ref().map_or(0.0, |relief| relief.slope * height)
}

impl Part {
    pub fn moved(self, to: DVec3) -> Self {
        Self::Placed { transform: DAffine3::from_translation(to), stretch: 1.0, part: self.into() }
    }

    /// A box around the points whose distance is at most `level`, unless they go on for ever.
    pub fn bounds(&self, level: f64) -> Option<Bounds> {
        match self {
            Self::Shape(shape) => Some(shape.bounds?.grown(DVec3::splat(level.max(0.0)))),
            Self::Placed { transform, stretch, part } => {
                Some(part.bounds(level / stretch)?.transformed(*transform))
            }
            Self::Raised { height, relief, part } => part.bounds(level * steepness(*height, relief) + height),
            Self::Combined { operation: Operation::Union, blend, parts } => {
                // Each blend lowers the distance by a quarter of its width at most, and all together by the width.
                let swell = blend * ((parts.len() - 1) as f64 / 4.0).min(1.0);
                parts.iter().map(|part| part.bounds(level + swell)).reduce(|a, b| Some(a?.hull(b?)))?
            }
            Self::Combined { operation: Operation::Intersection, parts, .. } => {
                parts.iter().filter_map(|part| part.bounds(level)).reduce(Bounds::overlap)
            }
            Self::Combined { operation: Operation::Difference, parts, .. } => parts[0].bounds(level),
        }
    }
}
