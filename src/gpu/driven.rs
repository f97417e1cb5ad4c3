//! Carries out what a driver asks for its sets.

use super::fill_shader::FillShader;
use super::{Filled, Gpu, Piece, Shaders, Store, Variant};
use crate::strategy::{Binding, Dispatch, Fill, Moment, SetSpec, Strategy, Update, Write};
use crate::{Error, Result};

fn driven<'a>(strategy: &'a Strategy, name: &str) -> Result<&'a SetSpec> {
    let binding = strategy.bindings.iter().find(|binding| binding.name == name);
    let unknown = || Error::input(format!("the strategy {} has no binding `{name}`", strategy.name));
    let set = &binding.ok_or_else(unknown)?.set;
    matches!(set.fill, Fill::Driven { .. }).then_some(&**set).ok_or_else(|| misfit(name))
}

fn misfit(binding: &str) -> Error {
    Error::input(format!("a driver's write to `{binding}` does not fit a driven set"))
}

impl Store {
    /// What a strategy's driver is told before a frame.
    pub fn moment(&self, shaders: &Shaders, strategy: &Strategy, settled: bool) -> Moment {
        let last_write = |binding: &Binding| {
            Some((binding.name.clone(), *self.sets.get(&binding.set.key())?.written.iter().max()?))
        };
        let written = strategy.bindings.iter().filter_map(last_write).collect();
        Moment { settled, shaders: shaders.reloads, written }
    }

    /// Carries out the writes and dispatches of a strategy's driver, and adds the cost to `filled`.
    pub fn update(
        &mut self,
        (gpu, shaders): (&mut Gpu, &mut Shaders),
        strategy: &Strategy,
        update: &Update,
        filled: &mut Filled,
    ) -> Result<()> {
        self.clock += 1;
        self.write(gpu, strategy, &update.writes, filled)?;
        update.dispatches.iter().try_for_each(|run| self.dispatch((gpu, shaders), strategy, run, filled))
    }

    fn write(
        &mut self,
        gpu: &mut Gpu,
        strategy: &Strategy,
        writes: &[Write],
        filled: &mut Filled,
    ) -> Result<()> {
        let mut keys = Vec::new();
        for write in writes {
            let (spec, end) = (driven(strategy, &write.binding)?, write.origin.saturating_add(write.size));
            let texel_bytes = spec.bytes() / spec.dims.as_u64vec3().element_product();
            let fits = end.cmple(spec.dims).all()
                && write.size.as_u64vec3().element_product() * texel_bytes == write.bytes.len() as u64;
            let stored =
                self.sets.get_mut(&spec.key()).filter(|_| fits).ok_or_else(|| misfit(&write.binding))?;
            stored.written[write.origin.z as usize..end.z as usize].fill(self.clock);
            keys.push(spec.key());
        }
        let pieces = writes.iter().zip(keys).map(|(write, key)| Piece {
            texture: &self.sets[&key].texture,
            origin: write.origin,
            size: write.size,
            bytes: &write.bytes,
        });
        filled.timing += gpu.upload(&pieces.collect::<Vec<_>>())?;
        filled.uploaded_bytes += writes.iter().map(|write| write.bytes.len() as u64).sum::<u64>();
        Ok(())
    }

    fn dispatch(
        &mut self,
        (gpu, shaders): (&mut Gpu, &mut Shaders),
        strategy: &Strategy,
        Dispatch { binding, region, pass, params_module, buffers }: &Dispatch,
        filled: &mut Filled,
    ) -> Result<()> {
        let output = driven(strategy, binding)?.key();
        self.sets.get_mut(&output).ok_or_else(|| misfit(binding))?.written.fill(self.clock);
        let textures = strategy.bindings.iter().filter_map(|bound| {
            let name = if bound.name == *binding { "output" } else { &bound.name };
            Some((name, &self.sets.get(&bound.set.key())?.view))
        });
        let fill = FillShader::new(gpu, buffers.iter().map(|(name, bytes)| (*name, bytes.as_slice())));
        let variant = Variant { pass: pass.clone(), params_module: params_module.clone() };
        let bound = fill.bind(gpu, shaders, &variant, &textures.collect::<Vec<_>>())?;
        filled.timing += fill.run(gpu, &bound, *region)?;
        filled.dispatched_texels += region.count() as u64;
        filled.stale = filled.stale.take().or(bound.stale);
        Ok(())
    }
}
