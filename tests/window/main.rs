//! The live session, hot reload and the window.

mod binary;
mod compare;
mod desk;
mod editing;
mod fixtures;
mod flows;
mod forecast;
mod layout;
mod legend;
mod live;
mod rays;
mod recording;
mod reload;
mod runs;
#[allow(dead_code, reason = "the engine's tests use the rest")]
#[path = "../engine/slab.rs"]
mod slab;
#[path = "../support/mod.rs"]
mod support;
mod user;
mod versions;
