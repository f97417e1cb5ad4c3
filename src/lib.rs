//! A research workbench for volume rendering.
//!
//! A [`session::Session`] draws a [`scene::Document`]; render types are written against [`plugin`].

#![warn(missing_docs)]

// The built-in render types import the crate by name, as any other would.
extern crate self as voxbench;

pub mod cli;
pub mod conformance;
mod distribution;
mod error;
pub mod files;
pub mod formats;
pub mod gpu;
pub mod measure;
pub mod pacing;
mod picture;
pub mod plugin;
pub mod scene;
pub mod session;
pub mod strategy;
#[cfg(feature = "gui")]
pub mod ui;
pub mod volume;

pub use error::{Error, Result, suggest};
pub use glam;
pub use picture::{Picture, PictureFormat};
