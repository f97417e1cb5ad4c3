//! FLIP for low dynamic range (Andersson et al. 2020): the difference that shows when two pictures alternate.

use std::f32::consts::{PI, SQRT_2};
use std::ops::Range;

use glam::{Mat3, UVec2, Vec3};
use rayon::prelude::*;

use super::plane::{MARGIN, Plane};
use crate::Picture;

/// The authors' observer: 0.7 m from a monitor that is 0.7 m and 3840 pixels wide.
const PIXELS_PER_DEGREE: f32 = 3840.0 * PI / 180.0;
/// Linear sRGB to XYZ, each over that of white.
const TO_XYZ: Mat3 = Mat3::from_cols_array_2d(&[
    [0.43389538, 0.21263683, 0.017752424],
    [0.37624237, 0.71518296, 0.10946563],
    [0.18986224, 0.0721802, 0.87278193],
]);
/// The widths of the Gaussians that model contrast sensitivity, in square degrees.
const LUMINANCE_WIDTH: f32 = 0.0047;
const RED_GREEN_WIDTH: f32 = 0.0053;
/// Blue and yellow take two, each with an amplitude.
const BLUE_YELLOW: [(f32, f32); 2] = [(34.1, 0.04), (13.5, 0.025)];
/// The width of an edge that the eye detects, in degrees.
const FEATURE_WIDTH: f32 = 0.082;
const COLOR_EXPONENT: f32 = 0.7;
/// This share of the largest colour distance is mapped to this error.
const KNEE: (f32, f32) = (0.4, 0.95);
/// Pictures are compared in squares of this edge, whose planes fit in a core's cache.
const TILE: usize = 128;

/// An error from 0 to 1 for each pixel, top row first.
#[derive(Clone, Debug, PartialEq)]
pub struct ErrorMap {
    /// Width and height.
    pub size: UVec2,
    /// The errors.
    pub errors: Vec<f32>,
}

impl ErrorMap {
    /// The mean error.
    pub fn mean(&self) -> f64 {
        self.errors.iter().copied().map(f64::from).sum::<f64>() / self.errors.len() as f64
    }

    /// The colour that stands for an error: magma, from black at 0 to pale yellow at 1.
    pub fn color(error: f32) -> [u8; 3] {
        colorous::MAGMA.eval_continuous(error.into()).into_array()
    }

    /// An opaque picture in those colours.
    pub fn picture(&self) -> Picture {
        let pixel = |&error: &f32| {
            let [r, g, b] = Self::color(error).map(|channel| f32::from(channel) / 255.0);
            [r, g, b, 1.0]
        };
        Picture { size: self.size, pixels: self.errors.par_iter().map(pixel).collect() }
    }
}

/// The FLIP error between pictures of one size, whose colours are read as sRGB and cut to 0 to 1.
pub fn flip(a: &Picture, b: &Picture) -> ErrorMap {
    assert_eq!(a.size, b.size, "picture sizes");
    let (width, mut errors) = (a.size.x as usize, vec![0.0; a.pixels.len()]);
    errors.par_chunks_mut(TILE * width).enumerate().for_each(|(index, band)| {
        let rows = index * TILE..index * TILE + band.len() / width;
        let of_tile = |left: usize| {
            let columns = left..width.min(left + TILE);
            let [a, b] = [a, b].map(|picture| Tile::cut(picture, &columns, &rows));
            (a != b).then(|| (columns, errors_between(&a, &b)))
        };
        let differing: Vec<_> = (0..width).into_par_iter().step_by(TILE).filter_map(of_tile).collect();
        for (columns, errors) in differing {
            let pairs = band.chunks_mut(width).zip(errors.chunks(columns.len()));
            pairs.for_each(|(row, errors)| row[columns.clone()].copy_from_slice(errors));
        }
    });
    ErrorMap { size: a.size, errors }
}

/// A part of a picture with its margin, which repeats the picture's edge.
#[derive(PartialEq)]
struct Tile {
    width: usize,
    colors: Vec<Vec3>,
}

impl Tile {
    fn cut(picture: &Picture, columns: &Range<usize>, rows: &Range<usize>) -> Self {
        let widened = |range: &Range<usize>, count: u32| {
            (range.start..range.end + 2 * MARGIN)
                .map(move |at| (at.saturating_sub(MARGIN) as u32).min(count - 1))
        };
        let mut colors = Vec::new();
        for y in widened(rows, picture.size.y) {
            colors.extend(widened(columns, picture.size.x).map(|x| Vec3::from_slice(&picture.pixel(x, y))));
        }
        Self { width: columns.len() + 2 * MARGIN, colors }
    }
}

fn errors_between(a: &Tile, b: &Tile) -> Vec<f32> {
    let knee = KNEE.0 * color_distance(hunt_lab(Vec3::Y), hunt_lab(Vec3::Z));
    let error = |(a, b): (Seen, Seen)| {
        let color = match color_distance(a.color, b.color) / knee {
            below @ ..1.0 => below * KNEE.1,
            above => KNEE.1 + (above - 1.0) * KNEE.0 / (1.0 - KNEE.0) * (1.0 - KNEE.1),
        };
        let feature = ((a.edge - b.edge).abs().max((a.point - b.point).abs()) / SQRT_2).sqrt();
        color.powf(1.0 - feature)
    };
    see(a).into_iter().zip(see(b)).map(error).collect()
}

/// What the observer makes of a pixel.
struct Seen {
    color: Vec3,
    edge: f32,
    point: f32,
}

fn see(tile: &Tile) -> Vec<Seen> {
    let [luminance, red_green, blue_yellow] = opponent_channels(tile);
    let blurred = |plane: &Plane, width: f32| {
        let weights = normalised(sensitivity(width));
        plane.along_rows(&weights).along_columns(&weights).values
    };
    let (light, red) = (blurred(&luminance, LUMINANCE_WIDTH), blurred(&red_green, RED_GREEN_WIDTH));
    let blues = BLUE_YELLOW.map(|(_, width)| blurred(&blue_yellow, width));
    let [wide, narrow] = BLUE_YELLOW
        .map(|(amplitude, width)| amplitude / width.sqrt() * sensitivity(width).iter().sum::<f32>().powi(2));
    let [edges, points] = features(&luminance);
    let to_rgb = TO_XYZ.inverse();
    let seen = |index: usize| {
        let (y, blue) = (light[index], (wide * blues[0][index] + narrow * blues[1][index]) / (wide + narrow));
        let rgb = to_rgb * Vec3::new(y + red[index], y, y - blue);
        Seen { color: hunt_lab(rgb.clamp(Vec3::ZERO, Vec3::ONE)), edge: edges[index], point: points[index] }
    };
    (0..light.len()).map(seen).collect()
}

/// YCxCz without its scales and offset, which a linear filter passes through.
fn opponent_channels(tile: &Tile) -> [Plane; 3] {
    let linear = |value: f32| match value.clamp(0.0, 1.0) {
        dark @ ..=0.04045 => dark / 12.92,
        bright => ((bright + 0.055) / 1.055).powf(2.4),
    };
    let opponents = |color: &Vec3| {
        let xyz = TO_XYZ * color.map(linear);
        (xyz.y, (xyz.x - xyz.y, xyz.y - xyz.z))
    };
    let (luminance, (red_green, blue_yellow)) = tile.colors.iter().map(opponents).unzip();
    [luminance, red_green, blue_yellow].map(|values| Plane { width: tile.width, values })
}

/// The strength of edges and of points: of the first and second derivatives under a Gaussian.
fn features(luminance: &Plane) -> [Vec<f32>; 2] {
    let sigma = 0.5 * FEATURE_WIDTH * PIXELS_PER_DEGREE;
    let filter = |factor: fn(f32) -> f32| {
        normalised(sampled(3.0 * sigma, |x| factor(x / sigma) * (-0.5 * (x / sigma).powi(2)).exp()))
    };
    let smooth = filter(|_| 1.0);
    let smoothed = luminance.along_rows(&smooth);
    [filter(|x| x), filter(|x| x * x - 1.0)].map(|derivative| {
        let across = luminance.along_rows(&derivative).along_columns(&smooth).values;
        let down = smoothed.along_columns(&derivative).values;
        across.into_iter().zip(down).map(|(x, y)| (x * x + y * y).sqrt()).collect()
    })
}

/// Every one reaches as far as three standard deviations of the widest.
fn sensitivity(width: f32) -> Vec<f32> {
    let reach = 3.0 * (BLUE_YELLOW[0].1 / 2.0).sqrt() / PI * PIXELS_PER_DEGREE;
    sampled(reach, |x| (-(PI * x / PIXELS_PER_DEGREE).powi(2) / width).exp())
}

fn sampled(reach: f32, weight: impl Fn(f32) -> f32) -> Vec<f32> {
    let radius = reach.ceil() as i32;
    (-radius..=radius).map(|x| weight(x as f32)).collect()
}

/// The positive weights then sum to 1, and the negative ones to -1.
fn normalised(weights: Vec<f32>) -> Vec<f32> {
    let of_sign = |weight: f32| weights.iter().filter(|&&other| (other < 0.0) == (weight < 0.0)).sum::<f32>();
    weights.iter().map(|&weight| weight / of_sign(weight).abs()).collect()
}

/// CIELAB, with the chroma of dark colours lessened as the Hunt effect has it.
fn hunt_lab(rgb: Vec3) -> Vec3 {
    const TOE: f32 = 6.0 / 29.0;
    let compress = |value: f32| match value > TOE.powi(3) {
        true => value.cbrt(),
        false => value / (3.0 * TOE * TOE) + 4.0 / 29.0,
    };
    let Vec3 { x, y, z } = (TO_XYZ * rgb).map(compress);
    let lightness = 116.0 * y - 16.0;
    Vec3::new(lightness, 5.0 * lightness * (x - y), 2.0 * lightness * (y - z))
}

fn color_distance(a: Vec3, b: Vec3) -> f32 {
    let Vec3 { x: lightness, y: red, z: blue } = a - b;
    (lightness.abs() + (red * red + blue * blue).sqrt()).powf(COLOR_EXPONENT)
}
