//! Pipelines, built on demand and replaced only by ones that work.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use wgpu::BindingResource;

use super::compose::{ENTRY_POINT, Sources};
use super::software::preload_uniforms;
use super::{Gpu, ShaderFiles};
use crate::strategy::Pass;
use crate::{Error, Result, suggest};

/// What a shader may bind, by the names of its variables.
pub(super) type Resources<'a> = BTreeMap<&'a str, BindingResource<'a>>;

/// One specialisation of a shader.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The shader and its defines.
    pub pass: Pass,
    /// The source of the module `params`.
    pub params_module: String,
}

/// A pipeline with its resources.
pub(super) struct Bound {
    pub pipeline: wgpu::ComputePipeline,
    pub bind_group: wgpu::BindGroup,
    /// Changes when the pipeline is built from other text.
    pub build: u64,
    /// Whether this is the pipeline's first use.
    pub is_new: bool,
    /// What is wrong with the current text, if the pipeline is from an earlier one.
    pub stale: Option<Error>,
}

#[derive(Clone)]
struct Program {
    sources: Sources,
    pipeline: wgpu::ComputePipeline,
    bindings: Vec<(String, u32)>,
    build: u64,
}

#[derive(Clone, Default)]
struct Slot {
    program: Option<Program>,
    /// The number of the reload whose files were last tried, and how that failed.
    tried: Option<(u64, Option<Error>)>,
    /// The number of the last bind that asked for it.
    used: u64,
}

/// Every pipeline of one device.
#[derive(Clone)]
pub struct Shaders {
    files: Arc<ShaderFiles>,
    /// Per shader, the last files from which it was built, for variants first needed while it is broken.
    last_good: HashMap<String, Arc<ShaderFiles>>,
    slots: HashMap<Variant, Slot>,
    builds: u64,
    binds: u64,
    /// How often it has taken new text.
    pub(super) reloads: u64,
}

impl Shaders {
    /// No pipelines yet.
    pub fn new(files: Arc<ShaderFiles>) -> Self {
        Self { files, last_good: HashMap::new(), slots: HashMap::new(), builds: 0, binds: 0, reloads: 0 }
    }

    /// Takes new text. Each pipeline is rebuilt at its next use, if its own sources changed.
    pub fn reload(&mut self, files: Arc<ShaderFiles>) {
        self.files = files;
        self.reloads += 1;
    }

    /// Drops all variants but the `count` that were used last.
    pub fn keep_recent(&mut self, count: usize) {
        let mut uses: Vec<_> = self.slots.values().map(|slot| slot.used).collect();
        uses.sort_unstable();
        if let Some(&newest_dropped) = uses.iter().nth_back(count) {
            self.slots.retain(|_, slot| slot.used > newest_dropped);
        }
    }

    /// The current text.
    pub(super) fn files(&self) -> &Arc<ShaderFiles> {
        &self.files
    }

    /// Binds the newest working pipeline of a variant. It must have workgroups of `workgroup_size`.
    pub(super) fn bind(
        &mut self,
        gpu: &Gpu,
        variant: &Variant,
        workgroup_size: [u32; 3],
        resources: &Resources,
    ) -> Result<Bound> {
        let slot = self.slots.entry(variant.clone()).or_default();
        self.binds += 1;
        slot.used = self.binds;
        let builds_before = self.builds;
        if slot.tried.as_ref().is_none_or(|(tried, _)| *tried != self.reloads) {
            let mut update = |program: &mut Option<Program>, files: &ShaderFiles| -> Result<()> {
                let sources = Sources::gather(files, &variant.pass.shader, &variant.params_module)?;
                if program.as_ref().is_none_or(|program| program.sources != sources) {
                    let built = Program::build(gpu, sources, variant, workgroup_size, self.builds + 1)?;
                    built.bind_group(gpu, resources)?;
                    self.builds += 1;
                    *program = Some(built);
                }
                Ok(())
            };
            let failure = update(&mut slot.program, &self.files).err();
            match (&failure, self.last_good.get(&variant.pass.shader)) {
                (None, _) => _ = self.last_good.insert(variant.pass.shader.clone(), self.files.clone()),
                (Some(_), Some(earlier)) if slot.program.is_none() => _ = update(&mut slot.program, earlier),
                (Some(_), _) => {}
            }
            slot.tried = Some((self.reloads, failure));
        }
        let stale = slot.tried.as_ref().and_then(|(_, failure)| failure.clone());
        let Some(program) = &slot.program else {
            return Err(stale.expect("only a failure leaves no program"));
        };
        let bind_group = program.bind_group(gpu, resources)?;
        Ok(Bound {
            pipeline: program.pipeline.clone(),
            bind_group,
            build: program.build,
            is_new: self.builds > builds_before,
            stale,
        })
    }
}

/// wgpu's message, without its preamble, on one line.
fn cause_of(error: &wgpu::Error) -> String {
    let text = error.to_string();
    let lines =
        text.lines().map(str::trim).filter(|line| !["", "Validation Error", "Caused by:"].contains(line));
    lines.collect::<Vec<_>>().join(": ")
}

impl Program {
    fn build(
        gpu: &Gpu,
        sources: Sources,
        variant: &Variant,
        workgroup_size: [u32; 3],
        build: u64,
    ) -> Result<Self> {
        let mut composed = sources.compose(&variant.pass.defines)?;
        if composed.workgroup_size != workgroup_size {
            return Err(
                sources.error(&["workgroup_size"], format!("the workgroup size must be {workgroup_size:?}"))
            );
        }
        if gpu.report().is_software() {
            preload_uniforms(&mut composed.module, |binding| {
                composed.bindings.iter().any(|(_, used)| *used == binding)
            });
        }
        let pipeline = gpu.attempt(|device| {
            let source = wgpu::ShaderSource::Naga(Cow::Owned(composed.module));
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
                entry_point: Some(ENTRY_POINT),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let pipeline = pipeline.map_err(|error| sources.error(&["compute"], cause_of(&error)))?;
        Ok(Self { sources, pipeline, bindings: composed.bindings, build })
    }

    fn bind_group(&self, gpu: &Gpu, resources: &Resources) -> Result<wgpu::BindGroup> {
        let entry = |(name, binding): &(String, u32)| match resources.get(name.as_str()) {
            Some(resource) => Ok(wgpu::BindGroupEntry { binding: *binding, resource: resource.clone() }),
            None => Err(self.sources.error(
                &["var", name],
                format!("nothing is bound to `{name}`; {}", suggest(name, resources.keys())),
            )),
        };
        let entries = self.bindings.iter().map(entry).collect::<Result<Vec<_>>>()?;
        let made = gpu.attempt(|device| {
            let layout = self.pipeline.get_bind_group_layout(0);
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout,
                entries: &entries,
            })
        });
        made.map_err(|error| {
            // wgpu knows the variable only by the number that it was given here.
            let cause = cause_of(&error);
            let is_named = |binding: u32| {
                cause.split("inding ").skip(1).any(|rest| {
                    rest.split(|c: char| !c.is_ascii_digit()).next() == Some(&binding.to_string())
                })
            };
            match self.bindings.iter().find(|(_, binding)| is_named(*binding)) {
                Some((name, _)) => {
                    self.sources.error(&["var", name], format!("`{name}` has the wrong type: {cause}"))
                }
                None => self.sources.error(&["compute"], cause),
            }
        })
    }
}
