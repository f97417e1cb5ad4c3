//! A `plugin.yaml` that makes a type of another one, with other defaults.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::Manifest;
use crate::Result;
use crate::scene::{Document, Params, ProfileName, below};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Extension {
    version: u32,
    #[serde(default)]
    description: String,
    /// The type whose shaders, code and parameters it has.
    pub extends: String,
    #[serde(default)]
    defaults: IndexMap<String, Value>,
    /// The device profiles under which it draws in that type's place.
    #[serde(default)]
    pub profiles: Vec<ProfileName>,
}

impl Extension {
    pub fn is_in(document: &Document) -> bool {
        document.tree().get("extends").is_some()
    }

    /// The manifest of the extended type with these defaults. `document` is where they were written.
    pub fn manifest(&self, base: &Manifest, document: &Document) -> Result<Manifest> {
        let mut manifest =
            Manifest { version: self.version, description: self.description.clone(), ..base.clone() };
        let defaults = Params::resolve(&base.params, &self.defaults).map_err(below("defaults"));
        let defaults = manifest.check().and(defaults).map_err(|flaw| document.locate(flaw))?;
        manifest
            .params
            .iter_mut()
            .for_each(|(name, param)| param.replace_default(defaults.get(name).clone()));
        Ok(manifest)
    }
}
