//! Texture sets: the unit of storage, cost and eviction.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::UVec3;
use wgpu::TextureFormat;

use super::{Encoding, Narrowing, Profile, Source, SourceId, View};
use crate::volume::Statistic;

/// Names and numbers for a shader's `#ifdef` and `#if`.
pub type Defines = BTreeMap<String, i32>;

/// Covers a set's shape and everything that its fill reads. Sets with equal keys are one set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SetKey(u64);

/// The description of a 3D texture and of how it is filled. Describing one allocates nothing.
#[derive(Debug)]
pub struct SetSpec {
    /// Its name in events. When an edit changes the key but not the name, the texture is reused.
    pub name: String,
    /// Texels per axis.
    pub dims: UVec3,
    /// The texel format.
    pub format: TextureFormat,
    /// Where its content comes from.
    pub fill: Fill,
    /// Whether it is a coarse stand-in, which is evicted only after all others.
    pub backstop: bool,
    key: SetKey,
    /// Bytes that the fill reads from host memory.
    host_bytes: u64,
}

/// Where a set's content comes from.
#[derive(Debug, Hash)]
pub enum Fill {
    /// A source's voxels, reduced to the set's size. The host follows their arrival and edits.
    Voxels {
        /// Whose voxels.
        source: SourceId,
        /// How boxes are reduced.
        statistic: Statistic,
        /// How they are held, if not by their [`Encoding`].
        narrowing: Option<Narrowing>,
    },
    /// Compute shaders. The host runs them again when an input or a shader changes.
    Compute(Compute),
    /// The [`Driver`](super::Driver) of one viewport's strategy writes it. A new driver may find anything in it.
    Driven {
        /// The viewport, since a driven set is never shared.
        owner: String,
        /// The source whose closing ends the set.
        source: Option<SourceId>,
    },
}

/// A fill by compute shaders, each run once per texel with the set bound as `output`.
#[derive(Debug, Default, Hash)]
pub struct Compute {
    /// Run in order.
    pub passes: Vec<Pass>,
    /// Other sets over the same box, under the names of their WGSL variables.
    pub inputs: Vec<(String, Arc<SetSpec>)>,
    /// Bound as the storage buffer `data`.
    pub data: Vec<u8>,
    /// More buffers, under the names of their WGSL variables.
    pub buffers: Vec<(&'static str, Vec<u8>)>,
    /// The source of the module `params`.
    pub params_module: String,
    /// How many layers to either side a changed input slice affects. `None` means all.
    pub reach: Option<u32>,
}

/// One compute shader.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pass {
    /// The module: `voxbench::ranges` is `shaders/ranges.wgsl`, and `mine::bake` is `bake.wgsl` in the plug-in `mine`.
    pub shader: String,
    /// What it is specialised by.
    pub defines: Defines,
}

impl Pass {
    /// A shader with some defines.
    pub fn new<'a>(shader: &str, defines: impl IntoIterator<Item = (&'a str, i32)>) -> Self {
        Self {
            shader: shader.into(),
            defines: defines.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        }
    }
}

impl Hash for SetSpec {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl SetSpec {
    /// Describes a set.
    pub fn new(name: String, dims: UVec3, format: TextureFormat, fill: Fill) -> Self {
        let mut hasher = DefaultHasher::new();
        // Nothing but the name tells two driven sets of one shape apart.
        (dims, format, &fill, matches!(fill, Fill::Driven { .. }).then_some(&name)).hash(&mut hasher);
        Self { name, dims, format, fill, backstop: false, key: SetKey(hasher.finish()), host_bytes: 0 }
    }

    /// A source's voxels on a grid of `dims`, named like `head/full` or `head/reduced-1x1x2/average`.
    pub fn voxels(source: &Source, dims: UVec3, profile: &Profile) -> Self {
        let header = source.header();
        let (name, statistic) = match dims == header.grid.dims {
            true => (format!("{}/full", source.name), Statistic::Average),
            false => {
                let factors = super::reduction_factors(header.grid.dims, dims);
                (format!("{}/reduced-{factors}/{}", source.name, source.statistic.name()), source.statistic)
            }
        };
        let format = Encoding::new(header, &profile.abilities).format;
        Self {
            host_bytes: header.frame_bytes(),
            ..Self::new(name, dims, format, Fill::Voxels { source: source.id, statistic, narrowing: None })
        }
    }

    /// Like [`Self::voxels`], but in a format of the caller's choice, named like `head/full/R8Uint`.
    pub fn narrowed(source: &Source, dims: UVec3, profile: &Profile, narrowing: Narrowing) -> Self {
        let (mut set, format) = (Self::voxels(source, dims, profile), narrowing.format());
        if let Fill::Voxels { narrowing: slot, .. } = &mut set.fill {
            *slot = Some(narrowing);
        }
        Self {
            host_bytes: set.host_bytes,
            ..Self::new(format!("{}/{format:?}", set.name), dims, format, set.fill)
        }
    }

    /// A set that a viewport's driver writes from its first volume, named like `main/slab`.
    pub fn driven(view: &View, name: &str, dims: UVec3, format: TextureFormat) -> Self {
        let fill =
            Fill::Driven { owner: view.name.into(), source: view.sources.first().map(|source| source.id) };
        Self::new(format!("{}/{name}", view.name), dims, format, fill)
    }

    /// Its identity.
    pub fn key(&self) -> SetKey {
        self.key
    }

    /// What it takes from the budget.
    pub fn bytes(&self) -> u64 {
        let texel = u64::from(self.format.block_copy_size(None).unwrap_or(0));
        self.dims.to_array().iter().fold(texel, |bytes, &edge| bytes.saturating_mul(edge.into()))
    }

    /// The bytes that filling it reads and writes: a cost that is the same on every run.
    pub(super) fn fill_cost(&self) -> u64 {
        self.bytes() + self.host_bytes + self.inputs().map(|input| input.bytes()).sum::<u64>()
    }

    /// The sets that its fill reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Arc<SetSpec>> {
        let inputs = if let Fill::Compute(compute) = &self.fill { compute.inputs.as_slice() } else { &[] };
        inputs.iter().map(|(_, input)| input)
    }

    /// Whether it holds, or is made from, a source's data.
    pub fn comes_from(&self, id: SourceId) -> bool {
        match self.fill {
            Fill::Voxels { source, .. } | Fill::Driven { source: Some(source), .. } => source == id,
            _ => self.inputs().any(|input| input.comes_from(id)),
        }
    }

    /// These sets and all that they are made from, each once, inputs first.
    pub fn closure<'a>(sets: impl IntoIterator<Item = &'a Arc<Self>>) -> Vec<Arc<Self>> {
        fn add(set: &Arc<SetSpec>, all: &mut Vec<Arc<SetSpec>>) {
            if all.iter().all(|known| known.key != set.key) {
                set.inputs().for_each(|input| add(input, all));
                all.push(set.clone());
            }
        }
        let mut all = Vec::new();
        sets.into_iter().for_each(|set| add(set, &mut all));
        all
    }

    /// What these sets and all that they are made from take from the budget.
    pub fn total_bytes<'a>(sets: impl IntoIterator<Item = &'a Arc<Self>>) -> u64 {
        Self::closure(sets).iter().fold(0, |total, set| total.saturating_add(set.bytes()))
    }
}
