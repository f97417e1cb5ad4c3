//! What a session tells of its frames and of its state.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::pacing::Clock;
use crate::plugin::Plugin;
use crate::scene::{Camera, ClipPlane, Params, Scene, Transfer};
use crate::strategy::{Event, Layer, Profile, Source, Staged, State, Verdict};

/// One viewport in one frame: a row of `frames.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Counted from 0.
    pub frame: u64,
    /// The viewport's name.
    pub viewport: String,
    /// The strategy that drew it; empty if none did.
    pub strategy: String,
    /// All the GPU work that it caused: uploads, helper grids, probes and the march.
    pub gpu_ms: f64,
    /// From its start until the GPU had finished it. The first row of a frame includes planning.
    pub wall_ms: f64,
    /// The forecast of `gpu_ms`, fixed before more than 5% of the rays were cast.
    pub predicted_ms: Option<f64>,
    /// The time that its controller holds.
    pub target_ms: Option<f64>,
    /// The distance between samples, in smallest voxel spacings.
    pub step: Option<f64>,
    /// The share of the viewport's width and height that was drawn.
    pub scale: Option<f64>,
    /// The bytes in all texture sets.
    pub resident_bytes: u64,
    /// The limit on those.
    pub budget_bytes: u64,
    /// The bytes that it copied into texture sets.
    pub uploaded_bytes: u64,
    /// How many samples at full quality each sample stood for, by step and scale together.
    pub coarseness: Option<f64>,
    /// The standard deviation of `predicted_ms`.
    pub predicted_sigma_ms: Option<f64>,
    /// The part of `gpu_ms` that went into filling sets.
    pub fill_ms: f64,
    /// The texels that its driver had shaders write, such as the samples of a bake.
    pub dispatched_texels: u64,
    /// What probes added to `gpu_ms`: their time, less that of tiles which stayed in the picture.
    pub probe_ms: f64,
    /// The part of `wall_ms` in which predictors worked on the host.
    pub forecast_host_ms: f64,
    /// The time before the frame, spent waiting for the display, for data or for the caller.
    pub wait_ms: f64,
    /// What measured `gpu_ms`.
    pub clock: Clock,
    /// Render targets, staging and transfer tables, which are outside the budget.
    pub other_bytes: u64,
    /// The part of `resident_bytes` that this viewport holds, alone or with others.
    pub viewport_bytes: u64,
    /// Values fetched along rays.
    pub samples: Option<u64>,
    /// Samples that were visible.
    pub shaded: Option<u64>,
    /// Look-ups in a skipping structure.
    pub skips: Option<u64>,
    /// How many submissions the march was split into.
    pub submissions: Option<u32>,
    /// The verdict on the picture.
    pub quality: Option<State>,
    /// The largest factor by which voxels, steps or pixels were coarser than asked.
    pub quality_factor: Option<f64>,
    /// What was given up or awaited.
    pub quality_causes: String,
    /// Whether it missed its target at the coarsest setting.
    pub target_out_of_reach: bool,
    /// Each device's time for its part, separated by spaces, where there are several.
    pub device_ms: String,
    /// The forecast of `gpu_ms` by each watched predictor: rows of `forecasts.csv`.
    #[serde(skip)]
    pub watched: Vec<(String, f64)>,
}

/// One turn of the frame loop.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Counted from 0.
    pub index: u64,
    /// One per viewport that was drawn.
    pub rows: Vec<Row>,
    /// What happened since the last frame.
    pub events: Vec<Event>,
}

/// A session as it is now.
#[derive(Clone)]
pub struct Status {
    /// The scene with all edits.
    pub scene: Scene,
    /// The limits in force.
    pub profile: Profile,
    /// Each viewport.
    pub viewports: IndexMap<String, ViewportStatus>,
    /// The time step on show of each volume, by its name. It shares the voxels.
    pub sources: HashMap<String, Source>,
    /// Each resident set.
    pub sets: Vec<SetStatus>,
    /// Everything that is wrong, each thing once.
    pub problems: Vec<String>,
    /// What `pacing.controller` may name.
    pub controllers: Vec<String>,
    /// What `pacing.predictor` and `pacing.watch` may name.
    pub predictors: Vec<String>,
    /// How many devices share each frame.
    pub devices: usize,
}

/// A viewport as it is now.
#[derive(Clone)]
pub struct ViewportStatus {
    /// Its render type.
    pub plugin: Arc<Plugin>,
    /// Its parameters, with defaults.
    pub params: Params,
    /// Its camera, with defaults.
    pub camera: Camera,
    /// Its transfer function, with defaults.
    pub transfer: Transfer,
    /// What it draws of each volume.
    pub layers: Vec<Layer>,
    /// Its space, and what its type kept.
    pub staged: Staged,
    /// The named parts of its picture, if its type has any.
    pub legend: Option<Arc<crate::plugin::Legend>>,
    /// The range of its first volume's values.
    pub range: [f64; 2],
    /// The names of all volumes that it reads, those of its layers first.
    pub volumes: Vec<String>,
    /// Its time steps, if it has several.
    pub series: Option<super::TimeSeries>,
    /// The names in the preset file that its transfer function comes from, if any.
    pub presets_in_file: Vec<String>,
    /// Says which channel is shown, where the file has several and the scene names none.
    pub channel_note: Option<String>,
    /// The strategies that its `strategy` key may name.
    pub offered: Vec<String>,
    /// The bytes of the sets that it holds, alone or with others.
    pub bytes: u64,
    /// The strategy of its last picture.
    pub strategy: Option<String>,
    /// The verdict on that picture.
    pub verdict: Option<Verdict>,
    /// Better strategies that were refused, fallbacks in use, a target out of reach.
    pub notes: Vec<String>,
    /// Why its picture, or a layer of it, has nothing to show.
    pub warnings: Vec<String>,
    /// Why its picture is stale or incomplete, if it is.
    pub problem: Option<String>,
}

impl ViewportStatus {
    /// The plane that it shows, if its type draws one.
    pub fn plane(&self) -> Option<ClipPlane> {
        self.plugin.code.plane(&self.camera, &self.params)
    }

    /// The place in [`Self::layers`] of a stated one. A type may reorder its layers, or take one for itself.
    pub fn place_of(&self, stated_place: usize, volume: &str) -> Option<usize> {
        let is_it = |drawn: &Layer| drawn.volume == volume;
        let is_in_place = self.layers.get(stated_place).is_some_and(is_it);
        if is_in_place { Some(stated_place) } else { self.layers.iter().position(is_it) }
    }

    /// The layers whose transfer functions colour its picture, with their places.
    pub fn colored_layers(&self) -> impl DoubleEndedIterator<Item = (usize, &Layer)> {
        let is_colored = |layer: &Layer| layer.isosurface.is_none() && !self.plugin.manifest.own_colors;
        self.layers.iter().enumerate().filter(move |(_, layer)| is_colored(layer))
    }
}

/// A resident set.
#[derive(Clone, Debug, PartialEq)]
pub struct SetStatus {
    /// As in events.
    pub texture: u64,
    /// Its name.
    pub name: String,
    /// Its size.
    pub bytes: u64,
    /// Whether a viewport or a pin keeps it from eviction.
    pub claimed: bool,
}
