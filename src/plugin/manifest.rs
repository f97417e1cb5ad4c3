//! `plugin.yaml`.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::MAX_LAYERS;
use super::sets::SetDeclaration;
use crate::scene::{Document, Flaw, Look, Param, ParamKind, Params, Record, below, require};
use crate::{Result, suggest};

const VERSION: u32 = 1;

/// What the values of a type's volumes are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reads {
    /// Any numbers.
    #[default]
    Intensities,
    /// Label numbers.
    Labels,
}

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
    /// What the conformance kit gives it to draw.
    #[serde(default)]
    pub reads: Reads,
    /// The parameter values that the conformance kit starts from, where the defaults do not draw its volume.
    #[serde(default)]
    pub trial: IndexMap<String, Value>,
    /// The most layers that it draws.
    #[serde(default = "one")]
    pub layers: usize,
    /// Whether a layer may be an isosurface.
    #[serde(default)]
    pub surfaces: bool,
    /// Whether it gathers colours with the shared hooks alone, and so has `preintegrate` and the like.
    #[serde(default)]
    pub composites: bool,
    /// Whether it can use the light volume, and so has `lights` and the other light parameters.
    #[serde(default)]
    pub lights: bool,
    /// The transfer function that it gets where a scene gives none.
    #[serde(default)]
    pub look: Look,
    /// Whether it ignores the transfer function, so that the window offers no editor and no colour bar.
    #[serde(default)]
    pub own_colors: bool,
    /// Its parameters. One with the name of a march parameter replaces that.
    #[serde(default)]
    pub params: IndexMap<String, Param>,
    /// The parameters that each layer has.
    #[serde(default)]
    pub layer_params: IndexMap<String, Param>,
    /// The `bool` and `choice` parameters that leave the picture unchanged. The conformance kit checks it.
    #[serde(default)]
    pub exact: Vec<String>,
    /// The strategy that gives up nothing, which draws the reference of a comparison.
    #[serde(default = "full")]
    pub reference_strategy: String,
    /// Sets that are bound to each of its strategies, and filled by its own shaders.
    #[serde(default)]
    pub(super) sets: IndexMap<String, SetDeclaration>,
}

/// The parameters that a manifest can take over.
pub(super) struct SharedParams {
    pub march: IndexMap<String, Param>,
    pub compositing: IndexMap<String, Param>,
    pub light: IndexMap<String, Param>,
}

fn one() -> usize {
    1
}

/// Of the default strategies, the one that keeps every voxel and rounds no gradient.
fn full() -> String {
    "full".into()
}

impl Manifest {
    /// Reads and checks a manifest.
    pub(super) fn read(document: &Document, shared: &SharedParams) -> Result<Self> {
        let mut manifest: Self = document.section("")?;
        manifest.check().map_err(|flaw| document.locate(flaw))?;
        let groups = [
            (manifest.marches, &shared.march),
            (manifest.composites, &shared.compositing),
            (manifest.lights, &shared.light),
        ];
        let inherited = groups.into_iter().filter(|(has, _)| *has).flat_map(|(_, params)| params.clone());
        manifest.params = inherited.chain(manifest.params).collect();
        let trial = Params::resolve(&manifest.params, &manifest.trial);
        trial.map_err(|flaw| document.locate(below("trial")(flaw)))?;
        manifest.check_exact().map_err(|flaw| document.locate(flaw))?;
        Ok(manifest)
    }

    /// Each value that the quality record lists in one way, as `name: value`.
    pub fn recorded(&self, values: &Params, record: Record) -> Vec<String> {
        let listed = self.params.iter().filter(|(_, param)| param.record == Some(record));
        let stated = listed.filter(|(name, param)| !param.is_declared_default(values.get(name)));
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        stated.map(|(name, _)| format!("{name}: {}", text(values.get(name)))).collect()
    }

    /// The `bool` and `choice` parameters, which specialise the shader, each with its values.
    pub fn switches(&self) -> IndexMap<&str, Vec<Value>> {
        let values = |param: &Param| match param.kind {
            ParamKind::Bool => Some(vec![false.into(), true.into()]),
            ParamKind::Choice => Some(param.options.iter().map(|option| option.as_str().into()).collect()),
            _ => None,
        };
        self.params.iter().filter_map(|(name, param)| Some((name.as_str(), values(param)?))).collect()
    }

    fn check_exact(&self) -> Result<(), Flaw> {
        let switches = self.switches();
        self.exact.iter().try_for_each(|name| {
            let cause =
                format!("`{name}` is no `bool` or `choice` parameter; {}", suggest(name, switches.keys()));
            require(switches.contains_key(name.as_str()), "exact", cause)
        })
    }

    pub(super) fn check(&self) -> Result<(), Flaw> {
        require(
            self.version == VERSION,
            "version",
            format!("this voxbench reads manifests of version {VERSION}"),
        )?;
        require(
            (1..=MAX_LAYERS).contains(&self.layers),
            "layers",
            format!("it runs from 1 to {MAX_LAYERS}"),
        )?;
        let sections = [("params", &self.params), ("layer_params", &self.layer_params)];
        let mut all =
            sections.into_iter().flat_map(|(key, params)| params.iter().map(move |param| (key, param)));
        all.try_for_each(|(section, (name, param))| {
            let letters = name.starts_with(|c: char| c.is_ascii_lowercase())
                && name.ends_with(|c: char| c.is_ascii_lowercase());
            let plain =
                letters && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
            let rule = "a name has small letters, digits and `_`, and starts and ends with a letter";
            require(plain, format!("{section}.{name}"), rule)?;
            let has_default = param.kind != ParamKind::Data || !param.default.is_null();
            require(has_default, format!("{section}.{name}"), "it needs a default, such as [] or {}")?;
            param.check(&param.default).map_err(|cause| (format!("{section}.{name}.default"), cause))
        })
    }
}
