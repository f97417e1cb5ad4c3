//! Submits work, waits for it, and says how long the GPU took.

use std::time::Instant;

use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePassTimestampWrites, QuerySet};

use super::Gpu;
use super::device::unmappable;
use super::shaders::Bound;
use crate::Result;
use crate::pacing::{Clock, Timing};

const STAMP_BYTES: u64 = 16;

pub(super) struct Stopwatch {
    /// The two timestamps, and the buffer that they resolve into.
    queries: Option<(QuerySet, Buffer)>,
    nanoseconds_per_tick: f64,
    readback: Option<Buffer>,
}

impl Stopwatch {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let queries = device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
            (
                device.create_query_set(&wgpu::QuerySetDescriptor {
                    label: None,
                    ty: wgpu::QueryType::Timestamp,
                    count: 2,
                }),
                device.create_buffer(&wgpu::BufferDescriptor {
                    label: None,
                    size: STAMP_BYTES,
                    usage,
                    mapped_at_creation: false,
                }),
            )
        });
        Self { queries, nanoseconds_per_tick: queue.get_timestamp_period().into(), readback: None }
    }

    fn pass<'a>(&self, encoder: &'a mut CommandEncoder, starts: bool, ends: bool) -> wgpu::ComputePass<'a> {
        let timestamp_writes = self.queries.as_ref().map(|(query_set, _)| ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: starts.then_some(0),
            end_of_pass_write_index: ends.then_some(1),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes })
    }
}

impl Gpu {
    /// Runs a shader, and then reads the words of some buffers, one after the other.
    pub(super) fn dispatch(
        &mut self,
        shader: &Bound,
        workgroups: [u32; 3],
        read: &[&Buffer],
    ) -> Result<(Timing, Vec<u32>)> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = self.stopwatch.pass(&mut encoder, true, true);
        pass.set_pipeline(&shader.pipeline);
        pass.set_bind_group(0, &shader.bind_group, &[]);
        pass.dispatch_workgroups(workgroups[0], workgroups[1], workgroups[2]);
        drop(pass);
        self.submit(encoder, read)
    }

    /// Runs copies. Not every device can take a timestamp outside a pass, so empty ones enclose them.
    pub(super) fn copy(&mut self, record: impl FnOnce(&mut CommandEncoder)) -> Result<Timing> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.stopwatch.pass(&mut encoder, true, false);
        record(&mut encoder);
        self.stopwatch.pass(&mut encoder, false, true);
        Ok(self.submit(encoder, &[])?.0)
    }

    fn submit(&mut self, mut encoder: CommandEncoder, read: &[&Buffer]) -> Result<(Timing, Vec<u32>)> {
        let size = STAMP_BYTES + read.iter().map(|buffer| buffer.size()).sum::<u64>();
        let readback = (self.stopwatch.readback.take().filter(|buffer| buffer.size() >= size))
            .unwrap_or_else(|| self.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST));
        if let Some((queries, resolved)) = &self.stopwatch.queries {
            encoder.resolve_query_set(queries, 0..2, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, &readback, 0, STAMP_BYTES);
        }
        read.iter().fold(STAMP_BYTES, |offset, buffer| {
            encoder.copy_buffer_to_buffer(buffer, 0, &readback, offset, buffer.size());
            offset + buffer.size()
        });
        let commands = encoder.finish();
        let start = Instant::now();
        self.queue.submit([commands]);
        self.map(&readback, wgpu::MapMode::Read)?;
        let wall_ms = start.elapsed().as_secs_f64() * 1e3;

        let bytes = readback.get_mapped_range(..size).map_err(unmappable)?;
        let (stamps, words) = bytes.split_at(STAMP_BYTES as usize);
        let timing = match self.stopwatch.queries {
            Some(_) => Timing::from_stamps(
                Some(bytemuck::pod_read_unaligned(stamps)),
                self.stopwatch.nanoseconds_per_tick,
                wall_ms,
            ),
            None => Timing { ms: wall_ms, clock: Clock::Wall },
        };
        let words = bytemuck::pod_collect_to_vec(words);
        drop(bytes);
        readback.unmap();
        self.stopwatch.readback = Some(readback);
        if self.losses.is_due() {
            self.device.destroy();
        }
        Ok((timing, words))
    }
}
