//! The variables that WRF does not store as such: pressure, temperature, and wind at the cells' centres.

use std::ops::Range;

use anyhow::Result;
use netcdf_reader::NcFile;

use super::{Field, read_box};
use crate::volume::weather::Variable;

/// WRF stores potential temperature less this.
const BASE_THETA: f64 = 300.0;
const REFERENCE_PRESSURE: f64 = 100_000.0;
/// The gas constant of dry air over its specific heat, as WRF has it.
const KAPPA: f64 = 2.0 / 7.0;

/// How a variable follows from stored ones.
#[derive(Clone, Copy)]
pub enum Derived {
    Pressure,
    Temperature,
    /// The mean of a variable's values on the two faces of a cell, along an axis.
    Centred(&'static str, usize),
}

/// Those that a file has the parts for.
pub fn fields(file: &NcFile) -> Vec<Field<'_>> {
    let Ok(stored) = file.variable("PB") else { return Vec::new() };
    let all = [
        ("pressure", "Pa", Derived::Pressure, "P"),
        ("temperature", "K", Derived::Temperature, "T"),
        ("ua", "m s-1", Derived::Centred("U", 0), "U"),
        ("va", "m s-1", Derived::Centred("V", 1), "V"),
        ("wa", "m s-1", Derived::Centred("W", 2), "W"),
    ];
    let has_like =
        |part| file.variable(part).is_ok_and(|it| it.dimensions().len() == stored.dimensions().len());
    let is_possible = |name, part| has_like("P") && has_like(part) && file.variable(name).is_err();
    let possible = all.into_iter().filter(|&(name, _, _, part)| is_possible(name, part));
    let field = |(name, units, derived, _)| Field {
        variable: Variable::new(name, units),
        stored,
        derived: Some(derived),
    };
    possible.map(field).collect()
}

impl Derived {
    /// The values in a box, given as a range for each axis, slowest first.
    pub fn read(self, file: &NcFile, ranges: &[Range<u64>]) -> Result<Vec<f64>> {
        let combined = |a: Vec<f64>, b: Vec<f64>, join: fn(f64, f64) -> f64| {
            Ok(a.into_iter().zip(b).map(|(a, b)| join(a, b)).collect())
        };
        let stored = |name| read_box(file, name, ranges);
        match self {
            Self::Pressure => combined(stored("P")?, stored("PB")?, |change, base| change + base),
            Self::Temperature => {
                combined(stored("T")?, Self::Pressure.read(file, ranges)?, |theta, pressure| {
                    (theta + BASE_THETA) * (pressure / REFERENCE_PRESSURE).powf(KAPPA)
                })
            }
            Self::Centred(name, axis) => {
                let mut next = ranges.to_vec();
                next.iter_mut().rev().nth(axis).into_iter().for_each(|it| *it = it.start + 1..it.end + 1);
                combined(stored(name)?, read_box(file, name, &next)?, f64::midpoint)
            }
        }
    }
}
