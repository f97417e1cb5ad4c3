//! What a render type supplies: a provider and a selection function, and if need be a staging.

use std::collections::BTreeMap;

use glam::UVec3;
use serde_json::Value;

use super::{Legend, Stage};
use crate::gpu::uniforms::Described;
use crate::scene::{Camera, ClipPlane, Flaw, Params};
use crate::strategy::{Compute, Encoding, Pass, QualityRecord, Ramps, SetSpec, Source, Strategy, View};
use crate::volume::Header;

/// The code of a render type.
pub trait RenderType: Send + Sync {
    /// Whether a file like this, opened without a scene, is best drawn by this type.
    fn suits(&self, _header: &Header) -> bool {
        false
    }

    /// Checks what its manifest cannot, and says what the viewport draws. It runs after each edit of the
    /// viewport or of the volumes, before voxels are read. A flaw's key starts below the viewport.
    fn stage(&self, _stage: &mut Stage) -> Result<(), Flaw> {
        Ok(())
    }

    /// The provider: every strategy that the type has, best first, whether it fits or not. The host
    /// provisions those that do and records why the others do not.
    ///
    /// It runs on events such as an edit, a finished load or a new budget, never for a camera move,
    /// and may run many times in a row while the budget is divided. The same request must give the same answer.
    fn provide(&self, request: &Request) -> Vec<Strategy>;

    /// The selection: the index of the strategy that draws this frame, or `None` to draw nothing.
    fn select(&self, ready: &[Candidate], _frame: &FrameRecord) -> Option<usize> {
        (!ready.is_empty()).then_some(0)
    }

    /// Adds fields to the record that [`Self::select`] is about to get.
    fn describe(&self, _view: &View, _frame: &mut FrameRecord) {}

    /// The named parts of the picture, for the window to list. It runs when the provider does.
    fn legend(&self, _view: &View) -> Option<Legend> {
        None
    }

    /// The plane that it draws, if it draws one. The window moves it by moving the camera.
    fn plane(&self, _camera: &Camera, _params: &Params) -> Option<ClipPlane> {
        None
    }
}

impl<T: RenderType + ?Sized> RenderType for &T {
    fn suits(&self, header: &Header) -> bool {
        (**self).suits(header)
    }

    fn stage(&self, stage: &mut Stage) -> Result<(), Flaw> {
        (**self).stage(stage)
    }

    fn provide(&self, request: &Request) -> Vec<Strategy> {
        (**self).provide(request)
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        (**self).select(ready, frame)
    }

    fn describe(&self, view: &View, frame: &mut FrameRecord) {
        (**self).describe(view, frame);
    }

    fn legend(&self, view: &View) -> Option<Legend> {
        (**self).legend(view)
    }

    fn plane(&self, camera: &Camera, params: &Params) -> Option<ClipPlane> {
        (**self).plane(camera, params)
    }
}

/// What a provider is asked.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// What the viewport shows.
    pub view: View<'a>,
    /// The most bytes that its strategies may take together.
    pub share: u64,
}

impl Request<'_> {
    /// The request as if one layer were the only one.
    pub fn of_layer(&self, index: usize) -> Self {
        Self { view: self.view.of_layer(index), ..*self }
    }

    /// The viewport's first volume. A type that stages no volume must not ask.
    pub fn source(&self) -> &Source {
        self.view.sources[0]
    }

    /// How that volume is held in textures.
    pub fn encoding(&self) -> Encoding {
        self.view.encoding()
    }

    /// A fill by one shader that may import `voxbench::volume`, for the viewport's box on a grid of `dims`,
    /// `voxbench::transfer`, with a step of the smallest spacing, and `voxbench::layers`. It has no inputs yet.
    pub fn compute(&self, shader: &str, dims: UVec3) -> Compute {
        let described = Described::new(&self.view, dims);
        let buffers = [described.buffers.as_slice(), &[("transfer", described.transfer(1.0))]].concat();
        let passes = vec![Pass { shader: shader.into(), defines: described.defines }];
        Compute { passes, buffers, ..Compute::default() }
    }

    /// Whether a strategy's sets, with all that they are made from, fit the share and the device.
    pub fn fits(&self, strategy: &Strategy) -> bool {
        let sets = SetSpec::closure(strategy.sets());
        SetSpec::total_bytes(&sets) <= self.share
            && sets.iter().all(|set| set.dims.max_element() <= self.view.profile.max_edge)
    }

    /// The transfer function as shaders evaluate it.
    pub fn ramps(&self) -> Ramps {
        Ramps::new(self.view.transfer, &self.encoding())
    }
}

/// A strategy that could draw this frame.
pub struct Candidate<'a> {
    /// As the provider offered it.
    pub strategy: &'a Strategy,
    /// What its base binding holds now, if that is a source's voxels.
    pub quality: Option<QualityRecord>,
    /// The GPU time that it would take, if it asked for a forecast.
    pub predicted_ms: Option<f64>,
}

/// Facts about a frame, by name. It is open: a reader takes what it needs and ignores the rest.
///
/// The host writes `frame`, `moving` (the camera differs from the last frame's), `changing` (anything
/// does), `interactive` (it is for the window), `settled` (the final
/// picture is wanted), `loading`, `target_ms`, `previous` (the last strategy's name) and every parameter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameRecord(BTreeMap<String, Value>);

impl FrameRecord {
    /// Adds or replaces a field.
    pub fn insert(&mut self, name: &str, value: impl Into<Value>) {
        self.0.insert(name.into(), value.into());
    }

    /// A field; null if there is none.
    pub fn get(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    /// Every name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter()
    }
}
