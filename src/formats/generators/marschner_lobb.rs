//! The test signal of Marschner and Lobb (1994), whose ripples expose poor reconstruction.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::Row;

const RIPPLE_FREQUENCY: f32 = 6.0;
const RIPPLE_HEIGHT: f32 = 0.25;

pub fn fill(row: &Row, values: &mut [f32]) {
    let ramp = 1.0 - (FRAC_PI_2 * row.position(0).z).sin();
    for (value, x) in values.iter_mut().zip(row.columns()) {
        let radius = row.position(x).truncate().length();
        let ripple = (TAU * RIPPLE_FREQUENCY * (FRAC_PI_2 * radius).cos() + row.phase).cos();
        *value = (ramp + RIPPLE_HEIGHT * (1.0 + ripple)) / (2.0 * (1.0 + RIPPLE_HEIGHT));
    }
}
