//! Strategies: the ways in which a render type offers to get its voxels.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec3;

use super::{Defines, Pass, QualityRecord, Region, SetSpec, Verdict, View};
use crate::Result;

/// One way to draw a viewport.
#[derive(Clone)]
pub struct Strategy {
    /// What scenes and users call it.
    pub name: String,
    /// Follows the name in records, as in `reduced-2x2x1`.
    pub detail: Option<String>,
    /// Its textures. With none, the picture comes from the shader alone or from the driver.
    pub bindings: Vec<Binding>,
    /// What the type's shader is specialised by.
    pub defines: Defines,
    /// Uniform or storage buffers, under the names of their WGSL variables. They are outside the budget, so keep them small.
    pub buffers: Vec<(&'static str, Vec<u8>)>,
    /// WGSL that is added to the module `params`, for code that follows from the scene.
    pub generated: String,
    /// The grid that the shader samples, if not that of the base binding.
    pub grid: Option<UVec3>,
    /// What it gives up, beyond the grid of its voxels and its step. The quality record lists these.
    pub compromises: Vec<String>,
    /// Multiplies the ray step.
    pub step_factor: f64,
    /// Whether it is provisioned only for a viewport that names it.
    pub on_request: bool,
    /// Whether it draws a picture that is the only one wanted, in place of a selected strategy with the same base:
    /// the helpers that it goes without would take longer to fill than they save.
    pub draws_once: bool,
    /// Whether the selection wants its time forecast on every frame, which costs a probe.
    pub forecast: bool,
    /// How many 32-bit words the shader's `feedback` buffer has.
    pub feedback_words: u32,
    /// Makes the part that acts on every frame. One is made per viewport, and kept while a rebuild
    /// names the strategy again with the same sets, computed ones aside.
    pub driver: Option<Arc<dyn Fn() -> Box<dyn Driver> + Send + Sync>>,
}

/// A set under the name of a WGSL variable.
#[derive(Clone, Debug)]
pub struct Binding {
    /// The variable.
    pub name: String,
    /// What the render does with it.
    pub role: Role,
    /// The texture.
    pub set: Arc<SetSpec>,
}

/// What a render does with a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The picture is drawn from it.
    Base,
    /// It replaces the base where it has data.
    Refinement,
    /// It only steers or lights the rays, so its resolution is not the picture's.
    Guide,
}

impl Strategy {
    /// A strategy with no bindings.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            detail: None,
            bindings: Vec::new(),
            defines: Defines::new(),
            buffers: Vec::new(),
            generated: String::new(),
            grid: None,
            compromises: Vec::new(),
            step_factor: 1.0,
            on_request: false,
            draws_once: false,
            forecast: false,
            feedback_words: 0,
            driver: None,
        }
    }

    /// Adds a binding.
    pub fn bind(mut self, name: &str, role: Role, set: impl Into<Arc<SetSpec>>) -> Self {
        self.bindings.push(Binding { name: name.into(), role, set: set.into() });
        self
    }

    /// Adds a define, for `#ifdef`.
    pub fn define(mut self, name: &str) -> Self {
        self.defines.insert(name.into(), 1);
        self
    }

    /// The name with its detail.
    pub fn label(&self) -> String {
        self.detail.as_ref().map_or_else(|| self.name.clone(), |detail| format!("{}-{detail}", self.name))
    }

    /// The bound sets.
    pub fn sets(&self) -> impl Iterator<Item = &Arc<SetSpec>> {
        self.bindings.iter().map(|binding| &binding.set)
    }

    /// The first set with the base role.
    pub fn base(&self) -> Option<&Arc<SetSpec>> {
        self.bindings.iter().find(|binding| binding.role == Role::Base).map(|binding| &binding.set)
    }
}

/// The part of a strategy that acts on every frame. It owns its state and cannot allocate textures.
pub trait Driver: Send {
    /// Hears of the frame that it is about to prepare.
    fn begin(&mut self, _moment: Moment) {}

    /// Says what to change before the frame is drawn.
    fn prepare(&mut self, view: &View) -> Result<Update>;

    /// Hears what the shader wrote to `feedback`, and says what the picture was drawn from. A frame
    /// that fails or is cancelled does not get here, and may have carried out only a part of its update.
    fn finish(&mut self, view: &View, feedback: &[u32]) -> Outcome;

    /// Stands in for the shader where there is no GPU, as in a what-if. `feedback` starts as zeros.
    fn guess_feedback(&self, _view: &View, _feedback: &mut [u32]) {}

    /// Adds to the verdict on that picture what no record of voxels can say.
    fn judge(&self, _verdict: &mut Verdict) {}
}

/// What only the host knows of a frame. It holds no time, so a driver that follows it repeats in a replay.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    /// Whether the final picture is wanted, so that no work should be put off.
    pub settled: bool,
    /// Changes when shaders are reloaded.
    pub shaders: u64,
    /// Per binding, a number that changes whenever its texels do.
    pub written: BTreeMap<String, u64>,
}

/// What a driver changes before a frame.
#[derive(Debug, Default)]
pub struct Update {
    /// Writes to its driven sets.
    pub writes: Vec<Write>,
    /// Shaders that then write to them, in order.
    pub dispatches: Vec<Dispatch>,
    /// The bytes of the shader's uniform `state`.
    pub state: Vec<u8>,
    /// A finished picture, premultiplied and top row first, in place of the shader's.
    pub picture: Option<Vec<[f32; 4]>>,
}

/// Texels for a box of a driven set.
#[derive(Debug)]
pub struct Write {
    /// The binding's name.
    pub binding: String,
    /// The first texel.
    pub origin: UVec3,
    /// Texels per axis.
    pub size: UVec3,
    /// The texels, tightly packed, x fastest.
    pub bytes: Vec<u8>,
}

/// A run of a fill shader with a driven set as its `output`. It may read the strategy's other bindings.
#[derive(Debug)]
pub struct Dispatch {
    /// The binding's name. Its format must be one that shaders can write.
    pub binding: String,
    /// The shader runs once per point of this box, and writes one texel: that point, or one that it looks up.
    pub region: Region,
    /// The shader.
    pub pass: Pass,
    /// The source of the module `params`.
    pub params_module: String,
    /// Uniform or storage buffers, under the names of their WGSL variables.
    pub buffers: Vec<(&'static str, Vec<u8>)>,
}

/// What a driver knows after a frame.
#[derive(Debug, Default)]
pub struct Outcome {
    /// What the picture was drawn from, if the base binding alone does not say it. While this is
    /// `loading`, the host draws again.
    pub quality: Option<QualityRecord>,
}
