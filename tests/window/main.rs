//! The live session, hot reload and the window.

mod binary;
mod compare;
mod desk;
mod editing;
mod fixtures;
mod flows;
mod forecast;
mod gestures;
mod layout;
mod legend;
mod live;
mod plots;
mod rays;
mod recording;
mod reload;
mod runs;
#[allow(dead_code, reason = "the engine's tests use the rest")]
#[path = "../engine/slab.rs"]
mod slab;
#[path = "../support/mod.rs"]
mod support;
mod transfer;
mod user;
mod versions;
mod viewing;
