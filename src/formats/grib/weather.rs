//! What a GRIB message says about the weather.

use anyhow::Result;
use grib_reader::Message;

use super::{ISOBARIC, level};
use crate::volume::weather::{Levels, Map, Quantity, Variable};

const GROUND: u8 = 1;

/// `name` is a short name, perhaps followed by `@` and the type of level.
pub fn variable(name: &str, level_type: u8, depth: usize) -> Variable {
    let short_name = name.split('@').next().unwrap_or(name);
    let quantity = match Quantity::named(short_name) {
        Some(Quantity::Pressure) if level_type == GROUND => Some(Quantity::SurfacePressure),
        Some(Quantity::Liquid | Quantity::Ice | Quantity::Temperature | Quantity::Pressure) if depth < 2 => {
            None
        }
        other => other,
    };
    // GRIB fixes each parameter's unit.
    let units = match quantity {
        Some(Quantity::Liquid | Quantity::Ice) => "kg kg-1",
        Some(Quantity::Temperature) => "K",
        Some(Quantity::Pressure | Quantity::SurfacePressure) => "Pa",
        _ => "",
    };
    Variable { quantity, ..Variable::new(name, units) }
}

pub fn map(message: &Message) -> Result<Map> {
    if let (Some(longitudes), Some(latitudes)) = (message.longitudes()?, message.latitudes()?) {
        return Ok(Map::Degrees([longitudes, latitudes]));
    }
    let step = |values: Option<Vec<f64>>| values.and_then(|values| Some(values.get(1)? - values[0]));
    let steps = step(message.projected_x_coordinates()?).zip(step(message.projected_y_coordinates()?));
    Ok(steps.map_or(Map::Unknown, |steps| Map::Projected(steps.into())))
}

/// `values` are the levels as [`level`] gives them.
pub fn levels(message: &Message, values: Vec<f64>, has_pressure: bool) -> Levels {
    match (message.edition(), level(message).0) {
        (_, ISOBARIC) => Levels::Pressure(values.iter().map(|hectopascals| hectopascals * 100.0).collect()),
        _ if has_pressure => Levels::Auxiliary { top: None },
        (1, 109) | (2, 105) => {
            let list = vertical_parameters(message).unwrap_or_default();
            let (a, b) = list.split_at(list.len() / 2);
            Levels::Hybrid { coefficients: Levels::between_half_levels(&values, a, b), numbers: values }
        }
        _ => Levels::Other,
    }
}

fn number(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..at + length)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

/// The list that ecCodes calls `pv`: `a` of each half level, then `b` of each.
fn vertical_parameters(message: &Message) -> Option<Vec<f64>> {
    let bytes = message.raw_bytes();
    let (list, decode): (_, fn([u8; 4]) -> f64) = if message.edition() == 1 {
        // The grid's section follows the product's, and says how many there are and at which octet.
        let grid = bytes.get(8 + number(bytes, 8, 3)?..)?;
        (grid.get(number(grid, 4, 1)?.checked_sub(1)?..)?.get(..4 * number(grid, 3, 1)?)?, ibm_float)
    } else {
        // They end section 4.
        let mut section = bytes.get(16..)?;
        while number(section, 4, 1)? != 4 {
            section = section.get(number(section, 0, 4)?.max(1)..)?;
        }
        let end = number(section, 0, 4)?;
        (section.get(end.checked_sub(4 * number(section, 5, 2)?)?..end)?, |it| f32::from_be_bytes(it).into())
    };
    Some(list.as_chunks().0.iter().copied().map(decode).collect())
}

/// A sign, a power of 16 in excess of 64, and a fraction of 24 bits.
fn ibm_float([head, a, b, c]: [u8; 4]) -> f64 {
    let size = f64::from(u32::from_be_bytes([0, a, b, c])) * 16_f64.powi(i32::from(head & 0x7f) - 64 - 6);
    if head < 0x80 { size } else { -size }
}
