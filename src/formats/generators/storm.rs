//! A cyclone among scattered clouds, as a weather model would write it: cloud water and ice, temperature,
//! wind speed and pressure. All three kinds of level sample the same air.

use std::f32::consts::TAU;

use anyhow::Result;
use glam::{DVec2, IVec3, UVec3, Vec2, Vec3, Vec3Swizzles};

use super::noise::{ease, fold_seed, white};
use super::{Generator, Recipe};
use crate::formats::Options;
use crate::formats::source::{Opened, Planes, dims};
use crate::volume::weather::{Levels, Map, Variable, Weather};
use crate::volume::{Grid, Header, Lattice, Scalar, Voxels};

/// Degrees east and north of the north-west corner, and of the south-east one.
const CORNERS: [DVec2; 2] = [DVec2::new(-72.0, 32.0), DVec2::new(-48.0, 16.0)];
/// The pressures of the top and bottom level where the ground has `SEA_LEVEL`, in pascals.
const TOP: f64 = 7_000.0;
const BOTTOM: f64 = 100_000.0;
const SEA_LEVEL: f64 = 101_300.0;
/// In degrees from the middle of the map.
const MOUNTAIN: Vec2 = Vec2::new(-8.5, -5.0);

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Liquid,
    Ice,
    Temperature,
    Wind,
    Pressure,
    Surface,
}

const FIELDS: [(&str, &str, Field); 6] = [
    ("clwc", "kg kg-1", Field::Liquid),
    ("ciwc", "kg kg-1", Field::Ice),
    ("t", "K", Field::Temperature),
    ("wind", "m s-1", Field::Wind),
    ("pres", "Pa", Field::Pressure),
    ("sp", "Pa", Field::Surface),
];

pub fn open(recipe: &Recipe) -> Result<Opened> {
    let companions: Vec<_> = FIELDS.iter().map(|(name, units, _)| Variable::new(name, units)).collect();
    let options = Options { variable: recipe.variable.clone(), ..Options::default() };
    let chosen = options.weather_variable_of(&companions.iter().collect::<Vec<_>>())?;
    let (field, size) = (FIELDS[chosen].2, dims(recipe.dims.map(u64::from))?);

    let follows_ground = recipe.generator != Generator::Storm;
    let coefficients: Vec<_> = (0..size.z).map(|z| coefficients(share(z, size.z), follows_ground)).collect();
    let levels = match recipe.generator {
        _ if field == Field::Surface => Levels::Other,
        Generator::StormHybrid => Levels::Hybrid {
            numbers: (1..=size.z).map(f64::from).collect(),
            coefficients: Some(coefficients.clone()),
        },
        Generator::StormAuxiliary => Levels::Auxiliary { top: Some(TOP) },
        _ => Levels::Pressure(coefficients.iter().map(|[a, _]| *a).collect()),
    };
    let axes = [0, 1].map(|axis| {
        let (from, to) = (CORNERS[0][axis], CORNERS[1][axis]);
        (0..size[axis]).map(|at| from + (to - from) * share(at, size[axis])).collect::<Vec<_>>()
    });
    let middle = CORNERS[0].midpoint(CORNERS[1]);
    let from_middle = [0, 1].map(|axis| axes[axis].iter().map(|at| (at - middle[axis]) as f32).collect());
    let weather =
        Weather { variable: companions[chosen].clone(), companions, map: Map::Degrees(axes), levels };

    let dims = if field == Field::Surface { size.with_z(1) } else { size };
    let grid = Grid::with_spacing(dims, [1.0, -1.0, -1.0].into());
    let (frames, seed) = (recipe.frames, fold_seed(recipe.seed));
    let header = Header { frames, weather: Some(weather.into()), ..Header::new("storm", grid, Scalar::F32) };
    Ok(Opened::new(header, Storm { field, from_middle, coefficients, frames, seed }).seen_from_above())
}

/// From 0 for the first of `count` to 1 for the last.
fn share(index: u32, count: u32) -> f64 {
    f64::from(index) / f64::from(count.max(2) - 1)
}

/// `a` and `b` of the level that lies a share of the way down. Levels crowd towards the ground.
fn coefficients(down: f64, follows_ground: bool) -> [f64; 2] {
    let pressure = BOTTOM * (TOP / BOTTOM).powf((1.0 - down) * (1.0 - 0.6 * down));
    let b = if follows_ground { ((pressure - TOP) / (SEA_LEVEL - TOP)).powf(1.3) } else { 0.0 };
    [pressure - b * SEA_LEVEL, b]
}

struct Storm {
    field: Field,
    from_middle: [Vec<f32>; 2],
    coefficients: Vec<[f64; 2]>,
    frames: u32,
    seed: u32,
}

impl Planes for Storm {
    fn plane(&self, frame: u32, plane: Lattice) -> Result<Voxels> {
        let air = Air { seed: self.seed, phase: TAU * frame as f32 / self.frames as f32 };
        let [a, b] = self.coefficients[plane.origin.z as usize].map(|it| it as f32);
        let value = |step: UVec3| {
            let voxel = (plane.origin + step * plane.stride).as_usizevec3();
            let place = Vec2::new(self.from_middle[0][voxel.x], self.from_middle[1][voxel.y]);
            let surface = surface_pressure(place);
            let pressure = a + b * surface;
            // In kilometres, for a scale height of 7.5.
            let point = || place.extend(7.5 * (SEA_LEVEL as f32 / pressure).ln());
            match self.field {
                Field::Surface => surface,
                Field::Pressure => pressure,
                _ if pressure > surface => f32::NAN,
                Field::Temperature => temperature(point()),
                Field::Wind => wind(point()),
                Field::Liquid => air.liquid(point()),
                Field::Ice => air.ice(point()),
            }
        };
        let steps = (0..plane.size.y).flat_map(|y| (0..plane.size.x).map(move |x| UVec3::new(x, y, 0)));
        Ok(Voxels::F32(steps.map(value).collect()))
    }
}

/// 1 at 0, and 0 from 1 on.
#[inline]
fn bump(distance: f32) -> f32 {
    ease(1.0 - distance.abs())
}

fn surface_pressure(place: Vec2) -> f32 {
    SEA_LEVEL as f32
        - 6_000.0 / (1.0 + place.length_squared())
        - 25_000.0 * bump(place.distance(MOUNTAIN) / 2.5)
}

/// A tropical profile with a warm core.
fn temperature(point: Vec3) -> f32 {
    (301.0 - 6.5 * point.z).max(200.0) + 8.0 * bump(point.xy().length() / 3.0) * bump((point.z - 8.0) / 8.0)
}

/// The eye widens with height.
fn eyewall_radius(height: f32) -> f32 {
    0.75 + 0.055 * height
}

fn wind(point: Vec3) -> f32 {
    let radius = point.xy().length() / eyewall_radius(point.z);
    let jet = 60.0
        * bump(Vec2::new((point.y - 6.0 - (point.x / 4.0).sin()) / 2.0, (point.z - 11.0) / 4.0).length());
    jet + 65.0 * radius.min(radius.powf(-0.6)) * bump((point.z - 1.0) / 18.0)
}

/// The clouds at one moment of the loop.
struct Air {
    seed: u32,
    phase: f32,
}

impl Air {
    /// Smooth noise from -1 to 1, with features one unit apart.
    fn noise(&self, point: Vec3) -> f32 {
        let (corner, t) = (point.floor().as_ivec3(), (point - point.floor()).map(ease));
        let mix = |a: f32, b: f32, t: f32| a + (b - a) * t;
        let at = |x, y, z| white(self.seed, corner + IVec3::new(x, y, z));
        let face = |z| mix(mix(at(0, 0, z), at(1, 0, z), t.x), mix(at(0, 1, z), at(1, 1, z), t.x), t.y);
        mix(face(0), face(1), t.z)
    }

    /// Billows that circle as time passes.
    fn billows(&self, point: Vec3) -> f32 {
        let (point, drift) = (point * Vec3::new(1.3, 1.3, 0.4), Vec2::from_angle(self.phase).extend(0.0));
        0.55 * self.noise(point + 0.5 * drift)
            + 0.33 * self.noise(point * 2.3 - drift)
            + 0.2 * self.noise(point * 5.1)
    }

    /// From 0 between the two spiral arms to 1 on them. They turn half a circle per loop.
    fn arms(&self, place: Vec2, winding: f32) -> f32 {
        0.5 + 0.5 * (2.0 * place.to_angle() + winding * place.length().max(0.1).ln() - self.phase).cos()
    }

    /// Where `cover` is 1 there is cloud throughout, and where it is 0 there is none.
    fn cloud(&self, point: Vec3, cover: f32) -> f32 {
        if cover > 0.0 {
            ease(1.4 * (cover - 0.5 + 0.62 * self.billows(point))) * ease(8.0 * cover)
        } else {
            0.0
        }
    }

    /// The eyewall and the rain bands.
    fn towers(&self, point: Vec3) -> f32 {
        let (radius, wall) = (point.xy().length(), eyewall_radius(point.z));
        let top = 15.0 - 1.25 * radius;
        if point.z > top {
            return 0.0;
        }
        let bands = self.arms(point.xy(), 7.0) * ease(radius - wall) * ease((8.5 - radius) / 3.0);
        bands.max(1.3 * bump((radius - wall - 0.3) / 0.8)) * ease((top - point.z) / 4.0)
    }

    fn liquid(&self, point: Vec3) -> f32 {
        if !(0.5..8.0).contains(&point.z) {
            return 0.0;
        }
        let scattered = 0.42 * bump((point.z - 1.8) / 1.6) * ease(point.xy().length() / 2.0 - 1.0);
        let cover = self.towers(point).max(scattered) * ease(2.0 * (point.z - 0.5));
        6e-4 * self.cloud(point, cover) * ease((8.0 - point.z) / 3.0)
    }

    fn ice(&self, point: Vec3) -> f32 {
        if !(5.0..15.0).contains(&point.z) {
            return 0.0;
        }
        let radius = point.xy().length();
        let outside_eye = ease(2.0 * (radius - eyewall_radius(point.z)) + 0.6);
        let shield = bump((point.z - 12.5) / 2.2) * bump(radius / 7.0) * outside_eye;
        let shield = if shield > 0.0 { shield * (0.7 + 0.5 * self.arms(point.xy(), 4.0)) } else { 0.0 };
        2e-4 * self.cloud(point, self.towers(point).max(shield)) * ease((point.z - 5.0) / 3.0)
    }
}
