//! What a picture was drawn from, and the verdict on that.

use std::sync::Arc;

use glam::UVec3;
use serde::{Deserialize, Serialize};

use super::{Layers, Load, Role, SetKey, SetSpec, Source, Strategy};
use crate::volume::Quality;

/// Facts about the data that a picture was drawn from. It states no verdict.
#[derive(Clone, Debug, PartialEq)]
pub struct QualityRecord {
    /// The source's voxels per axis.
    pub source_dims: UVec3,
    /// The voxels per axis of the coarsest grid that was drawn.
    pub dims: UVec3,
    /// How that grid was made, if it is reduced.
    pub reduction: &'static str,
    /// The worst slice in it, if any.
    pub lowest: Option<Quality>,
    /// The best slice in it, if any.
    pub highest: Option<Quality>,
    /// The share of the source's slices that are not in it.
    pub missing: f64,
    /// The share of its layers that hold nothing at all.
    pub gaps: f64,
    /// Which slices the source's files lack, in words.
    pub lacks: Option<Arc<str>>,
    /// Whether its texels hold every value exactly.
    pub exact_values: bool,
    /// Whether later frames will be drawn from better data.
    pub loading: bool,
}

/// The one word for a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// Drawn from all the data, as the scene asks.
    Lossless,
    /// Better data is on its way.
    Loading,
    /// Something was given up.
    Reduced,
}

/// A judgement of a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The one word.
    pub state: State,
    /// Each thing that was given up or is awaited, with its amount.
    pub causes: Vec<String>,
    /// The largest factor by which voxels, steps or pixels are coarser than asked; 1 if none is.
    pub magnitude: f64,
}

/// Per-axis reduction factors, such as `2x2x9.625`.
pub fn reduction_factors(from: UVec3, to: UVec3) -> String {
    let factors = (from.as_dvec3() / to.as_dvec3()).to_array();
    // Rounded up, so that a reduced axis never reads as 1.
    factors.map(|factor| ((factor * 1000.0 - 1e-6).ceil() / 1000.0).to_string()).join("x")
}

impl QualityRecord {
    /// All of a source, on a grid of `dims` that was made by `reduction`.
    pub fn complete(source: &Source, dims: UVec3, reduction: &'static str) -> Self {
        Self {
            source_dims: source.header().grid.dims,
            dims,
            reduction,
            lowest: Some(Quality::Full),
            highest: Some(Quality::Full),
            missing: 0.0,
            gaps: 0.0,
            lacks: source.header().lacks.clone(),
            exact_values: source.volume.statistics().fits_f32,
            loading: false,
        }
    }

    /// The same for what can be had of the source now, which may be a part of its slices.
    pub fn available(source: &Source, dims: UVec3, reduction: &'static str) -> Self {
        let complete = Self::complete(source, dims, reduction);
        if source.load == Load::Piecewise {
            return complete;
        }
        let depth = complete.source_dims.z;
        let qualities = || (0..depth).filter_map(|z| Some(source.volume.slice(z)?.quality));
        let share = |count: usize| 1.0 - count as f64 / f64::from(depth);
        Self {
            lowest: qualities().min(),
            highest: qualities().max(),
            missing: share(qualities().filter(|quality| !quality.is_replicate()).count()),
            gaps: share(qualities().count()),
            loading: source.load == Load::Arriving,
            ..complete
        }
    }

    /// What a strategy's base sets hold of some sources' voxels. `layers` gives the state of a set of voxels.
    pub fn of<'a>(
        strategy: &Strategy,
        sources: &[&Source],
        layers: &dyn Fn(SetKey) -> Option<&'a Layers>,
    ) -> Option<Self> {
        let bases = strategy.bindings.iter().filter(|binding| binding.role == Role::Base);
        let records =
            bases.flat_map(|base| sources.iter().filter_map(|source| Self::held(&base.set, source, layers)));
        records.reduce(Self::with)
    }

    /// What a set holds of a source's voxels, itself or through its inputs.
    fn held<'a>(
        spec: &SetSpec,
        source: &Source,
        layers: &dyn Fn(SetKey) -> Option<&'a Layers>,
    ) -> Option<Self> {
        let own = layers(spec.key()).filter(|_| spec.comes_from(source.id));
        own.map(|own| own.quality(source))
            .or_else(|| spec.inputs().find_map(|input| Self::held(input, source, layers)))
    }

    /// The record of a picture that was drawn from both: the coarser grid, and the worse of all else.
    pub fn with(self, other: Self) -> Self {
        Self {
            lowest: self.lowest.into_iter().chain(other.lowest).min(),
            highest: self.highest.max(other.highest),
            missing: self.missing.max(other.missing),
            gaps: self.gaps.max(other.gaps),
            lacks: self.lacks.clone().or(other.lacks.clone()),
            exact_values: self.exact_values && other.exact_values,
            loading: self.loading || other.loading,
            ..if other.coarseness() > self.coarseness() { other } else { self }
        }
    }

    fn coarseness(&self) -> f64 {
        (self.source_dims.as_dvec3() / self.dims.as_dvec3()).max_element()
    }

    /// The per-axis reduction factors, such as `1x1x2`.
    pub fn factors(&self) -> String {
        reduction_factors(self.source_dims, self.dims)
    }
}

impl Verdict {
    /// The same, with more things that were given up.
    pub fn despite(mut self, compromises: &[String]) -> Self {
        self.causes.extend_from_slice(compromises);
        if self.state == State::Lossless && !compromises.is_empty() {
            self.state = State::Reduced;
        }
        self
    }

    /// Judges a picture by its data, if it has any, and by how much coarser than asked its step and
    /// pixels are. A reduced grid counts at any zoom: averaging before a transfer function is not
    /// averaging after it.
    pub fn new(record: Option<&QualityRecord>, step_factor: f64, scale: f64) -> Self {
        let mut verdict =
            Self { state: State::Lossless, causes: Vec::new(), magnitude: step_factor.max(scale.recip()) };
        let mut cause = |applies: bool, text: &dyn Fn() -> String| verdict.causes.extend(applies.then(text));
        if let Some(record) = record {
            cause(record.dims != record.source_dims, &|| {
                format!("grid reduced {} by {}", record.factors(), record.reduction)
            });
            cause(record.missing > 0.0, &|| {
                format!("{:.0}% of the slices missing", (record.missing * 100.0).ceil())
            });
            cause(record.lacks.is_some(), &|| record.lacks.as_deref().unwrap_or_default().into());
            let worst = match record.lowest {
                Some(Quality::FarReplicate | Quality::AdjacentReplicate) => {
                    Some("some slices are copies of others")
                }
                Some(Quality::Subresolution) => Some("some slices are at a lower resolution"),
                Some(Quality::Lossy) => Some("some slices are lossy"),
                Some(Quality::Full) | None => None,
            };
            cause(worst.is_some(), &|| worst.unwrap_or_default().into());
            cause(!record.exact_values, &|| "values rounded to 32-bit floats".into());
            verdict.magnitude = verdict.magnitude.max(record.coarseness());
        }
        verdict.causes.extend((step_factor > 1.0).then(|| format!("step {step_factor:.2}x as long")));
        verdict.causes.extend((scale < 1.0).then(|| format!("image scale {scale:.2}")));
        if record.is_some_and(|record| record.loading) {
            verdict.state = State::Loading;
        } else if !verdict.causes.is_empty() {
            verdict.state = State::Reduced;
        }
        verdict
    }

    /// Adds something that is awaited or was given up, and how many times coarser it makes the picture.
    pub fn add(&mut self, state: State, cause: String, factor: f64) {
        self.state = if self.state == State::Loading { State::Loading } else { state };
        self.causes.push(cause);
        self.magnitude = self.magnitude.max(factor);
    }
}
