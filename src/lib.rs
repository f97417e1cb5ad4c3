//! A research workbench for volume rendering.

mod error;
pub mod volume;

pub use error::{Error, Result, suggest};
