//! Where a variable's voxels lie on the map and in the air.

use voxbench::glam::UVec3;
use voxbench::plugin::Stage;
use voxbench::scene::{Hybrid, Viewport};
use voxbench::volume::weather::{Levels, Map, Quantity, pascals_in};

use super::volumes::Found;

/// The surface pressure at which hybrid levels are checked and their top is taken.
const USUAL_SURFACE: f64 = 100_000.0;

/// A weather grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// The world's x of each column and y of each row: degrees, or on a projection kilometres from its middle.
    pub axes: [Vec<f64>; 2],
    pub is_projected: bool,
    pub vertical: Vertical,
}

/// Pressures are in pascals.
#[derive(Clone, Debug, PartialEq)]
pub enum Vertical {
    Pressure(Vec<f64>),
    Hybrid { coefficients: Vec<[f64; 2]>, surface: Pressures },
    Auxiliary { top: Option<f64>, pressure: Pressures },
}

/// A volume of pressures.
#[derive(Clone, Debug, PartialEq)]
pub struct Pressures {
    pub volume: String,
    /// Pascals per unit; none if it holds the natural logarithm of pascals.
    pub unit: Option<f64>,
}

impl Mesh {
    pub fn of(stage: &mut Stage, found: &Found) -> Result<Self, String> {
        let dims = found.header.grid.dims;
        if dims.min_element() < 2 {
            return Err(format!(
                "`{}` has {dims} voxels, and a weather grid needs 2 along each axis",
                found.name
            ));
        }
        let (axes, is_projected) = axes(found)?;
        Ok(Self { axes, is_projected, vertical: vertical(stage, found)? })
    }

    /// The mean distance from one column or row to the next, with its sign.
    pub fn step(&self, axis: usize) -> f64 {
        let values = &self.axes[axis];
        (values[values.len() - 1] - values[0]) / (values.len() - 1) as f64
    }

    /// Half a step before the first column or row, and after the last.
    pub fn ends(&self, axis: usize) -> [f64; 2] {
        let first = self.axes[axis][0] - self.step(axis) / 2.0;
        [first, first + self.step(axis) * self.axes[axis].len() as f64]
    }

    /// Whether its columns go round the globe, so that the first follows the last.
    pub fn wraps(&self) -> bool {
        let [first, last] = self.ends(0);
        !self.is_projected && ((last - first).abs() - 360.0).abs() < 0.1 * self.step(0).abs()
    }

    /// The pressure of its highest level, if that is known.
    pub fn top(&self) -> Option<f64> {
        match &self.vertical {
            Vertical::Pressure(levels) => levels.iter().copied().reduce(f64::min),
            Vertical::Hybrid { coefficients, .. } => {
                usual_pressures(coefficients).into_iter().reduce(f64::min)
            }
            Vertical::Auxiliary { top, .. } => *top,
        }
    }

    /// The volume that its levels depend on.
    pub fn pressures(&self) -> Option<&Pressures> {
        match &self.vertical {
            Vertical::Pressure(_) => None,
            Vertical::Hybrid { surface: pressure, .. } | Vertical::Auxiliary { pressure, .. } => {
                Some(pressure)
            }
        }
    }
}

fn usual_pressures(coefficients: &[[f64; 2]]) -> Vec<f64> {
    coefficients.iter().map(|[a, b]| a + b * USUAL_SURFACE).collect()
}

/// There must be `count` values that only rise or only fall.
fn check_order(found: &Found, what: &str, key: &str, values: &[f64], count: u32) -> Result<(), String> {
    let is_sorted = values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b);
    let fault = match values.len() {
        length if length != count as usize => format!("has {length} {what} and needs {count}"),
        _ if !is_sorted || values.iter().any(|value| !value.is_finite()) => {
            format!("has {what} that neither only rise nor only fall")
        }
        _ => return Ok(()),
    };
    Err(format!("`{}` {fault}; {} states them", found.name, found.key(key)))
}

fn axes(found: &Found) -> Result<([Vec<f64>; 2], bool), String> {
    let dims = found.header.grid.dims;
    let spread = |first: f64, last: f64, count: u32| -> Vec<f64> {
        (0..count).map(|at| first + (last - first) * f64::from(at) / f64::from(count - 1)).collect()
    };
    let stated = |values: &[f64], count| match *values {
        [first, last] => spread(first, last, count),
        _ => values.to_vec(),
    };
    let of_file = found.weather().map(|weather| &weather.map);
    let axes = match (&found.stated.longitude, &found.stated.latitude, of_file) {
        (Some(longitude), Some(latitude), _) => [stated(longitude, dims.x), stated(latitude, dims.y)],
        (_, _, Some(Map::Degrees([longitudes, latitudes]))) => [unwrapped(longitudes), latitudes.clone()],
        (_, _, Some(Map::Projected(steps))) => {
            let half = |axis: usize| steps[axis] / 1000.0 * f64::from(dims[axis] - 1) / 2.0;
            return Ok(([0, 1].map(|axis| spread(-half(axis), half(axis), dims[axis])), true));
        }
        _ => {
            return Err(format!(
                "the grid of `{}` is not supported: it has no longitude along x and latitude along y, and no map \
                 projection; state {} and {}",
                found.name,
                found.key("longitude"),
                found.key("latitude")
            ));
        }
    };
    check_order(found, "longitudes", "longitude", &axes[0], dims.x)?;
    check_order(found, "latitudes", "latitude", &axes[1], dims.y)?;
    let beyond = |axis: usize, limit: f64| axes[axis].iter().any(|value| value.abs() > limit);
    if beyond(0, 720.0) || beyond(1, 90.001) {
        let keys = [found.key("longitude"), found.key("latitude")].join(" and ");
        return Err(format!("`{}` reaches beyond the globe; {keys} state its place in degrees", found.name));
    }
    Ok((axes, false))
}

/// Longitudes without a jump at the date line or at Greenwich.
fn unwrapped(longitudes: &[f64]) -> Vec<f64> {
    let mut values = longitudes.to_vec();
    for index in 1..values.len() {
        values[index] -= 360.0 * ((values[index] - values[index - 1]) / 360.0).round_ties_even();
    }
    let turn = if values.iter().any(|&value| value > 360.0) { 360.0 } else { 0.0 };
    values.iter().map(|value| value - turn).collect()
}

fn vertical(stage: &mut Stage, found: &Found) -> Result<Vertical, String> {
    let (dims, stated) = (found.header.grid.dims, &found.stated);
    let of_file = found.weather().map_or(&Levels::Other, |weather| &weather.levels);
    let levels = match (&stated.levels, &stated.hybrid, &stated.pressure, of_file) {
        (Some(levels), ..) => {
            Levels::Pressure(levels.iter().map(|hectopascals| hectopascals * 100.0).collect())
        }
        (_, Some(hybrid), ..) => stated_hybrid(found, hybrid, of_file)?,
        (_, _, Some(_), _) => Levels::Auxiliary { top: None },
        _ => of_file.clone(),
    };
    let lacks = |what: &str, key: &str, content: &str| {
        let (name, key, usual) = (&found.name, found.key(key), Viewport::default().render_type);
        format!(
            "`{name}` lies on {what}; state {key} as {content}, or draw its bare slices with `type: {usual}`"
        )
    };
    let check_levels = |key, pressures: &[f64]| {
        let logarithms: Vec<_> = pressures.iter().map(|pressure| pressure.ln()).collect();
        check_order(found, "levels", key, &logarithms, dims.z)
    };
    match levels {
        Levels::Pressure(levels) => check_levels("levels", &levels).map(|()| Vertical::Pressure(levels)),
        Levels::Hybrid { coefficients: None, .. } => Err(lacks(
            "hybrid levels, and their coefficients are missing",
            "hybrid",
            "`{a: [...], b: [...]}`",
        )),
        Levels::Hybrid { coefficients: Some(coefficients), .. } => {
            check_levels("hybrid", &usual_pressures(&coefficients))?;
            let quantities = [Quantity::LogSurfacePressure, Quantity::SurfacePressure];
            let stated = ("surface_pressure", &stated.surface_pressure);
            let surface = pressures(stage, found, stated, &quantities, dims.with_z(1))?.ok_or_else(|| {
                lacks("hybrid levels, and the surface pressure is missing", stated.0, "a volume or variable")
            })?;
            Ok(Vertical::Hybrid { coefficients, surface })
        }
        Levels::Auxiliary { top } => {
            let pressure =
                pressures(stage, found, ("pressure", &stated.pressure), &[Quantity::Pressure], dims)?;
            let missing = || lacks("levels whose pressure is missing", "pressure", "a volume or variable");
            Ok(Vertical::Auxiliary { top, pressure: pressure.ok_or_else(missing)? })
        }
        Levels::Other => Err(format!(
            "the grid of `{}` is not supported: the pressure of its levels is missing; state {}, {} or {}",
            found.name,
            found.key("levels"),
            found.key("hybrid"),
            found.key("pressure")
        )),
    }
}

fn stated_hybrid(found: &Found, Hybrid { a, b }: &Hybrid, of_file: &Levels) -> Result<Levels, String> {
    let count = found.header.grid.dims.z;
    let numbers = match of_file {
        Levels::Hybrid { numbers, .. } if numbers.iter().all(|number| number.fract() == 0.0) => {
            numbers.clone()
        }
        _ => (1..=count).map(f64::from).collect(),
    };
    let coefficients = match a.len() == count as usize {
        true => Some(a.iter().zip(b).map(|(&a, &b)| [a, b]).collect()),
        false => Levels::between_half_levels(&numbers, a, b),
    };
    if coefficients.is_none() {
        let (key, halves) = (found.key("hybrid"), numbers.iter().copied().fold(0.0, f64::max) + 1.0);
        return Err(format!(
            "{key} has {} pairs; it needs {count} for the slices, or {halves} half levels",
            a.len()
        ));
    }
    Ok(Levels::Hybrid { numbers, coefficients })
}

/// The volume that a key names, or else the file's variable for one of some quantities. It must have `dims`.
fn pressures(
    stage: &mut Stage,
    found: &Found,
    (key, stated): (&str, &Option<String>),
    quantities: &[Quantity],
    dims: UVec3,
) -> Result<Option<Pressures>, String> {
    let mut chosen = stated.as_ref().map(|name| found.named(stage, key, name)).transpose()?;
    for &quantity in quantities {
        if chosen.is_none() {
            chosen = found.measuring(stage, quantity)?;
        }
    }
    let Some(chosen) = chosen else { return Ok(None) };
    let map_of =
        |it: &Found| it.weather().map(|weather| weather.map.clone()).filter(|map| *map != Map::Unknown);
    let is_elsewhere = map_of(found).zip(map_of(&chosen)).is_some_and(|(own, other)| own != other);
    if chosen.header.grid.dims != dims || is_elsewhere {
        return Err(format!(
            "the grid of `{}` is not supported: it needs pressures at its own {dims} points, and `{}` has {} others; \
             {} names them",
            found.name,
            chosen.name,
            chosen.header.grid.dims,
            found.key(key)
        ));
    }
    let is_logarithm =
        chosen.stated.units.is_none() && chosen.quantity() == Some(Quantity::LogSurfacePressure);
    let unit =
        chosen.in_units("`Pa`, `hPa`, `kPa` or `ln Pa`", |units| match is_logarithm || units == "ln Pa" {
            true => Some(None),
            false => pascals_in(units).map(Some),
        })?;
    Ok(Some(Pressures { volume: chosen.name, unit }))
}
