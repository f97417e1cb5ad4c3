//! The two things that a render type supplies: a provider and a selection function.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::strategy::{Encoding, QualityRecord, Ramps, Source, Strategy, View};

/// The code of a render type.
pub trait RenderType: Send + Sync {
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
}

impl<T: RenderType + ?Sized> RenderType for &T {
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        (**self).provide(request)
    }

    fn select(&self, ready: &[Candidate], frame: &FrameRecord) -> Option<usize> {
        (**self).select(ready, frame)
    }

    fn describe(&self, view: &View, frame: &mut FrameRecord) {
        (**self).describe(view, frame);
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
    /// The viewport's first volume.
    pub fn source(&self) -> &Source {
        self.view.sources[0]
    }

    /// How that volume is held in textures.
    pub fn encoding(&self) -> Encoding {
        Encoding::new(self.source().header(), &self.view.profile.abilities)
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
/// The host writes `frame`, `moving` (the camera differs from the last frame's), `settled` (the final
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
