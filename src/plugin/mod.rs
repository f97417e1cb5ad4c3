//! What a render type sees of the workbench, and how types are found.
//!
//! A render type is a folder with `plugin.yaml` and `main.wgsl`. If it is compiled in, its `mod.rs`
//! exports a unit struct `Type` that implements [`RenderType`].

mod api;
mod files;
mod grids;
mod helpers;
mod manifest;
mod registry;
mod shader_params;

pub use api::{Candidate, FrameRecord, RenderType, Request};
pub use files::Folder;
pub use grids::{Grids, Skipping, finest_grid};
pub use helpers::{block_ranges, distance_map, stored_gradients};
pub use manifest::Manifest;
pub use registry::{Locations, Plugin, Registry};
pub use shader_params::ShaderParams;
pub use wgpu::TextureFormat;

pub use crate::pacing::{Change, Controller, Forecast, Predictor, Setting, Steering, Work};
pub use crate::strategy::{
    AreaIndex, Binding, Compute, Driver, Encoding, Fill, Load, Outcome, Pass, Profile, QualityRecord, Ramps,
    Region, Role, SetSpec, Source, Strategy, Update, View, Write,
};
