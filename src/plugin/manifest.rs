//! `plugin.yaml`.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::Result;
use crate::scene::{Document, Flaw, Look, Param, require};

const VERSION: u32 = 1;

/// What a render type declares.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The version of the manifest format.
    pub version: u32,
    /// One line for users.
    #[serde(default)]
    pub description: String,
    /// Whether it marches a volume, and so has `step`, `lighting` and the other march parameters.
    #[serde(default)]
    pub marches: bool,
    /// Whether it reads its volume piece by piece, so that the host need not load it.
    #[serde(default)]
    pub piecewise: bool,
    /// The transfer function that it gets where a scene gives none.
    #[serde(default)]
    pub look: Look,
    /// Its parameters. One with the name of a march parameter replaces that.
    #[serde(default)]
    pub params: IndexMap<String, Param>,
}

impl Manifest {
    /// Reads and checks a manifest.
    pub(super) fn read(document: &Document, march_params: &IndexMap<String, Param>) -> Result<Self> {
        let mut manifest: Self = document.section("")?;
        manifest.check().map_err(|flaw| document.locate(flaw))?;
        if manifest.marches {
            manifest.params = march_params.clone().into_iter().chain(manifest.params).collect();
        }
        Ok(manifest)
    }

    fn check(&self) -> Result<(), Flaw> {
        require(
            self.version == VERSION,
            "version",
            format!("this voxbench reads manifests of version {VERSION}"),
        )?;
        self.params.iter().try_for_each(|(name, param)| {
            let letters = name.starts_with(|c: char| c.is_ascii_lowercase())
                && name.ends_with(|c: char| c.is_ascii_lowercase());
            let plain =
                letters && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
            let rule = "a name has small letters, digits and `_`, and starts and ends with a letter";
            require(plain, format!("params.{name}"), rule)?;
            param.check(&param.default).map_err(|cause| (format!("params.{name}.default"), cause))
        })
    }
}
