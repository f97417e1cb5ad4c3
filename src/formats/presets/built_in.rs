//! The presets that need no file.

use colorous::Gradient;
use glam::DVec3;

use super::curve::{Curve, Node, merge};
use super::{Point, Preset};
use crate::formats::color::ColorSpace;
use crate::{Error, Result, suggest};

/// A value, red, green, blue and opacity.
type Row = [f32; 5];

enum Kind {
    /// In Hounsfield units, with opacity per millimetre.
    Ct(&'static [Row]),
    /// Over the data's range, with opacity per voxel.
    Relative(&'static [Row]),
    /// The same over the values above the background, whose level differs from one microscope to the next.
    Signal(&'static [Row]),
    /// Evenly spaced colours.
    Colors(ColorSpace, &'static [[f64; 3]]),
    Published(Gradient),
}

const PRESETS: &[(&str, Kind)] = &[
    (
        "ct-bone",
        Kind::Ct(&[
            [160.0, 0.66, 0.42, 0.30, 0.0],
            [400.0, 0.90, 0.80, 0.66, 0.45],
            [900.0, 0.96, 0.92, 0.83, 0.85],
            [2000.0, 1.0, 1.0, 1.0, 0.95],
        ]),
    ),
    (
        "ct-skin",
        Kind::Ct(&[
            [-620.0, 0.80, 0.56, 0.45, 0.0],
            [-350.0, 0.92, 0.71, 0.59, 0.7],
            [100.0, 0.90, 0.64, 0.54, 0.85],
            [500.0, 0.96, 0.92, 0.83, 0.9],
        ]),
    ),
    (
        "ct-skin-and-bone",
        Kind::Ct(&[
            [-700.0, 0.55, 0.68, 0.85, 0.0],
            [-480.0, 0.62, 0.76, 0.92, 0.06],
            [-260.0, 0.62, 0.76, 0.92, 0.0],
            [140.0, 0.85, 0.62, 0.48, 0.0],
            [300.0, 0.92, 0.82, 0.68, 0.4],
            [600.0, 0.96, 0.92, 0.83, 0.8],
            [2000.0, 1.0, 1.0, 1.0, 0.95],
        ]),
    ),
    (
        "ct-soft-tissue",
        Kind::Ct(&[
            [-40.0, 0.45, 0.12, 0.10, 0.0],
            [50.0, 0.72, 0.27, 0.21, 0.12],
            [170.0, 0.90, 0.55, 0.40, 0.35],
            [450.0, 0.96, 0.92, 0.83, 0.8],
        ]),
    ),
    (
        "ct-angio",
        Kind::Ct(&[
            [120.0, 0.50, 0.05, 0.05, 0.0],
            [220.0, 0.84, 0.14, 0.11, 0.35],
            [380.0, 0.95, 0.45, 0.32, 0.65],
            [620.0, 0.96, 0.92, 0.83, 0.8],
        ]),
    ),
    (
        "ct-lung",
        Kind::Ct(&[
            [-930.0, 0.25, 0.45, 0.80, 0.0],
            [-780.0, 0.40, 0.65, 0.92, 0.012],
            [-560.0, 0.95, 0.70, 0.68, 0.06],
            [-380.0, 0.95, 0.55, 0.50, 0.0],
        ]),
    ),
    (
        "mri",
        Kind::Relative(&[
            [0.1, 0.30, 0.18, 0.15, 0.0],
            [0.3, 0.70, 0.50, 0.43, 0.08],
            [0.6, 0.92, 0.78, 0.68, 0.4],
            [1.0, 1.0, 0.98, 0.94, 0.8],
        ]),
    ),
    (
        "mri-angio",
        Kind::Relative(&[
            [0.22, 0.50, 0.05, 0.05, 0.0],
            [0.45, 0.90, 0.25, 0.15, 0.4],
            [1.0, 1.0, 0.95, 0.75, 0.9],
        ]),
    ),
    (
        "fluorescence-green",
        Kind::Signal(&[
            [0.0, 0.05, 0.45, 0.10, 0.0],
            [0.4, 0.15, 0.90, 0.25, 0.15],
            [1.0, 0.85, 1.0, 0.85, 0.6],
        ]),
    ),
    (
        "fluorescence-magenta",
        Kind::Signal(&[
            [0.0, 0.45, 0.05, 0.45, 0.0],
            [0.4, 0.90, 0.15, 0.90, 0.15],
            [1.0, 1.0, 0.85, 1.0, 0.6],
        ]),
    ),
    (
        // Stained structures are the dark ones.
        "electron-microscopy",
        Kind::Relative(&[
            [0.0, 1.0, 0.95, 0.80, 0.7],
            [0.3, 0.80, 0.62, 0.38, 0.15],
            [0.5, 0.35, 0.25, 0.18, 0.0],
        ]),
    ),
    ("gray", Kind::Colors(ColorSpace::Rgb, &[[0.0; 3], [1.0; 3]])),
    ("hot", Kind::Colors(ColorSpace::Rgb, &[[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0; 3]])),
    ("cool-warm", Kind::Colors(ColorSpace::Diverging, &[[0.230, 0.299, 0.754], [0.706, 0.016, 0.150]])),
    ("viridis", Kind::Published(colorous::VIRIDIS)),
    ("inferno", Kind::Published(colorous::INFERNO)),
    ("magma", Kind::Published(colorous::MAGMA)),
    ("plasma", Kind::Published(colorous::PLASMA)),
    ("cividis", Kind::Published(colorous::CIVIDIS)),
    ("turbo", Kind::Published(colorous::TURBO)),
];

/// Enough that the published maps are followed to about one step in 255.
const GRADIENT_SAMPLES: usize = 52;

/// The names that [`built_in`] knows.
pub fn names() -> Vec<&'static str> {
    PRESETS.iter().map(|(name, _)| *name).collect()
}

/// A built-in preset, by its name in any case.
pub fn built_in(name: &str) -> Result<Preset> {
    let Some((name, kind)) = PRESETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
        return Err(Error::input(format!("there is no preset `{name}`; {}", suggest(name, names()))));
    };
    let point = |&[value, red, green, blue, opacity]: &Row| Point {
        value: value.into(),
        color: [red, green, blue],
        opacity,
    };
    let (points, has_opacity) = match kind {
        Kind::Ct(rows) | Kind::Relative(rows) | Kind::Signal(rows) => {
            (rows.iter().map(point).collect(), true)
        }
        Kind::Colors(space, colors) => (color_map(*space, colors), false),
        Kind::Published(gradient) => {
            let sample = |step| {
                gradient.eval_rational(step, GRADIENT_SAMPLES).as_array().map(|part| f64::from(part) / 255.0)
            };
            (color_map(ColorSpace::Rgb, &(0..GRADIENT_SAMPLES).map(sample).collect::<Vec<_>>()), false)
        }
    };
    let is_ct = matches!(kind, Kind::Ct(_));
    Ok(Preset {
        name: (*name).into(),
        points,
        unit: is_ct.then_some(1.0),
        relative: !is_ct,
        above_background: matches!(kind, Kind::Signal(_)),
        has_opacity,
        gradient_opacity: Vec::new(),
    })
}

fn color_map(space: ColorSpace, colors: &[[f64; 3]]) -> Vec<Point> {
    let node = |(step, &color): (usize, &[f64; 3])| {
        Node::new(step as f64 / (colors.len() - 1) as f64, DVec3::from(color))
    };
    let colors = Curve::new(colors.iter().enumerate().map(node).collect(), space);
    colors.and_then(|colors| merge(&colors, &Curve::default())).expect("built-in colours are valid").points
}
