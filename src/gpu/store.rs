//! The textures of the resident sets. It follows the ledger and decides nothing.

use std::collections::HashMap;
use std::sync::Arc;

use wgpu::TextureUsages;

use super::upload::extent;
use super::{Gpu, ShaderFiles};
use crate::strategy::{Fill, Layers, Ledger, QualityRecord, SetKey, SetSpec, Source, Strategy};
use crate::{Error, Result};

/// A texture and the state of its content.
pub(super) struct Stored {
    /// The ledger's number for the texture.
    number: u64,
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// When each layer was last written, by the store's clock; 0 for never.
    pub written: Vec<u64>,
    /// For a set of voxels: what its layers hold.
    pub layers: Option<Layers>,
    /// For a computed set: the shader text last seen, and the builds of its passes from that.
    pub computed_by: Option<(Arc<ShaderFiles>, Vec<u64>)>,
    /// What is wrong with the current text of its shaders, if it was filled by an earlier one.
    pub stale: Option<Error>,
}

/// Every texture set on one device.
#[derive(Default)]
pub struct Store {
    pub(super) sets: HashMap<SetKey, Stored>,
    /// Counts writes.
    pub(super) clock: u64,
}

impl Store {
    /// Frees, reuses and allocates textures until they are those of the ledger. If the device runs
    /// out of memory, the set that it failed on is returned, and later ones stay unallocated.
    pub fn follow(&mut self, gpu: &Gpu, ledger: &Ledger) -> Result<Option<Arc<SetSpec>>> {
        let number_of = |key: &SetKey| ledger.find(*key).map(|resident| resident.texture);
        let mut spare = HashMap::new();
        for (_, stored) in self.sets.extract_if(|key, stored| number_of(key) != Some(stored.number)) {
            match ledger.residents().iter().any(|resident| resident.texture == stored.number) {
                true => _ = spare.insert(stored.number, stored.texture),
                false => stored.texture.destroy(),
            }
        }
        for resident in ledger.residents() {
            let spec = &resident.spec;
            if self.sets.contains_key(&spec.key()) {
                continue;
            }
            let texture = match spare.remove(&resident.texture).map_or_else(|| allocate(gpu, spec), Ok) {
                Ok(texture) => texture,
                Err(wgpu::Error::OutOfMemory { .. }) => return Ok(Some(spec.clone())),
                Err(cause) => {
                    return Err(Error::input(format!("the set {} cannot be made: {cause}", spec.name)));
                }
            };
            let view = texture.create_view(&Default::default());
            let written = vec![0; spec.dims.z as usize];
            let stored = Stored {
                number: resident.texture,
                texture,
                view,
                written,
                layers: None,
                computed_by: None,
                stale: None,
            };
            self.sets.insert(spec.key(), stored);
        }
        Ok(None)
    }

    /// Whether a set has a texture.
    pub fn holds(&self, key: SetKey) -> bool {
        self.sets.contains_key(&key)
    }

    /// What a strategy's base sets hold of some sources' voxels.
    pub fn quality(&self, strategy: &Strategy, sources: &[&Source]) -> Option<QualityRecord> {
        QualityRecord::of(strategy, sources, &|key| self.sets.get(&key)?.layers.as_ref())
    }
}

fn allocate(gpu: &Gpu, spec: &SetSpec) -> Result<wgpu::Texture, wgpu::Error> {
    let allowed = spec.format.guaranteed_format_features(wgpu::Features::empty()).allowed_usages;
    let written_by = match spec.fill {
        Fill::Compute(_) => TextureUsages::STORAGE_BINDING,
        Fill::Voxels { .. } => TextureUsages::COPY_DST,
        Fill::Driven { .. } => TextureUsages::COPY_DST | (allowed & TextureUsages::STORAGE_BINDING),
    };
    gpu.attempt(|device| {
        device.create_texture(&wgpu::TextureDescriptor {
            label: Some(&spec.name),
            size: extent(spec.dims),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D3,
            format: spec.format,
            usage: TextureUsages::TEXTURE_BINDING | written_by,
            view_formats: &[],
        })
    })
}
