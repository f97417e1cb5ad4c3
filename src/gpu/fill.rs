//! Brings the content of resident sets up to date with their sources, inputs and shaders.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use glam::UVec3;
use rayon::prelude::*;

use super::fill_shader::FillShader;
use super::{Gpu, Piece, Shaders, Store, Variant};
use crate::pacing::Timing;
use crate::strategy::{Compute, Encoding, Fill, Layers, Narrowing, Region, SetSpec, Source};
use crate::volume::{Statistic, Voxels};
use crate::{Error, Result};

/// Layers are reduced and encoded this many bytes at a time, so that no second copy of a volume exists.
const BATCH_BYTES: u64 = 16 << 20;

/// How much of a changed set one frame may refill. At least one layer always is.
#[derive(Clone, Copy, Debug)]
pub struct RefillLimit {
    /// The most layers per set.
    pub layers: usize,
    /// No further layers are started after this.
    pub deadline: Option<Instant>,
}

impl RefillLimit {
    /// Everything at once.
    pub const NONE: Self = Self { layers: usize::MAX, deadline: None };
}

/// What bringing sets up to date took.
#[derive(Clone, Debug, Default)]
pub struct Filled {
    /// GPU time.
    pub timing: Timing,
    /// Bytes from the host.
    pub uploaded_bytes: u64,
    /// Texels that drivers had shaders write.
    pub dispatched_texels: u64,
    /// What is wrong with a fill shader, if an earlier version of it is in use.
    pub stale: Option<Error>,
}

impl Store {
    /// Fills whatever is new or out of date in some sets and their inputs, and adds the cost to `filled`.
    pub fn refresh<'a>(
        &mut self,
        (gpu, shaders): (&mut Gpu, &mut Shaders),
        sets: impl IntoIterator<Item = &'a Arc<SetSpec>>,
        sources: &[&Source],
        limit: RefillLimit,
        filled: &mut Filled,
    ) -> Result<()> {
        for spec in SetSpec::closure(sets) {
            match &spec.fill {
                _ if !self.holds(spec.key()) => {
                    return Err(Error::input(format!("the set {} has no texture", spec.name)));
                }
                Fill::Voxels { source, statistic, narrowing } => {
                    let source = sources.iter().find(|known| known.id == *source);
                    let source = source.ok_or_else(|| {
                        Error::input(format!("the set {} is of another viewport's volume", spec.name))
                    })?;
                    self.refill_voxels(gpu, &spec, source, (*statistic, *narrowing), limit, filled)?;
                }
                Fill::Compute(compute) => self.recompute(gpu, shaders, &spec, compute, filled)?,
                Fill::Driven { .. } => {}
            }
        }
        Ok(())
    }

    fn refill_voxels(
        &mut self,
        gpu: &mut Gpu,
        spec: &SetSpec,
        source: &Source,
        (statistic, narrowing): (Statistic, Option<Narrowing>),
        limit: RefillLimit,
        filled: &mut Filled,
    ) -> Result<()> {
        let stored = self.sets.get_mut(&spec.key()).expect("checked by the caller");
        let is_new = stored.layers.is_none();
        let limit = if Layers::are_filled_at_once(source, is_new) { RefillLimit::NONE } else { limit };
        let layers = stored.layers.get_or_insert_with(|| Layers::new(source, spec.dims, statistic));
        let encoding = Encoding::new(source.header(), &gpu.report().abilities);
        let holds_nan = encoding.is_float() && narrowing.is_none();
        let (stale, blank) = layers.due(source, holds_nan, is_new, limit.layers);

        let layer_size = spec.dims.with_z(1);
        let per_batch = match limit.deadline {
            Some(_) => (BATCH_BYTES / 16 / (spec.bytes() / u64::from(spec.dims.z))).max(1),
            None => (BATCH_BYTES / (spec.bytes() / u64::from(spec.dims.z)))
                .max(rayon::current_num_threads() as u64),
        };
        let tape = gpu.tape.clone();
        let mut upload = |layers: &[(u32, Cow<Voxels>)]| -> Result<()> {
            let pieces = layers.iter().map(|(z, texels)| Piece {
                texture: &stored.texture,
                origin: UVec3::Z * *z,
                size: layer_size,
                bytes: texels.bytes(),
            });
            let pieces: Vec<_> = pieces.collect();
            filled.timing += gpu.upload(&pieces)?;
            filled.uploaded_bytes += pieces.iter().map(|piece| piece.bytes.len() as u64).sum::<u64>();
            self.clock += 1;
            layers.iter().for_each(|(z, _)| stored.written[*z as usize] = self.clock);
            Ok(())
        };
        if !blank.is_empty() {
            let nothing = Voxels::F32(vec![f32::NAN; layer_size.element_product() as usize]);
            upload(&blank.iter().map(|&z| (z, Cow::Borrowed(&nothing))).collect::<Vec<_>>())?;
        }
        for batch in stale.chunks(per_batch as usize) {
            let make = |&z: &u32| {
                let (voxels, provenance) = layers.reducer.slice(&source.volume, z);
                let texels = voxels.map(|voxels| match narrowing {
                    Some(narrowing) => Cow::Owned(narrowing.encode(&voxels, source.header().rescale)),
                    None => encoding.encode(voxels),
                });
                (texels.map(|texels| (z, texels)), provenance)
            };
            let (texels, provenances): (Vec<_>, Vec<_>) = batch.par_iter().map(make).unzip();
            upload(&texels.into_iter().flatten().collect::<Vec<_>>())?;
            batch
                .iter()
                .zip(provenances)
                .for_each(|(&z, provenance)| layers.mark_filled(z, &source.volume, provenance));
            if limit.deadline.is_some_and(|deadline| tape.late(Instant::now() > deadline)) {
                break;
            }
        }
        Ok(())
    }

    /// The layers of a computed set that changed inputs affect.
    fn affected_layers(&self, spec: &SetSpec, compute: &Compute) -> Option<Range<u32>> {
        let (depth, own) = (u64::from(spec.dims.z), &self.sets[&spec.key()].written);
        let since = own.iter().copied().max().unwrap_or(0);
        let changed = spec.inputs().filter_map(|input| {
            let written = &self.sets[&input.key()].written;
            let (first, last) =
                (written.iter().position(|&at| at > since)?, written.iter().rposition(|&at| at > since)?);
            let count = written.len() as u64;
            // One more layer to each side, since a last block may reach past the end of its input.
            let reach = compute.reach.map_or(depth, |reach| u64::from(reach) + 1);
            Some((
                (first as u64 * depth / count).saturating_sub(reach),
                ((last as u64 + 1) * depth).div_ceil(count) + reach,
            ))
        });
        let (start, end) = changed.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(start as u32..end.min(depth) as u32)
    }

    fn recompute(
        &mut self,
        gpu: &mut Gpu,
        shaders: &mut Shaders,
        spec: &SetSpec,
        compute: &Compute,
        filled: &mut Filled,
    ) -> Result<()> {
        let mut layers = self.affected_layers(spec, compute);
        let stored = &self.sets[&spec.key()];
        if layers.is_none()
            && stored.computed_by.as_ref().is_some_and(|(files, _)| Arc::ptr_eq(files, shaders.files()))
        {
            filled.stale = filled.stale.take().or(stored.stale.clone());
            return Ok(());
        }

        let buffers = compute.buffers.iter().map(|(name, bytes)| (*name, bytes.as_slice()));
        let fill = FillShader::new(gpu, [("data", compute.data.as_slice())].into_iter().chain(buffers));
        let inputs = compute.inputs.iter().map(|(name, input)| (name.as_str(), &self.sets[&input.key()]));
        let textures: Vec<_> =
            inputs.chain([("output", stored)]).map(|(name, set)| (name, &set.view)).collect();
        let passes = compute.passes.iter().map(|pass| {
            let variant = Variant { pass: pass.clone(), params_module: compute.params_module.clone() };
            fill.bind(gpu, shaders, &variant, &textures)
        });
        let passes = passes.collect::<Result<Vec<_>>>()?;
        let builds: Vec<u64> = passes.iter().map(|pass| pass.build).collect();
        if stored.computed_by.as_ref().is_none_or(|(_, earlier)| *earlier != builds) {
            layers = Some(0..spec.dims.z);
        }
        let layers = layers.unwrap_or(0..0);
        let region = Region { start: UVec3::Z * layers.start, end: spec.dims.with_z(layers.end) };
        for pass in &passes {
            filled.timing += fill.run(gpu, pass, region)?;
        }

        self.clock += 1;
        let stored = self.sets.get_mut(&spec.key()).expect("checked by the caller");
        stored.written[layers.start as usize..layers.end as usize].fill(self.clock);
        stored.computed_by = Some((shaders.files().clone(), builds));
        stored.stale = passes.into_iter().find_map(|pass| pass.stale);
        filled.stale = filled.stale.take().or(stored.stale.clone());
        Ok(())
    }
}
