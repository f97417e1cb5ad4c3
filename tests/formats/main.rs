//! The volume readers, generators, presets and label tables, through the public API.

mod reference;
mod support;
