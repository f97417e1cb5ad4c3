//! What a render type sees of the workbench, and how types are found.
//!
//! A render type is a folder with `plugin.yaml` and `main.wgsl`. Its provider and selection are the
//! defaults, a `script.rhai` in that folder, or a [`RenderType`]: another crate names that in
//! [`Locations::compiled`], and a built-in type exports it from its `mod.rs` as the unit struct `Type`.

mod api;
mod emptiness;
mod extension;
mod files;
mod frustum;
mod grids;
mod helpers;
mod layers;
mod legend;
mod light;
mod manifest;
mod registry;
mod schema;
mod script;
mod sets;
mod shader_params;
mod stage;
mod template;

pub use api::{Candidate, FrameRecord, RenderType, Request};
pub use files::Folder;
pub use frustum::frustum;
pub use grids::{Grids, Skipping, finest_grid};
pub use helpers::{BLOCK, block_ranges, distance_map, distance_map_from, stored_gradients};
pub use layers::{MAX_LAYERS, layer_intervals, layer_marks, layer_variable, mixing, mixtures};
pub use legend::{Legend, LegendEntry, Locate, Sight};
pub use light::{Light, LightShaders, LightVolume};
pub use manifest::{Manifest, Reads};
pub use registry::{Locations, Plugin, Registry};
pub use schema::scene_schema;
pub use shader_params::ShaderParams;
pub(crate) use stage::Volumes;
pub use stage::{Expectation, Stage};
pub use template::{Language, write_template};
pub use wgpu::TextureFormat;

pub use crate::pacing::{Change, Controller, Forecast, Predictor, Setting, Steering, Work};
pub use crate::strategy::{
    AreaIndex, Binding, Compute, Dispatch, Driver, Encoding, Fill, Layer, Load, MAX_OPACITY, Moment,
    Narrowing, Outcome, Pass, Profile, QualityRecord, Ramps, Region, Role, SetSpec, Source, Staged, State,
    Strategy, Update, Verdict, View, Write,
};
