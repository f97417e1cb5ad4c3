//! Draws one strategy of one viewport, in short submissions that can be cancelled between them.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::UVec2;
use wgpu::BindingResource;

use super::shaders::Bound;
use super::tiles::{self, Groups, TILES_PER_GROUP};
use super::uniforms::Described;
use super::{Canvas, Gpu, Shaders, Store, Variant, blue_noise, uniforms};
use crate::pacing::{CostMap, Drawn, Part, PixelBox, Setting, Timing, Work};
use crate::strategy::{Strategy, View};
use crate::{Error, Result};

/// A probe is not run where it would be more of the picture than this.
const MAX_PROBE_SHARE: f64 = 0.05;

/// What a march draws.
pub struct MarchInputs<'a> {
    /// What the viewport shows.
    pub view: &'a View<'a>,
    /// The strategy.
    pub strategy: &'a Strategy,
    /// The type's shader, with the defines of its parameters.
    pub variant: Variant,
    /// The uniform `params`.
    pub params: &'a [u8],
    /// The uniform `state`, from the strategy's driver.
    pub state: &'a [u8],
    /// Ends the march at its next submission.
    pub cancel: &'a AtomicBool,
}

/// A bound shader that can draw its viewport at any setting.
pub struct March<'a> {
    gpu: &'a mut Gpu,
    canvas: &'a mut Canvas,
    inputs: MarchInputs<'a>,
    shader: Bound,
    described: Described,
    /// What the shader wrote to `feedback`.
    pub(super) feedback: Vec<u32>,
    /// The place of each group that was last drawn, with the work of its probe tile and of its others.
    work: Vec<(UVec2, [Work; 2])>,
}

impl<'a> March<'a> {
    /// Builds the pipeline, if need be, and binds it.
    pub fn new(
        gpu: &'a mut Gpu,
        shaders: &mut Shaders,
        store: &Store,
        canvas: &'a mut Canvas,
        mut inputs: MarchInputs<'a>,
    ) -> Result<Self> {
        let (view, strategy) = (inputs.view, inputs.strategy);
        let dims = strategy.grid.or(strategy.base().map(|base| base.dims)).unwrap_or(view.staged.space.dims);
        let described = Described::new(view, dims);

        let switches =
            [("SOFTWARE", gpu.report().is_software()), ("CLIPPED", view.clip.half_spaces().next().is_some())];
        let defines = &mut inputs.variant.pass.defines;
        defines.extend(switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| (name.into(), 1)));
        defines.extend(described.defines.clone().into_iter().chain(strategy.defines.clone()));
        if defines.contains_key("JITTER") {
            canvas.put(gpu, "blue_noise", bytemuck::cast_slice(&blue_noise::TILE));
        }
        inputs.variant.params_module += &strategy.generated;

        described.buffers.iter().for_each(|(name, bytes)| canvas.put(gpu, name, bytes));
        canvas.put(gpu, "params", inputs.params);
        canvas.put(gpu, "state", inputs.state);
        strategy.buffers.iter().for_each(|(name, bytes)| canvas.put(gpu, name, bytes));
        let [group_words, count_words] = Groups::words(canvas.size());
        for (name, words) in [
            ("groups", group_words),
            ("counts", count_words),
            ("feedback", strategy.feedback_words),
            ("batch", 8),
        ] {
            canvas.reserve(gpu, name, u64::from(words) * 4);
        }
        apply(gpu, canvas, &inputs, &described, Setting::FULL);

        let mut resources = canvas.resources();
        resources.insert("linear", BindingResource::Sampler(&gpu.sampler));
        let textures = strategy
            .bindings
            .iter()
            .filter_map(|binding| Some((&binding.name, store.sets.get(&binding.set.key())?)));
        resources.extend(
            textures.map(|(name, stored)| (name.as_str(), BindingResource::TextureView(&stored.view))),
        );
        let shader = shaders.bind(gpu, &inputs.variant, [64, 1, 1], &resources)?;
        if shader.is_new {
            canvas.put(gpu, "batch", &[0; 32]);
            gpu.dispatch(&shader, [1; 3], &[])?;
        }
        Ok(Self { gpu, canvas, inputs, shader, described, feedback: Vec::new(), work: Vec::new() })
    }

    /// What is wrong with the shader's text, if an earlier version draws.
    pub fn stale(&self) -> Option<Error> {
        self.shader.stale.clone()
    }

    /// Changes when the shader is built from other text.
    pub fn build(&self) -> u64 {
        self.shader.build
    }

    /// The distance between samples at a setting, in smallest voxel spacings.
    pub fn step(&self, setting: Setting) -> f64 {
        step(&self.inputs, setting)
    }

    /// The longest that a ray could take, for bounding a submission of which nothing is known.
    fn worst_ray_ms(&self, setting: Setting) -> f64 {
        let steps = self.inputs.view.staged.space.steps_across() / self.step(setting);
        steps * if self.gpu.report().is_software() { 2e-5 } else { 1e-6 }
    }
}

fn step(inputs: &MarchInputs, setting: Setting) -> f64 {
    inputs.view.params.number("step").unwrap_or(1.0) * inputs.strategy.step_factor * setting.step_factor
}

fn scaled(size: UVec2, setting: Setting) -> UVec2 {
    (size.as_dvec2() * setting.scale).round().as_uvec2().max(UVec2::ONE)
}

/// Writes the uniforms that depend on the setting.
fn apply(gpu: &Gpu, canvas: &mut Canvas, inputs: &MarchInputs, described: &Described, setting: Setting) {
    let (view, step) = (inputs.view, step(inputs, setting));
    let grid = view.staged.space;
    let aspect = f64::from(view.size.x) / f64::from(view.size.y);
    canvas.put(
        gpu,
        "frame",
        &uniforms::frame(&grid, view.camera, view.clip, scaled(view.size, setting), aspect, step),
    );
    canvas.put(gpu, "transfer", &described.transfer(step));
}

impl March<'_> {
    /// The picture's size at a setting.
    pub(super) fn size(&self, setting: Setting) -> UVec2 {
        scaled(self.inputs.view.size, setting)
    }

    /// The share of the rays that are in probe tiles, unless the picture is too small for a probe.
    pub(super) fn probe_share(&self, setting: Setting) -> Option<f64> {
        let (area, drawn) = (PixelBox::whole(self.size(setting)), &self.canvas.groups);
        let share = if drawn.area == area { drawn.probe_share } else { tiles::probe_share(area) };
        Some(share).filter(|&share| share > 0.0 && share <= MAX_PROBE_SHARE)
    }

    /// How the work that some marches last drew is spread over their picture.
    pub(super) fn cost_map(marches: &[Self], setting: Setting) -> CostMap {
        tiles::cost_map(marches[0].size(setting), marches.iter().flat_map(|march| &march.work))
    }

    /// Copies a box of another march's picture into this one's.
    pub(super) fn take_from(&mut self, other: &mut Self, area: PixelBox) -> Result<Timing> {
        self.canvas.take_from(self.gpu, (other.canvas, other.gpu), area)
    }

    /// Draws a part of the tiles in a box of the picture, mixed with a tint whose alpha is its strength.
    pub(super) fn draw_box(
        &mut self,
        setting: Setting,
        part: Part,
        expected_ms: Option<f64>,
        area: PixelBox,
        tint: [u8; 4],
    ) -> Result<Drawn> {
        if self.canvas.groups.area != area {
            self.canvas.groups = Groups::new(area, self.gpu.report().is_software());
            let packed = self.canvas.groups.packed();
            self.canvas.put(self.gpu, "groups", bytemuck::cast_slice(&packed));
        }
        apply(self.gpu, self.canvas, &self.inputs, &self.described, setting);
        self.canvas.drawn = self.size(setting);
        let groups = self.canvas.groups.len();
        if groups == 0 {
            self.work.clear();
            return Ok(Drawn::default());
        }
        let [counts, feedback] = ["counts", "feedback"].map(|name| self.canvas.buffer(name).clone());
        let written = &[&counts, &feedback][..if self.inputs.strategy.feedback_words > 0 { 2 } else { 1 }];
        if part != Part::Rest {
            for buffer in written {
                self.gpu.queue.write_buffer(buffer, 0, &vec![0; buffer.size() as usize]);
            }
        }
        let (first_tile, tiles) = match part {
            Part::Probe => (0, 1),
            Part::Rest => (1, TILES_PER_GROUP - 1),
            Part::All => (0, TILES_PER_GROUP),
        };

        // The first groups may be the dearest, and several times as dear as the mean.
        let caution = if self.gpu.report().is_software() { 1.0 } else { 3.0 };
        let mut group_ms = expected_ms.map_or(self.worst_ray_ms(setting) * f64::from(64 * tiles), |ms| {
            caution * ms / f64::from(groups)
        });
        let (mut first, mut timing, mut submissions, mut words) = (0, Timing::ZERO, 0, Vec::new());
        while first < groups {
            if self.inputs.cancel.load(Ordering::Relaxed) {
                return Err(Error::Cancelled);
            }
            let count = ((self.gpu.submission_ms / group_ms) as u32).clamp(1, groups - first);
            self.canvas.put(
                self.gpu,
                "batch",
                bytemuck::bytes_of(&[
                    area.start.x,
                    area.start.y,
                    area.end.x,
                    area.end.y,
                    first,
                    first_tile,
                    u32::from_le_bytes(tint),
                ]),
            );
            first += count;
            let read = if first == groups { written } else { &[] };
            // As `tile_and_group` reads them.
            let workgroups =
                if self.gpu.report().is_software() { [count, tiles, 1] } else { [tiles, count, 1] };
            let batch;
            (batch, words) = self.gpu.dispatch(&self.shader, workgroups, read)?;
            // One cheap batch may have been all background, so batches grow by steps.
            group_ms = (batch.ms / f64::from(count)).max(group_ms / 4.0);
            timing += batch;
            submissions += 1;
        }

        self.feedback = words.split_off(counts.size() as usize / 4);
        self.feedback.truncate(self.inputs.strategy.feedback_words as usize);
        if words[0] != 0 {
            let advice = match self.inputs.view.params.number("step") {
                Some(_) => format!("use a step longer than {}", self.step(setting)),
                None => "give each ray less to do".into(),
            };
            return Err(Error::input(format!(
                "the driver cut rays short, as it limits a shader's loops; {advice}, or run on a hardware GPU"
            )));
        }
        self.work = self.canvas.groups.work(&words[1..], part == Part::Probe);
        let [probe, rest] =
            [0, 1].map(|part| self.work.iter().fold(Work::default(), |sum, (_, work)| sum + work[part]));
        Ok(Drawn { probe, rest, timing, submissions })
    }
}
