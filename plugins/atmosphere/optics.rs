//! How a layer's values become extinction.

use voxbench::plugin::Stage;
use voxbench::scene::{LayerSpec, Point, Temperature, TransferSpec};
use voxbench::volume::weather::Quantity;

use super::mesh::Mesh;
use super::volumes::Found;

/// Less water than this, in grams per kilogram or per cubic metre, is clear air. Packed files have no exact zero.
const TRACE: f64 = 1e-5;
const ICE_COLOR: [f32; 3] = [0.86, 0.93, 1.0];

pub enum Optics {
    /// From the transfer function's opacity, by the inverse of Beer's law or in proportion.
    Opacity {
        is_physical: bool,
    },
    Cloud(Cloud),
}

pub struct Cloud {
    pub is_ice: bool,
    /// Grams per unit of the values.
    pub grams: f64,
    /// Whether those are per kilogram of air, and not per cubic metre.
    pub per_mass: bool,
    pub warmth: Warmth,
}

/// The air's temperature.
pub enum Warmth {
    Kelvins(f64),
    /// A volume, whose values are kelvins once `offset` is added.
    Field {
        volume: String,
        mesh: Mesh,
        offset: f64,
    },
}

impl Optics {
    pub fn of(stage: &mut Stage, layer: &LayerSpec, found: &Found, mesh: &Mesh) -> Result<Self, String> {
        let is_ice = match (layer.params.get("extinction").and_then(|it| it.as_str()), found.quantity()) {
            _ if layer.isosurface.is_some() => return Ok(Self::Opacity { is_physical: true }),
            (Some("liquid"), _) | (None | Some("auto"), Some(Quantity::Liquid)) => false,
            (Some("ice"), _) | (None | Some("auto"), Some(Quantity::Ice)) => true,
            (conversion, _) => return Ok(Self::Opacity { is_physical: conversion != Some("visual") }),
        };
        let warmth = warmth(stage, found, mesh)?;
        let (grams, per_mass) = found.in_units("`kg/kg`, `g/kg`, `kg/m3` or `g/m3`", water_units)?;
        Ok(Self::Cloud(Cloud { is_ice, grams, per_mass, warmth }))
    }

    pub fn warmth(&self) -> Option<&Warmth> {
        if let Self::Cloud(cloud) = self { Some(&cloud.warmth) } else { None }
    }

    /// Fills in what a transfer function leaves open. A cloud's gives its colour, and a factor on its extinction.
    pub fn complete(&self, transfer: &mut TransferSpec, usual_unit: f64) {
        let is_open = transfer.points.is_none() && transfer.preset.is_none() && transfer.path.is_none();
        match self {
            Self::Opacity { .. } => _ = transfer.unit.get_or_insert(usual_unit),
            Self::Cloud(cloud) if is_open => {
                let (value, color) = (TRACE / cloud.grams, if cloud.is_ice { ICE_COLOR } else { [1.0; 3] });
                transfer.points = Some([0.0, 1.0].map(|opacity| Point { value, color, opacity }).into());
            }
            Self::Cloud(_) => {}
        }
    }
}

/// The grams in a unit, and whether they are per kilogram.
fn water_units(units: &str) -> Option<(f64, bool)> {
    match units.to_lowercase().replace([' ', '*', '^', '.'], "").as_str() {
        "kg/kg" | "kgkg-1" | "g/g" | "1" => Some((1000.0, true)),
        "g/kg" | "gkg-1" => Some((1.0, true)),
        "kg/m3" | "kgm-3" => Some((1000.0, false)),
        "g/m3" | "gm-3" => Some((1.0, false)),
        _ => None,
    }
}

/// What makes kelvins of a temperature.
fn kelvin_offset(units: &str) -> Option<f64> {
    let units = units.to_lowercase().replace([' ', '_', '°'], "");
    match units.trim_start_matches("degrees").trim_start_matches("degree").trim_start_matches("deg") {
        "k" | "kelvin" => Some(0.0),
        "c" | "celsius" => Some(273.15),
        _ => None,
    }
}

fn warmth(stage: &mut Stage, found: &Found, mesh: &Mesh) -> Result<Warmth, String> {
    let chosen = match &found.stated.temperature {
        Some(Temperature::Kelvins(kelvins)) => return Ok(Warmth::Kelvins(*kelvins)),
        Some(Temperature::Named(name)) => found.named(stage, "temperature", name)?,
        None => found.measuring(stage, Quantity::Temperature)?.ok_or_else(|| {
            format!(
                "`{}` is cloud water or ice, and the air's temperature is missing; state {} as a volume, a variable \
                 or kelvins",
                found.name,
                found.key("temperature")
            )
        })?,
    };
    let offset = chosen.in_units("`K` or `degC`", kelvin_offset)?;
    let stated = &chosen.stated;
    let is_placed = stated.longitude.is_some()
        || stated.levels.is_some()
        || stated.hybrid.is_some()
        || stated.pressure.is_some();
    let file_agrees = chosen.weather().is_none_or(|other| {
        found.weather().is_some_and(|own| (&own.map, &own.levels) == (&other.map, &other.levels))
    });
    let lies_alike = !is_placed && file_agrees && chosen.header.grid.dims == found.header.grid.dims;
    let mesh = if lies_alike { mesh.clone() } else { Mesh::of(stage, &chosen)? };
    Ok(Warmth::Field { volume: chosen.name, mesh, offset })
}
