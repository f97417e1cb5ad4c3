//! A head as a CT scanner would see it. It faces -y, and its top is towards +z.

use glam::{Vec3, Vec3Swizzles};

use super::Row;
use super::noise::{ease, white};
use super::shapes::{capsule, carve, ellipsoid, join, tube};

/// The lowest and highest value, in Hounsfield units.
pub const RANGE: [f64; 2] = [-1000.0, 2060.0];

const AIR: f32 = -1000.0;
const SOFT_TISSUE: f32 = 45.0;
const FLUID: f32 = 8.0;
const GREY_MATTER: f32 = 40.0;
const WHITE_MATTER: f32 = 26.0;
const CONTRAST: f32 = 340.0;
const BONE: f32 = 1200.0;
const ENAMEL: f32 = 2000.0;
const NOISE: f32 = 5.0;

/// Distances are smooth, so a row computes about this many and interpolates between them.
const KNOTS_PER_ROW: u32 = 128;

const CRANIUM_CENTER: [f32; 3] = [0.0, 0.07, 0.30];
const CRANIUM_RADII: [f32; 3] = [0.58, 0.73, 0.60];
pub const EYE: [f32; 3] = [0.215, -0.52, 0.03];

/// The distance to the skin, then to each tissue within it. A later tissue covers an earlier one.
type Distances = [f32; 8];

pub fn fill(row: &Row, values: &mut [f32]) {
    // Edges span two and a half voxels; narrower ones show as rings under lighting.
    let edge_width = 5.0 / row.dims.min_element().max(40) as f32;
    let knot_step = (row.dims.x / KNOTS_PER_ROW).max(1);
    let margin = edge_width + 4.0 * knot_step as f32 / row.dims.x as f32;
    let knot = |index: u32| (index, distances(row.position(index * knot_step), row.phase, margin));
    let contrast = CONTRAST + 80.0 * row.phase.sin();
    let tissues = [FLUID, GREY_MATTER, WHITE_MATTER, FLUID, contrast, BONE, ENAMEL];
    let coverage = |distance: f32| ease(0.5 - distance / edge_width);

    let mut low = knot(row.first.x / knot_step);
    let mut high = low;
    for (value, x) in values.iter_mut().zip(row.columns()) {
        let (index, weight) = (x / knot_step, (x % knot_step) as f32 / knot_step as f32);
        if low.0 != index {
            low = if high.0 == index { high } else { knot(index) };
        }
        if weight > 0.0 && high.0 != index + 1 {
            high = knot(index + 1);
        }
        let covered = |part: usize| coverage(low.1[part] + (high.1[part] - low.1[part]) * weight);
        let body = covered(0);
        *value = AIR;
        if body > 0.0 {
            let cover = |under: f32, (tissue, part): (&f32, usize)| under + (tissue - under) * covered(part);
            let tissue = tissues.iter().zip(1..).fold(SOFT_TISSUE, cover);
            *value += (tissue + NOISE * white(row.seed, row.first.with_x(x).as_ivec3()) - AIR) * body;
        }
    }
}

/// Leaves the inner tissues out farther than `margin` from the skin, where they cannot show.
pub fn distances(position: Vec3, phase: f32, margin: f32) -> Distances {
    let point = position.with_x(position.x.abs());
    let jaw_point =
        point + Vec3::Z * 0.025 * (1.0 - phase.cos()) * ease(-1.6 * point.y) * ease(-4.0 * point.z - 1.0);
    let cranium = ellipsoid(point, CRANIUM_CENTER, CRANIUM_RADII);
    let skin = skin(point, jaw_point, cranium);
    if skin > margin {
        return [skin; 8];
    }
    // The floor of the skull rises towards the front, over the eyes.
    let floor = point.z + 0.14 - 0.36 * ease(0.1 - 2.0 * point.y);
    let cavity = carve(cranium + 0.085, floor, 0.08);
    let stem = capsule(point, [0.0, 0.12, 0.05], [0.0, 0.27, -0.9], 0.04);
    let folds = if cavity < margin { folds(point) } else { 0.0 };
    let brain = carve(cavity + 0.022 + 0.03 * folds, (point.x - 0.008).max(0.36 - point.z), 0.02).min(stem);
    let white_matter = brain + 0.05 + 0.04 * folds;
    let ventricles = tube(point, &[[0.07, -0.2, 0.36], [0.07, 0.05, 0.43], [0.16, 0.3, 0.3]], 0.04);
    let eyes = point.distance(EYE.into()) - 0.085;
    let bone = carve(bone(point, jaw_point, cranium), cavity.min(stem - 0.02), 0.02).max(skin + 0.022);
    let teeth = teeth(point, -0.395).min(teeth(jaw_point + Vec3::NEG_Y * 0.012, -0.475));
    [skin, cavity, brain, white_matter, ventricles.min(eyes), vessels(point), bone, teeth]
}

fn skin(point: Vec3, jaw_point: Vec3, cranium: f32) -> f32 {
    let face = ellipsoid(jaw_point, [0.0, -0.22, -0.18], [0.47, 0.45, 0.52]);
    let neck = capsule(point, [0.0, 0.15, -0.2], [0.0, 0.2, -1.2], 0.34);
    let mut skin = join(join(cranium, face, 0.08), neck, 0.12);
    if point.y < -0.15 {
        skin = join(skin, ellipsoid(jaw_point, [0.0, -0.47, -0.59], [0.17, 0.16, 0.12]), 0.12);
        skin = join(skin, ellipsoid(point, [0.0, -0.5, -0.41], [0.22, 0.16, 0.16]), 0.05);
        skin = join(skin, capsule(point, [0.06, -0.61, 0.17], [0.28, -0.53, 0.18], 0.05), 0.06);
        skin = carve(skin, ellipsoid(point, [0.22, -0.68, 0.04], [0.13, 0.08, 0.06]), 0.08);
        skin = join(skin, point.distance(EYE.into()) - 0.095, 0.015);
        skin = join(skin, capsule(point, [0.0, -0.62, 0.05], [0.0, -0.76, -0.19], 0.042), 0.06);
        skin = join(skin, ellipsoid(point, [0.05, -0.69, -0.215], [0.055, 0.06, 0.042]), 0.03);
        skin = join(skin, ellipsoid(point, [0.0, -0.64, -0.40], [0.14, 0.055, 0.028]), 0.025);
        skin = join(skin, ellipsoid(jaw_point, [0.0, -0.63, -0.46], [0.12, 0.055, 0.028]), 0.02);
    }
    if point.x > 0.35 {
        let flared = point - Vec3::X * 0.35 * (point.y - 0.08) - Vec3::X * 0.15 * point.z;
        let ear = ellipsoid(flared, [0.545, 0.08, -0.03], [0.04, 0.095, 0.15]);
        skin = carve(
            join(skin, ear, 0.03),
            ellipsoid(flared, [0.585, 0.07, -0.035], [0.035, 0.055, 0.095]),
            0.02,
        );
    }
    carve(skin, point.z + 0.94, 0.03)
}

fn bone(point: Vec3, jaw_point: Vec3, cranium: f32) -> f32 {
    let mut skull = cranium + 0.038;
    if point.y < 0.2 && point.z < 0.4 {
        skull = join(skull, ellipsoid(point, [0.0, -0.38, -0.06], [0.33, 0.23, 0.24]), 0.08);
        skull = join(skull, ellipsoid(point, [0.0, -0.42, -0.29], [0.19, 0.19, 0.09]), 0.07);
        skull = join(skull, capsule(point, [0.05, -0.57, 0.16], [0.3, -0.48, 0.16], 0.045), 0.05);
        skull = join(skull, capsule(point, [0.0, -0.59, 0.07], [0.0, -0.67, -0.06], 0.025), 0.04);
        let cheek = [[0.35, -0.44, 0.12], [0.33, -0.46, -0.11], [0.42, -0.26, -0.1], [0.42, -0.02, -0.06]];
        skull = join(skull, tube(point, &cheek, 0.03), 0.04);
        skull = carve(skull, ellipsoid(point, [0.21, -0.52, 0.025], [0.115, 0.2, 0.105]), 0.03);
        skull = carve(skull, ellipsoid(point, [0.025, -0.58, -0.17], [0.045, 0.22, 0.085]), 0.02);
    }
    if point.z > 0.1 {
        return skull;
    }
    let flattened = jaw_point.with_z(jaw_point.z * 0.55);
    let body = tube(flattened, &[[0.0, -0.55, -0.32], [0.13, -0.49, -0.315], [0.3, -0.13, -0.255]], 0.04);
    let ramus =
        capsule(jaw_point.with_y(jaw_point.y * 0.5), [0.3, -0.065, -0.45], [0.38, -0.04, -0.13], 0.03);
    skull.min(join(body, ramus, 0.04)).min(vertebrae(point))
}

fn vertebrae(point: Vec3) -> f32 {
    const PITCH: f32 = 0.125;
    let level = ((-0.36 - point.z) / PITCH + 0.5).clamp(0.0, 4.0) as i32 as f32;
    let local = point - Vec3::new(0.0, 0.2 + 0.017 * level, -0.36 - PITCH * level);
    let body = carve((local + Vec3::Y * 0.115).xy().length() - 0.075, 0.045 - local.z.abs(), 0.02);
    let arch = (local.xy().length() - 0.08).hypot(local.z) - 0.022;
    let processes = capsule(local, [0.0, 0.08, 0.0], [0.0, 0.19, -0.035], 0.02).min(capsule(
        local,
        [0.07, -0.03, 0.0],
        [0.16, -0.05, 0.0],
        0.02,
    ));
    join(body.min(processes), arch, 0.02)
}

fn teeth(point: Vec3, height: f32) -> f32 {
    const PLACES: [[f32; 2]; 6] =
        [[0.028, -0.585], [0.08, -0.567], [0.122, -0.53], [0.15, -0.48], [0.168, -0.424], [0.18, -0.366]];
    let gap = (point.z - height).abs() - 0.043;
    if gap > 0.1 {
        return gap;
    }
    let tooth = |[x, y]: [f32; 2]| ellipsoid(point, [x, y, height], [0.027, 0.027, 0.043]);
    PLACES.into_iter().map(tooth).fold(f32::MAX, f32::min)
}

/// The carotid arteries, and the middle and anterior cerebral ones.
fn vessels(point: Vec3) -> f32 {
    let point = point
        + Vec3::new(wave(point.z * 3.5), wave(point.x * 4.0 + point.z * 3.0), wave(point.y * 4.0)) * 0.014;
    let mut nearest = tube(point, &[[0.19, 0.02, -0.9], [0.2, -0.02, -0.35], [0.09, -0.08, 0.12]], 0.024);
    if point.z > -0.1 {
        let middle = [[0.09, -0.08, 0.12], [0.33, -0.1, 0.2], [0.41, 0.12, 0.36], [0.33, 0.38, 0.48]];
        let branch = [[0.33, -0.1, 0.2], [0.37, -0.12, 0.42], [0.25, -0.02, 0.65]];
        let anterior = [[0.09, -0.08, 0.12], [0.03, -0.33, 0.32], [0.03, -0.24, 0.55], [0.03, 0.2, 0.62]];
        nearest = nearest.min(tube(point, &middle, 0.015));
        nearest = nearest.min(tube(point, &branch, 0.011)).min(tube(point, &anterior, 0.012));
    }
    nearest
}

/// From 0 on the ridges of the brain to 1 in its grooves.
fn folds(point: Vec3) -> f32 {
    let [x, y, z] = (point * 4.2).to_array();
    let gyroid = wave(x) * wave(y + 0.25) + wave(y) * wave(z + 0.25) + wave(z) * wave(x + 0.25);
    ease(1.0 - 1.6 * gyroid.abs())
}

/// Like a cosine of period 1, and much cheaper. `turns` must be above -16.
#[inline]
fn wave(turns: f32) -> f32 {
    let shifted = turns + 16.0;
    2.0 * ease(2.0 * (shifted - shifted as i32 as f32 - 0.5).abs()) - 1.0
}
