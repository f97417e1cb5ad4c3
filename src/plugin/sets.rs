//! Texture sets that a plug-in describes as data, and fills with its own compute shaders.

use std::sync::Arc;

use glam::UVec3;
use indexmap::IndexMap;
use serde::Deserialize;
use wgpu::TextureFormat;

use super::{Candidate, FrameRecord, Legend, RenderType, Request, ShaderParams, Stage, block_ranges};
use crate::scene::{Camera, ClipPlane, Flaw, Param, Params, below, require};
use crate::strategy::{Compute, Defines, Fill, Pass, Role, SetSpec, Strategy, View};
use crate::suggest;
use crate::volume::Header;

/// How often the share is cut by a quarter to make room for declared sets.
const MAX_CUTS: usize = 24;

/// The texel formats that every device can write from a shader, under their WGSL names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Format {
    R32Float,
    Rg32Float,
    Rgba32Float,
    Rgba16Float,
    Rgba8Unorm,
    R32Uint,
    Rg32Uint,
    Rgba8Uint,
}

impl From<Format> for TextureFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::R32Float => Self::R32Float,
            Format::Rg32Float => Self::Rg32Float,
            Format::Rgba32Float => Self::Rgba32Float,
            Format::Rgba16Float => Self::Rgba16Float,
            Format::Rgba8Unorm => Self::Rgba8Unorm,
            Format::R32Uint => Self::R32Uint,
            Format::Rg32Uint => Self::Rg32Uint,
            Format::Rgba8Uint => Self::Rgba8Uint,
        }
    }
}

/// One entry of a manifest's `sets`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SetDeclaration {
    format: Format,
    /// Texels per axis, if they do not follow the voxels.
    dims: Option<UVec3>,
    /// Voxels along the edge of a texel.
    divide: Option<u32>,
    passes: Vec<PassDeclaration>,
    #[serde(default)]
    inputs: Vec<String>,
    /// The parameters that its shaders see. Only these make it stale.
    #[serde(default)]
    params: Vec<String>,
    /// Whether its shaders see the transfer function.
    #[serde(default)]
    transfer: bool,
    /// The `bool` parameter that must be on.
    when: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct PassDeclaration {
    /// A file in the plug-in's folder.
    shader: String,
    #[serde(default)]
    defines: Defines,
}

/// What a declaration may refer to.
#[derive(Clone)]
pub(super) struct Scope {
    /// The first part of the names of the plug-in's shader modules.
    pub module: String,
    /// The names of its shader files.
    pub shaders: Vec<String>,
    pub params: IndexMap<String, Param>,
}

pub(super) type Inputs = IndexMap<String, Arc<SetSpec>>;

fn require_among<'a>(
    known: impl Iterator<Item = &'a String> + Clone,
    name: &String,
    key: impl Into<String>,
) -> Result<(), Flaw> {
    let unknown = format!("there is no `{name}` here; {}", suggest(name, known.clone()));
    require(known.into_iter().any(|known| known == name), key, unknown)
}

impl SetDeclaration {
    /// `inputs` are the names of the sets that it may read.
    pub fn check(&self, scope: &Scope, inputs: &[String]) -> Result<(), Flaw> {
        require(self.dims.is_none() || self.divide.is_none(), "divide", "state `dims` or `divide`")?;
        require(self.dims.is_none_or(|dims| dims.min_element() > 0), "dims", "each must be at least 1")?;
        require(self.divide != Some(0), "divide", "it must be at least 1")?;
        require(!self.passes.is_empty(), "passes", "a set needs at least one")?;
        for (index, pass) in self.passes.iter().enumerate() {
            require_among(scope.shaders.iter(), &pass.shader, format!("passes.{index}.shader"))?;
        }
        self.inputs.iter().try_for_each(|name| require_among(inputs.iter(), name, "inputs"))?;
        self.params.iter().try_for_each(|name| require_among(scope.params.keys(), name, "params"))?;
        let switches = scope.params.iter().filter(|(_, param)| param.default.is_boolean());
        let switches = switches.map(|(name, _)| name);
        self.when.iter().try_for_each(|name| require_among(switches.clone(), name, "when"))
    }

    /// The set, unless it is switched off or something that it follows is not among `available`.
    pub fn describe(
        &self,
        name: &str,
        scope: &Scope,
        request: &Request,
        available: &Inputs,
    ) -> Option<SetSpec> {
        if self.when.as_ref().is_some_and(|switch| !request.view.params.is_on(switch)) {
            return None;
        }
        let voxels = available.get("voxels");
        let divided = |voxels: &Arc<SetSpec>| voxels.dims.map(|n| n.div_ceil(self.divide.unwrap_or(1)));
        let dims = self.dims.or(voxels.map(divided))?;
        let inputs = self.inputs.iter().map(|name| Some((name.clone(), available.get(name)?.clone())));
        let inputs: Vec<_> = inputs.collect::<Option<_>>()?;
        let follows = voxels.filter(|_| self.dims.is_none() || !inputs.is_empty());

        let seen = self.params.iter().map(|name| (name.clone(), scope.params[name].clone())).collect();
        let ShaderParams { module, bytes, mut defines } = ShaderParams::new(&seen, request.view.params);
        let mut buffers = vec![("params", bytes)];
        if follows.is_some() || self.transfer {
            let described = request.compute("", follows.map_or(UVec3::ONE, |voxels| voxels.dims));
            let is_seen = |name: &str| if name == "volume" { follows.is_some() } else { self.transfer };
            buffers.extend(described.buffers.into_iter().filter(|(name, _)| is_seen(name)));
            let all = described.passes.into_iter().flat_map(|pass| pass.defines);
            let of_transfer = ["RAMPS", "TABLES", "GRADIENT_OPACITY"];
            defines.extend(all.filter(|(name, _)| self.transfer || !of_transfer.contains(&name.as_str())));
        }
        let passes = self.passes.iter().map(|pass| Pass {
            shader: format!("{}::{}", scope.module, pass.shader.trim_end_matches(".wgsl")),
            defines: defines.clone().into_iter().chain(pass.defines.clone()).collect(),
        });
        let fill = Compute {
            passes: passes.collect(),
            inputs,
            buffers,
            params_module: module,
            ..Compute::default()
        };
        let above = follows.map(|voxels| format!("{}/", voxels.name)).unwrap_or_default();
        let name = format!("{above}{}/{name}", scope.module);
        Some(SetSpec::new(name, dims, self.format.into(), Fill::Compute(fill)))
    }
}

/// Checks a manifest's sets. Each may read the voxels, their block ranges and the sets before it.
pub(super) fn check_sets(sets: &IndexMap<String, SetDeclaration>, scope: &Scope) -> Result<(), Flaw> {
    let mut inputs = vec!["voxels".to_owned(), "ranges".to_owned()];
    for (name, set) in sets {
        let key = format!("sets.{name}");
        require(!inputs.contains(name), &key, "the host uses this name; choose another")?;
        set.check(scope, &inputs).map_err(below(&key))?;
        inputs.push(name.clone());
    }
    Ok(())
}

/// A type's code, with the sets of its manifest bound to every strategy that it offers.
pub(super) struct WithSets {
    pub code: Arc<dyn RenderType>,
    pub sets: IndexMap<String, SetDeclaration>,
    pub scope: Scope,
}

impl WithSets {
    fn bind(&self, mut strategy: Strategy, request: &Request) -> Strategy {
        let mut available = Inputs::new();
        if let Some(voxels) = strategy.bindings.iter().find(|binding| binding.name == "voxels") {
            available.insert("voxels".into(), voxels.set.clone());
            available.insert("ranges".into(), block_ranges(&voxels.set).into());
        }
        for (name, declared) in &self.sets {
            if let Some(set) = declared.describe(name, &self.scope, request, &available).map(Arc::new) {
                available.insert(name.clone(), set.clone());
                strategy = strategy.bind(name, Role::Guide, set);
            }
        }
        strategy
    }
}

impl RenderType for WithSets {
    fn suits(&self, header: &Header) -> bool {
        self.code.suits(header)
    }

    fn stage(&self, stage: &mut Stage) -> Result<(), Flaw> {
        self.code.stage(stage)
    }

    /// The provider knows nothing of the declared sets, so it is told of less room until they fit too.
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        let fits = |offer: &Strategy| {
            !offer.on_request
                && offer.step_factor <= 1.0
                && SetSpec::total_bytes(offer.sets()) <= request.share
        };
        let offers_within = |share| -> Vec<_> {
            let offers = self.code.provide(&Request { share, ..*request });
            offers.into_iter().map(|offer| self.bind(offer, request)).collect()
        };
        let shares = std::iter::successors(Some(request.share), |share| Some(share / 4 * 3));
        let fitting = shares.take(MAX_CUTS).map(offers_within).find(|offers| offers.iter().any(fits));
        fitting.unwrap_or_else(|| offers_within(request.share))
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        self.code.select(ready, frame)
    }

    fn describe(&self, view: &View, frame: &mut FrameRecord) {
        self.code.describe(view, frame);
    }

    fn legend(&self, view: &View) -> Option<Legend> {
        self.code.legend(view)
    }

    fn plane(&self, camera: &Camera, params: &Params) -> Option<ClipPlane> {
        self.code.plane(camera, params)
    }
}
