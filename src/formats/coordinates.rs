//! Placing a weather or ocean grid by its coordinate values.

use glam::{DAffine3, DVec3};

/// The coordinate of each voxel along an axis; none if the file gives none.
#[derive(Default)]
pub struct Coordinates {
    pub values: Vec<f64>,
    /// Whether values grow towards the ground, as pressure and depth do.
    pub downward: bool,
}

/// The world is in the coordinates' own units, with z up. Uneven x and y take their mean step,
/// and uneven levels lie one unit apart.
pub fn index_to_world(axes: [Coordinates; 3]) -> DAffine3 {
    let (mut origin, mut steps) = (DVec3::ZERO, DVec3::ONE);
    for (axis, Coordinates { values, downward }) in axes.iter().enumerate() {
        let &[first, .., last] = &values[..] else { continue };
        let step = (last - first) / (values.len() - 1) as f64;
        if !step.is_normal() {
            continue;
        }
        let is_even = values.windows(2).all(|pair| ((pair[1] - pair[0]) / step - 1.0).abs() < 1e-3);
        let sign = if *downward { -1.0 } else { 1.0 };
        (origin[axis], steps[axis]) =
            if is_even || axis < 2 { (first * sign, step * sign) } else { (0.0, step.signum() * sign) };
    }
    DAffine3::from_translation(origin) * DAffine3::from_scale(steps)
}
