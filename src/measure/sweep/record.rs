//! What is stored of one finished run.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::measure::report::Thumbnail;
use crate::measure::report::curve::Curve;
use crate::measure::report::histogram::Histogram;
use crate::pacing::Clock;

/// What a run was measured on. Results of different ones are never pooled.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Adapter {
    pub name: String,
    pub backend: String,
    pub driver: String,
    /// How many devices shared each frame.
    pub gpus: usize,
}

impl Adapter {
    /// The name of its folder and figures.
    pub fn id(&self) -> String {
        blake3::hash(serde_json::json!(self).to_string().as_bytes()).to_hex()[..8].into()
    }
}

/// What a run read, by name: voxbench's version, and hashes of data and shaders.
pub type Inputs = BTreeMap<String, String>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub run: u32,
    pub adapter: Adapter,
    pub host: String,
    /// Why it failed, if it did.
    pub error: Option<String>,
    pub inputs: Inputs,
    pub viewports: IndexMap<String, Measures>,
    /// For the report. Only the first few runs have them.
    pub thumbnails: Vec<Thumbnail>,
    pub traces: IndexMap<String, (Curve, Histogram)>,
}

/// One viewport in one run. The fields are columns of `results.csv`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Measures {
    pub frames: u64,
    pub gpu_ms_min: Option<f64>,
    pub gpu_ms_p50: Option<f64>,
    pub gpu_ms_p90: Option<f64>,
    pub gpu_ms_p95: Option<f64>,
    pub gpu_ms_p99: Option<f64>,
    pub gpu_ms_max: Option<f64>,
    pub gpu_ms_mean: Option<f64>,
    pub wall_ms_p50: Option<f64>,
    pub wall_ms_p95: Option<f64>,
    pub first_frame_ms: Option<f64>,
    pub forecast_error_p50: Option<f64>,
    pub frames_over_target: Option<u64>,
    pub step_mean: Option<f64>,
    pub scale_mean: Option<f64>,
    pub samples: u64,
    pub uploaded_bytes: u64,
    pub peak_resident_bytes: u64,
    pub evictions: u64,
    pub lossless_frames: u64,
    pub worst_quality_factor: Option<f64>,
    pub strategies: String,
    /// The first time that another strategy drew in place of the named one, if any did.
    #[serde(default)]
    pub refusal: String,
    /// A number, or `inf`, which JSON has no number for.
    pub psnr: Value,
    pub ssim: Option<f64>,
    pub flip: Option<f64>,
    pub max_error: Option<f64>,
    pub reference_step: Option<f64>,
    pub reference_flip: Option<f64>,
    pub reference_flaws: String,
    pub clock: Option<Clock>,
}
