//! What a user can say about a file beside its path.

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::suggest;
use crate::volume::Scalar;
use crate::volume::weather::{Quantity, Variable};

/// What a user can say about a file beside its path.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Replaces the file's voxel spacing; its origin and directions stay.
    pub spacing: Option<[f64; 3]>,
    /// Reads the file as bare voxels.
    pub raw: Option<RawLayout>,
    /// Which variable, array or series of a file that holds several.
    pub variable: Option<String>,
    /// Which channel, from 0; the first if not given.
    pub channel: Option<u32>,
    /// Interpolates DICOM slices that lie at uneven distances, so that each appears at its true place.
    /// Without it they are kept as they are, at their mean distance.
    pub resample: bool,
}

/// How bare voxels lie in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RawLayout {
    /// Voxels per axis, x fastest.
    pub dims: [u32; 3],
    /// The number type.
    #[serde(rename = "type")]
    pub scalar: Scalar,
    /// Whether the most significant byte comes first.
    #[serde(default)]
    pub big_endian: bool,
    /// Bytes before the first voxel.
    #[serde(default)]
    pub offset: u64,
}

impl Options {
    /// The chosen channel of a file that has `count`.
    pub(super) fn channel_of(&self, count: u64) -> Result<u64> {
        let channel = u64::from(self.channel.unwrap_or(0));
        ensure!(channel < count, "there is no channel {channel}: the file has {count}, counted from 0");
        Ok(channel)
    }

    /// Refuses a `variable` for a file that has none to choose from.
    pub(super) fn check_no_variable(&self) -> Result<()> {
        let Some(wanted) = &self.variable else { return Ok(()) };
        bail!("there is no variable `{wanted}`: it holds one volume, so leave `variable` out")
    }

    /// What is left to choose once a variable has been found.
    pub(super) fn within_variable(&self) -> Self {
        Self { variable: None, ..self.clone() }
    }

    /// Like [`Self::variable_of`], but cloud water, or else cloud ice, is taken without asking too.
    pub(super) fn weather_variable_of(&self, variables: &[&Variable]) -> Result<usize> {
        let first = |quantity| variables.iter().position(|variable| variable.quantity == Some(quantity));
        match first(Quantity::Liquid).or(first(Quantity::Ice)) {
            Some(cloud) if self.variable.is_none() => Ok(cloud),
            _ => self.variable_of(&variables.iter().map(|variable| &variable.name).collect::<Vec<_>>()),
        }
    }

    /// The place of the chosen variable among `names`. Only a lone one is taken without asking.
    pub(super) fn variable_of(&self, names: &[impl AsRef<str>]) -> Result<usize> {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        match (&self.variable, names.len()) {
            (_, 0) => bail!("it holds no volume"),
            (None, 1) => Ok(0),
            (None, _) => bail!("it holds several volumes; choose a `variable` from `{}`", names.join("`, `")),
            (Some(wanted), _) => match names.iter().position(|name| name == wanted) {
                Some(place) => Ok(place),
                None => bail!("there is no variable `{wanted}`; {}", suggest(wanted, names)),
            },
        }
    }
}
