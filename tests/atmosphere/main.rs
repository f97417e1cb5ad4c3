//! The render type `atmosphere`, through the GPU.

mod bad_input;
mod clouds;
mod grids;
mod pictures;
mod sky;
#[path = "../support/mod.rs"]
mod support;
