//! Blending sRGB colours by way of other colour spaces.

use std::f64::consts::{FRAC_PI_3, PI};

use glam::{DMat3, DVec3};

const XYZ_FROM_LINEAR: DMat3 =
    DMat3::from_cols_array(&[0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505]);
const D65_WHITE: DVec3 = DVec3::new(0.9505, 1.0, 1.089);
/// Where CIELAB's cube root gives way to a straight line.
const LAB_KNEE: f64 = 6.0 / 29.0;

/// The space in which a colour map runs straight from one colour to the next.
#[derive(Clone, Copy, PartialEq)]
pub enum ColorSpace {
    Rgb,
    Lab,
    /// With `wrap`, hue takes the short way, even through red.
    Hsv {
        wrap: bool,
    },
    /// Moreland's, which passes through white between two distinct hues.
    Diverging,
    /// Each stretch has the colour of its upper end.
    Step,
}

impl ColorSpace {
    pub fn mix(self, from: DVec3, to: DVec3, weight: f64) -> DVec3 {
        match self {
            Self::Rgb => from.lerp(to, weight),
            Self::Lab => from_lab(to_lab(from).lerp(to_lab(to), weight)),
            Self::Hsv { wrap } => {
                let (from, to) = (to_hsv(from), to_hsv(to));
                let turns = if wrap && (to.x - from.x).abs() > 0.5 { (to.x - from.x).signum() } else { 0.0 };
                from_hsv(from.lerp(to - DVec3::X * turns, weight))
            }
            Self::Diverging => diverging(to_msh(from), to_msh(to), weight),
            Self::Step => to,
        }
    }
}

fn to_lab(rgb: DVec3) -> DVec3 {
    let linear =
        rgb.map(|part| if part > 0.04045 { ((part + 0.055) / 1.055).powf(2.4) } else { part / 12.92 });
    let root = |part: f64| {
        if part > LAB_KNEE.powi(3) { part.cbrt() } else { part / (3.0 * LAB_KNEE.powi(2)) + 4.0 / 29.0 }
    };
    let DVec3 { x, y, z } = (XYZ_FROM_LINEAR * linear / D65_WHITE).map(root);
    DVec3::new(116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z))
}

/// The sRGB colour of a CIELAB one. One that is too bright is dimmed, which keeps its hue.
pub fn from_lab(lab: DVec3) -> DVec3 {
    let roots = (lab.x + 16.0) / 116.0 + DVec3::new(lab.y / 500.0, 0.0, -lab.z / 200.0);
    let cube =
        |root: f64| if root > LAB_KNEE { root.powi(3) } else { 3.0 * LAB_KNEE.powi(2) * (root - 4.0 / 29.0) };
    let linear = XYZ_FROM_LINEAR.inverse() * (roots.map(cube) * D65_WHITE);
    let rgb = linear
        .map(|part| if part > 0.003_130_8 { 1.055 * part.powf(1.0 / 2.4) - 0.055 } else { 12.92 * part });
    (rgb / rgb.max_element().max(1.0)).max(DVec3::ZERO)
}

fn to_hsv(rgb: DVec3) -> DVec3 {
    let (value, top) = (rgb.max_element(), rgb.max_position());
    let chroma = value - rgb.min_element();
    if chroma <= 0.0 {
        return DVec3::Z * value;
    }
    let sixths = 2.0 * top as f64 + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma;
    DVec3::new((sixths / 6.0).rem_euclid(1.0), chroma / value, value)
}

fn from_hsv(hsv: DVec3) -> DVec3 {
    DVec3::new(5.0, 3.0, 1.0).map(|shift| {
        let sixths = (shift + hsv.x * 6.0).rem_euclid(6.0);
        hsv.z * (1.0 - hsv.y * sixths.min(4.0 - sixths).clamp(0.0, 1.0))
    })
}

/// CIELAB in polar form: magnitude, saturation and hue.
fn to_msh(rgb: DVec3) -> DVec3 {
    let lab = to_lab(rgb);
    let saturation = if lab.length() > 1e-3 { (lab.x / lab.length()).acos() } else { 0.0 };
    DVec3::new(lab.length(), saturation, if saturation > 1e-3 { lab.z.atan2(lab.y) } else { 0.0 })
}

fn diverging(mut from: DVec3, mut to: DVec3, mut weight: f64) -> DVec3 {
    let is_saturated = |msh: DVec3| msh.y > 0.05;
    let hue_distance = PI - ((from.z - to.z).abs() - PI).abs();
    if is_saturated(from) && is_saturated(to) && hue_distance > FRAC_PI_3 {
        let white = DVec3::X * from.x.max(to.x).max(88.0);
        (from, to, weight) =
            if weight < 0.5 { (from, white, 2.0 * weight) } else { (white, to, 2.0 * weight - 1.0) };
    }
    // A grey end borrows the other's hue, turned so that the blend changes at an even pace.
    let hue_for = |grey: DVec3, color: DVec3| {
        let spin =
            color.y * (grey.x * grey.x - color.x * color.x).max(0.0).sqrt() / (color.x * color.y.sin());
        color.z + if color.z > -0.3 * PI { spin } else { -spin }
    };
    match (is_saturated(from), is_saturated(to)) {
        (false, true) => from.z = hue_for(from, to),
        (true, false) => to.z = hue_for(to, from),
        _ => {}
    }
    let DVec3 { x: magnitude, y: saturation, z: hue } = from.lerp(to, weight);
    from_lab(
        DVec3::new(saturation.cos(), saturation.sin() * hue.cos(), saturation.sin() * hue.sin()) * magnitude,
    )
}
