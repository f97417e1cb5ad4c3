//! Binds and runs the compute shaders that write sets.

use glam::UVec3;
use wgpu::{BindingResource, Buffer, BufferUsages, TextureView};

use super::shaders::{Bound, Resources};
use super::{Gpu, Shaders, Variant};
use crate::Result;
use crate::pacing::Timing;
use crate::strategy::Region;

const WORKGROUP_EDGE: u32 = 4;

/// The buffers of one fill.
pub(super) struct FillShader<'a> {
    region: Buffer,
    buffers: Vec<(&'a str, Buffer)>,
}

impl<'a> FillShader<'a> {
    pub fn new(gpu: &Gpu, buffers: impl Iterator<Item = (&'a str, &'a [u8])>) -> Self {
        let buffer_of = |content: &[u8]| {
            let mut bytes = content.to_vec();
            bytes.resize(bytes.len().next_multiple_of(4).max(4), 0);
            let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_DST;
            let buffer = gpu.buffer(bytes.len() as u64, usage);
            gpu.queue.write_buffer(&buffer, 0, &bytes);
            buffer
        };
        let buffers = buffers.map(|(name, bytes)| (name, buffer_of(bytes))).collect();
        Self { region: buffer_of(&[0; 32]), buffers }
    }

    pub fn bind(
        &self,
        gpu: &Gpu,
        shaders: &mut Shaders,
        variant: &Variant,
        textures: &[(&str, &TextureView)],
    ) -> Result<Bound> {
        let mut resources = Resources::from([
            ("region", self.region.as_entire_binding()),
            ("linear", BindingResource::Sampler(&gpu.sampler)),
        ]);
        resources.extend(self.buffers.iter().map(|(name, buffer)| (*name, buffer.as_entire_binding())));
        resources.extend(textures.iter().map(|&(name, view)| (name, BindingResource::TextureView(view))));
        shaders.bind(gpu, variant, [WORKGROUP_EDGE; 3], &resources)
    }

    /// Runs a shader over a box, in submissions that grow while they stay short.
    pub fn run(&self, gpu: &mut Gpu, pass: &Bound, whole: Region) -> Result<Timing> {
        let run = |gpu: &mut Gpu, part: Region| {
            let corners = [part.start, part.end].map(|corner| corner.extend(0).to_array());
            gpu.queue.write_buffer(&self.region, 0, bytemuck::bytes_of(&corners));
            let workgroups = part.size().map(|edge| edge.div_ceil(WORKGROUP_EDGE).max(1));
            gpu.dispatch(pass, workgroups.into(), &[]).map(|(timing, _)| timing)
        };
        if pass.is_new {
            run(gpu, Region::whole(UVec3::ZERO))?;
        }
        let (size, mut total, mut start) = (whole.size(), Timing::ZERO, whole.start.z);
        let first_texels = if gpu.report().is_software() { 1 << 20 } else { 1 << 24 };
        let mut count = first_texels / size.x.saturating_mul(size.y).max(1);
        while start < whole.end.z {
            let end = start.saturating_add(count.max(1).next_multiple_of(WORKGROUP_EDGE)).min(whole.end.z);
            let timing = run(gpu, Region { start: whole.start.with_z(start), end: whole.end.with_z(end) })?;
            count = (f64::from(end - start) * gpu.submission_ms / timing.ms).min(size.z.into()) as u32;
            total += timing;
            start = end;
        }
        Ok(total)
    }
}
