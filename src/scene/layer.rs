//! One of several volumes in a viewport.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::transfer::check_color;
use super::{Flaw, TransferSpec, below, require};

/// One entry of a viewport's `layers`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LayerSpec {
    /// The volume's name.
    pub volume: String,
    /// What is stated of its transfer function.
    #[serde(default)]
    pub transfer: TransferSpec,
    /// Draws a surface in place of the volume.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub isosurface: Option<Surface>,
    /// The render type's parameters for this layer.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub params: IndexMap<String, Value>,
}

/// An opaque surface where a volume crosses a value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Surface {
    /// In the data's physical units.
    pub value: f64,
    /// Red, green and blue, 0 to 1.
    #[serde(default = "ivory")]
    pub color: [f32; 3],
}

fn ivory() -> [f32; 3] {
    [0.93, 0.87, 0.78]
}

impl LayerSpec {
    /// A volume with everything left to the defaults.
    pub fn of(volume: &str) -> Self {
        Self { volume: volume.into(), ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<(), Flaw> {
        self.transfer.check().map_err(below("transfer"))?;
        let Some(surface) = self.isosurface else { return Ok(()) };
        require(self.transfer == TransferSpec::default(), "transfer", "an isosurface has a `color` instead")?;
        require(surface.value.abs() < 1e37, "isosurface.value", "it must lie within 1e37 of 0")?;
        check_color(surface.color, "isosurface.color")
    }
}
