//! The limits under which strategies are planned.

use bytesize::GIB;
use serde::{Deserialize, Serialize};

use crate::scene::{Device, ProfileName};

/// What a real device can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Abilities {
    /// The most texels along an edge of a 3D texture.
    pub max_edge: u32,
    /// The texture memory assumed for its class, since no portable query exists.
    pub memory: u64,
    /// Whether it filters 16-bit integers.
    pub filters_16_bit: bool,
    /// Whether it filters 32-bit floats.
    pub filters_f32: bool,
}

/// A device's abilities, under the limits that a scene declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Profile {
    /// The declared class.
    pub name: ProfileName,
    /// The most texels along an edge.
    pub max_edge: u32,
    /// The most bytes in texture sets.
    pub budget: u64,
    /// Whether that is less than declared, because an allocation failed.
    #[serde(skip)]
    pub is_exhausted: bool,
    /// The real device.
    pub abilities: Abilities,
}

impl Profile {
    /// A scene may declare more memory than is assumed, but no longer edge than the device has.
    pub fn new(declared: &Device, abilities: Abilities) -> Self {
        let (edge, memory) = match declared.profile {
            ProfileName::Auto => (abilities.max_edge, abilities.memory),
            ProfileName::LowTablet => (256, GIB),
            ProfileName::Low => (256, 2 * GIB),
            ProfileName::Medium => (2048, 8 * GIB),
            ProfileName::High => (2048, 32 * GIB),
            ProfileName::HighTexture4096 => (4096, 32 * GIB),
        };
        Self {
            name: declared.profile,
            max_edge: declared.max_edge.unwrap_or(edge).min(abilities.max_edge),
            budget: declared.budget.map_or(memory, |budget| budget.0),
            is_exhausted: false,
            abilities,
        }
    }
}
