//! A research workbench for volume rendering.

mod error;
pub mod formats;
pub mod volume;

pub use error::{Error, Result, suggest};
