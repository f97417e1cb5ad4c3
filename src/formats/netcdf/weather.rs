//! What a NetCDF file says about the weather, by the conventions of CF, CAM and WRF.

use anyhow::Result;
use glam::DVec2;
use netcdf_reader::{NcFile, NcVariable};

use super::{Axis, Field, along_axis, attribute, axes, coordinate_values, in_space, text};
use crate::volume::weather::{Levels, METRES_PER_DEGREE, Map, Quantity, Variable, Weather, pascals_in};

/// CAM's reference pressure, which extracts of its files often name but leave out.
const USUAL_P0: f64 = 100_000.0;

/// `field` is one of `fields`.
pub fn describe(file: &NcFile, field: &Field, fields: &[Field]) -> Weather {
    let dimensions = in_space(file, field.stored);
    let vertical = dimensions.get(2).and_then(|name| file.variable(name).ok());
    let surface = vertical.and_then(|vertical| term(vertical, "ps"));
    let own = |other: &Field| {
        let named = (surface.as_ref() == Some(&other.variable.name)).then_some(Quantity::SurfacePressure);
        Variable { quantity: other.variable.quantity.or(named), ..other.variable.clone() }
    };
    // Of two variables that measure the same, the one on the same grid comes first.
    let mut companions: Vec<_> = fields.iter().collect();
    companions.sort_by_key(|other| !dimensions.starts_with(&in_space(file, other.stored)));
    let beside = |quantity| {
        let mut found = companions.iter().copied().filter(|other| other.variable.quantity == Some(quantity));
        found.find(|other| dimensions.starts_with(&in_space(file, other.stored)))
    };
    let map = degrees(file, &dimensions)
        .or_else(|| projected(file, [beside(Quantity::Longitude)?, beside(Quantity::Latitude)?]));
    let levels = vertical.and_then(|vertical| levels(file, vertical)).or_else(|| {
        let pressure = beside(Quantity::Pressure)?;
        Some(Levels::Auxiliary { top: lowest(file, pressure).ok().flatten() })
    });
    Weather {
        variable: own(field),
        companions: companions.iter().copied().map(own).collect(),
        map: map.unwrap_or(Map::Unknown),
        levels: levels.unwrap_or(Levels::Other),
    }
}

/// What a stored variable is. A standard name counts for more than the variable's own.
pub fn variable(file: &NcFile, name: &str, stored: &NcVariable) -> Variable {
    let quantity = Quantity::named(&text(stored, "standard_name")).or(Quantity::named(stored.name()));
    let fills_the_air = |quantity: &Quantity| {
        quantity.is_cloud() || matches!(quantity, Quantity::Temperature | Quantity::Pressure)
    };
    let description = text(stored, "description") + &text(stored, "standard_name");
    let is_plausible = |quantity: &Quantity| {
        (!fills_the_air(quantity) || in_space(file, stored).len() == 3)
            && !["potential", "perturbation", "sea_water"].iter().any(|word| description.contains(word))
    };
    let (quantity, timeless) = (quantity.filter(is_plausible), !axes(file, stored).contains(&Axis::Time));
    Variable { quantity, timeless, ..Variable::new(name, &attribute(stored, "units")) }
}

fn degrees(file: &NcFile, dimensions: &[&str]) -> Option<Map> {
    let along = |axis: usize, quantity, direction: char| {
        let stored = file.variable(dimensions.get(axis)?).ok()?;
        let units = text(stored, "units");
        let way = units.strip_prefix("degree").map(|rest| rest.trim_start_matches(['s', '_']));
        let is_it = way.is_some_and(|way| way.starts_with(direction))
            || Quantity::named(stored.name()) == Some(quantity);
        is_it.then(|| coordinate_values(file, stored.name()))?
    };
    Some(Map::Degrees([along(0, Quantity::Longitude, 'e')?, along(1, Quantity::Latitude, 'n')?]))
}

/// The distances between the columns in the middle of the grid.
fn projected(file: &NcFile, fields: [&Field; 2]) -> Option<Map> {
    let size = fields[0].size(file);
    let (x, y) = (size[0].checked_sub(2)? / 2, size[1].checked_sub(2)? / 2);
    let [longitudes, latitudes] = fields.map(|field| field.first_box(file, [x..x + 2, y..y + 2, 0..1]).ok());
    let (longitudes, latitudes) = (longitudes?, latitudes?);
    let step = |to: usize, axis: usize| {
        let east = (longitudes[to] - longitudes[0] + 180.0).rem_euclid(360.0) - 180.0;
        let way = DVec2::new(east * latitudes[0].to_radians().cos(), latitudes[to] - latitudes[0]);
        way.length().copysign(way[axis]) * METRES_PER_DEGREE
    };
    let (along_x, along_y) = (step(1, 0), step(2, 1));
    (along_x.is_normal() && along_y.is_normal()).then_some(Map::Projected([along_x, along_y]))
}

/// The lowest pressure of the first and the last slice.
fn lowest(file: &NcFile, pressure: &Field) -> Result<Option<f64>> {
    let [width, height, depth] = pressure.size(file);
    let mut values = pressure.first_box(file, [0..width, 0..height, 0..1])?;
    values.extend(pressure.first_box(file, [0..width, 0..height, depth.saturating_sub(1)..depth])?);
    let lowest = values.into_iter().filter(|&value| value > 0.0).reduce(f64::min);
    Ok(lowest.zip(pascals_in(&pressure.variable.units)).map(|(value, unit)| value * unit))
}

/// The variable that a vertical coordinate names for a term of its formula, in CF's way or in CAM's.
fn term(vertical: &NcVariable, name: &str) -> Option<String> {
    let terms = attribute(vertical, "formula_terms").replace(':', ": ");
    let mut words = terms.split_whitespace().skip_while(|word| word.strip_suffix(':') != Some(name));
    let older = || Some(attribute(vertical, &format!("{}_var", name.to_uppercase())));
    words.nth(1).map(String::from).or_else(older).filter(|name| !name.is_empty())
}

fn levels(file: &NcFile, vertical: &NcVariable) -> Option<Levels> {
    let numbers = coordinate_values(file, vertical.name())?;
    let description = ["standard_name", "long_name", "units"].map(|name| text(vertical, name)).join(" ");
    let is_hybrid = description.contains("hybrid") && !description.contains("height");
    if is_hybrid || ["model_level", "atmosphere_sigma"].iter().any(|words| description.contains(words)) {
        return Some(Levels::Hybrid { coefficients: coefficients(file, vertical, &numbers), numbers });
    }
    let unit = pascals_in(&text(vertical, "units"))?;
    Some(Levels::Pressure(numbers.iter().map(|level| level * unit).collect()))
}

fn coefficients(file: &NcFile, vertical: &NcVariable, numbers: &[f64]) -> Option<Vec<[f64; 2]>> {
    // The values of a variable, in pascals if it is a pressure, and whether it is one.
    let read = |name: &str| {
        let unit = pascals_in(&text(file.variable(name).ok()?, "units"));
        let values = along_axis(file, name)?;
        Some((values.iter().map(|value| value * unit.unwrap_or(1.0)).collect::<Vec<_>>(), unit.is_some()))
    };
    let named = |name: &str, usual: &str| read(&term(vertical, name).unwrap_or(usual.into()));
    let single = |name: &str, usual: &str| named(name, usual)?.0.first().copied();
    if let Some((sigmas, _)) = term(vertical, "sigma").and_then(|name| read(&name)) {
        let top = single("ptop", "ptop").unwrap_or(0.0);
        return Some(sigmas.iter().map(|&sigma| [top * (1.0 - sigma), sigma]).collect());
    }
    let absolute = term(vertical, "ap").and_then(|name| Some((read(&name)?.0, true)));
    let ((a, is_pressure), (b, _)) = (absolute.or_else(|| named("a", "hyam"))?, named("b", "hybm")?);
    let scale = if is_pressure { 1.0 } else { single("p0", "P0").unwrap_or(USUAL_P0) };
    let all: Vec<_> = a.iter().zip(&b).map(|(a, &b)| [a * scale, b]).collect();
    if all.len() == numbers.len() {
        return Some(all);
    }
    // An extract of some levels may keep the coefficients of all.
    let of_level =
        |number: &f64| all.get((*number as usize).checked_sub(1)?).filter(|_| number.fract() == 0.0);
    numbers.iter().map(|number| of_level(number).copied()).collect()
}
