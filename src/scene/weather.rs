//! What a scene says about a weather volume where its file is silent or wrong.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Flaw, require};

/// A volume's `weather`. Each key replaces what the file says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct WeatherSpec {
    /// The units of its values, such as `kg/kg`, `K` or `hPa`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub units: Option<String>,
    /// The degrees east of the first and the last x, or of each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longitude: Option<Vec<f64>>,
    /// The degrees north of the first and the last y, or of each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latitude: Option<Vec<f64>>,
    /// Each slice's pressure in hectopascals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub levels: Option<Vec<f64>>,
    /// The coefficients of hybrid sigma-pressure levels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hybrid: Option<Hybrid>,
    /// The volume, or the variable of the same file, that has the pressure at the ground.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surface_pressure: Option<String>,
    /// The volume, or the variable of the same file, that has each voxel's pressure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressure: Option<String>,
    /// The air's temperature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temperature: Option<Temperature>,
}

/// A level lies at `a + b * surface pressure`. The lists have an entry for each slice, or for each half
/// level of the model, from the top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hybrid {
    /// In pascals.
    pub a: Vec<f64>,
    /// From 0 to 1.
    pub b: Vec<f64>,
}

/// Where temperatures come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected kelvins, or the name of a volume or variable")]
pub enum Temperature {
    /// The same everywhere, in kelvins.
    Kelvins(f64),
    /// A volume, or a variable of the same file.
    Named(String),
}

impl WeatherSpec {
    /// Whether nothing is stated.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn check(&self) -> Result<(), Flaw> {
        let kinds = [self.levels.is_some(), self.hybrid.is_some(), self.pressure.is_some()];
        let kinds = kinds.into_iter().filter(|&stated| stated).count();
        require(kinds <= 1, "", "state only one of `levels`, `hybrid` and `pressure`")?;
        let both = self.longitude.is_some() == self.latitude.is_some();
        require(both, "", "state both `longitude` and `latitude`, or neither")?;
        let in_range = self.levels.iter().flatten().all(|&level| level > 0.0 && level <= 1200.0);
        require(in_range, "levels", "they are in hectopascals, above 0 and at most 1200")?;
        let paired = self.hybrid.as_ref().is_none_or(|Hybrid { a, b }| a.len() == b.len());
        require(paired, "hybrid", "`a` and `b` must be equally long")?;
        let is_odd =
            matches!(self.temperature, Some(Temperature::Kelvins(t)) if !(100.0..=400.0).contains(&t));
        require(!is_odd, "temperature", "it is in kelvins, from 100 to 400")
    }
}
