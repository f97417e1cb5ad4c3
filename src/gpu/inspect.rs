//! Marches beside the picture: repeats of it, and variants that record what rays meet.
//! `shaders/inspect.wgsl` is the other half.

use glam::UVec2;
use wgpu::BufferUsages;

use super::device::unmappable;
use super::{Canvas, Gpu, March, Store};
use crate::Result;
use crate::pacing::{Part, PixelBox, Setting, Timing};
use crate::strategy::{SetKey, SetSpec, Strategy};

/// The define under which a shader stores statistics in place of colours, and logs its ray.
pub const INSPECTED: &str = "INSPECTED";
const LOG: &str = "ray_log";
const LOG_ENTRIES: usize = 1 << 16;
const SAMPLE: u32 = 1;
const JUMP: u32 = 2;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Entry {
    kind: u32,
    distance: f32,
    length: f32,
    value: f32,
    opacity: f32,
    alpha: f32,
}

/// A sample that was offered to a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RaySample {
    /// Along the ray, in world units.
    pub distance: f32,
    /// How much of the ray it stands for.
    pub length: f32,
    /// In physical units.
    pub value: f32,
    /// Per unit length: what `classify` said, or the transfer function's where a type does not call it.
    pub opacity: f32,
    /// One less the pixel's alpha after it.
    pub transmittance: f32,
}

/// One ray through the shared march loop. A type with a loop of its own leaves only `alpha`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RayRecord {
    /// Front to back.
    pub samples: Vec<RaySample>,
    /// The start and end of each span that was passed over, in world units.
    pub skipped: Vec<[f32; 2]>,
    /// The finished pixel's.
    pub alpha: f32,
    /// Whether the ray had more samples and jumps than are kept.
    pub truncated: bool,
}

/// What one pixel's ray did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayStatistics {
    /// Values fetched along it.
    pub samples: u32,
    /// The share of its way through the shared loop that was passed over, if it went that way.
    pub skipped: Option<f32>,
    /// Where the sample that added most came from, if any counted.
    pub origin: Option<SampleOrigin>,
    /// Whether a sample was NaN or infinite.
    pub met_missing: bool,
    /// Whether the pixel is.
    pub not_finite: bool,
}

/// The part of a strategy's textures that a sample was fetched from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SampleOrigin {
    /// How often the volume's resolution is halved there.
    pub level: f32,
    /// A hash of where the `located` hook puts it: the same throughout a brick, and 0 in a whole grid.
    pub brick: u32,
}

impl March<'_> {
    /// Draws a box of the picture at full quality.
    pub fn draw_alone(&mut self, area: PixelBox, expected_ms: Option<f64>) -> Result<Timing> {
        Ok(self.draw_box(Setting::FULL, Part::All, expected_ms, area, [0; 4])?.timing)
    }
}

impl Canvas {
    /// A canvas for an [`INSPECTED`] shader. With a log, only one pixel may be drawn on it, once.
    pub fn for_inspection(gpu: &Gpu, size: UVec2, with_log: bool) -> Result<Self> {
        let mut canvas = Self::new(gpu, size)?;
        canvas.reserve(gpu, LOG, (size_of::<Entry>() * if with_log { LOG_ENTRIES } else { 1 }) as u64);
        Ok(canvas)
    }

    /// The ray that an [`INSPECTED`] shader logged.
    pub fn read_ray(&self, gpu: &mut Gpu) -> Result<RayRecord> {
        let log = self.buffer(LOG);
        let copy = gpu.buffer(log.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        gpu.copy(|encoder| encoder.copy_buffer_to_buffer(log, 0, &copy, 0, log.size()))?;
        gpu.map(&copy, wgpu::MapMode::Read)?;
        let entries: Vec<Entry> =
            bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..).map_err(unmappable)?);
        let mut ray = RayRecord { truncated: entries[LOG_ENTRIES - 1].kind != 0, ..RayRecord::default() };
        let mut previous = 0;
        for Entry { kind, distance, length, value, opacity, alpha } in entries {
            match (kind, ray.skipped.last_mut()) {
                (0, _) => break,
                (SAMPLE, _) => {
                    ray.samples.push(RaySample {
                        distance,
                        length,
                        value,
                        opacity,
                        transmittance: 1.0 - alpha,
                    });
                }
                (JUMP, Some([_, end])) if previous == JUMP => *end = distance + length,
                (JUMP, _) => ray.skipped.push([distance, distance + length]),
                _ => ray.alpha = alpha,
            }
            previous = kind;
        }
        Ok(ray)
    }

    /// What an [`INSPECTED`] shader stored, which sampled a grid whose voxels span `reduction` of the volume's.
    pub fn read_statistics(&self, gpu: &mut Gpu, reduction: f32) -> Result<Vec<RayStatistics>> {
        let decode = |[samples, skipped, span, flags]: [f32; 4]| {
            let flags = flags as u32;
            RayStatistics {
                samples: samples as u32,
                skipped: (skipped >= 0.0).then_some(skipped),
                origin: (span > 0.0)
                    .then(|| SampleOrigin { level: (span * reduction).log2(), brick: flags >> 2 }),
                met_missing: flags & 1 != 0,
                not_finite: flags & 2 != 0,
            }
        };
        Ok(self.read_color(gpu)?.into_iter().map(decode).collect())
    }
}

impl Store {
    /// Each set that a strategy needs and that is held, with the builds of the shaders that filled it.
    pub fn provenance(&self, strategy: &Strategy) -> Vec<(SetKey, Vec<u64>)> {
        let builds =
            |key| Some((key, self.sets.get(&key)?.computed_by.iter().flat_map(|by| by.1.clone()).collect()));
        SetSpec::closure(strategy.sets()).into_iter().filter_map(|set| builds(set.key())).collect()
    }
}
