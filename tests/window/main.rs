//! The live session, hot reload and the window.

mod binary;
mod fixtures;
mod flows;
mod forecast;
mod live;
mod reload;
#[path = "../support/mod.rs"]
mod support;
mod user;
