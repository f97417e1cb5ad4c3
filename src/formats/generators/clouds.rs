//! Fractal noise, cut off so that there is clear air between the clouds and around them.

use glam::Vec3;

use super::Row;
use super::noise::{Line, ease};

const OCTAVES: u32 = 5;
const LOWEST_FREQUENCY: f32 = 2.5;
/// Amplitude from one octave to the next.
const PERSISTENCE: f32 = 0.55;
/// No cloud lies farther from the centre.
const REACH: f32 = 0.94;

pub fn fill(row: &Row, values: &mut [f32]) {
    values.fill(0.0);
    let start = row.position(0).with_x(-1.0);
    if closeness(start.with_x(0.0)) <= 0.0 {
        return;
    }
    let xs: Vec<f32> = row.columns().take(values.len()).map(|x| row.position(x).x).collect();
    for octave in 0..OCTAVES {
        let frequency = LOWEST_FREQUENCY * 2.03_f32.powi(octave as i32);
        let amplitude = PERSISTENCE.powi(octave as i32);
        // Each octave circles in its own direction, so the clouds churn and the animation loops.
        let (sine, cosine) = (row.phase + 2.4 * octave as f32).sin_cos();
        let drift = Vec3::new(cosine, sine, 0.5 * sine) * 0.6;
        let line = Line::new(row.seed.wrapping_add(octave), start * frequency + drift, 2.0 * frequency);
        for (value, x) in values.iter_mut().zip(&xs) {
            *value += amplitude * line.at(x * frequency + drift.x);
        }
    }
    for (value, &x) in values.iter_mut().zip(&xs) {
        let closeness = closeness(start.with_x(x));
        *value = ease(*value + 1.3 * ease(2.0 * closeness) - 1.2) * ease(12.0 * closeness);
    }
}

/// 1 at the centre, and 0 on a rounded box.
#[inline]
fn closeness(position: Vec3) -> f32 {
    1.0 - (position * position).length().sqrt() / REACH
}
