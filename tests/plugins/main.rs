//! Plug-ins as their authors meet them: the template, scripts, declared sets, reloading and the kit.

mod broken;
mod emptiness;
mod extensions;
mod fixtures;
mod kit;
mod mida;
#[path = "../cli/program.rs"]
#[allow(dead_code, reason = "the tests of the command line use the rest")]
mod program;
mod reload;
mod schema;
mod scripts;
mod sets;
#[path = "../support/mod.rs"]
mod support;
mod template;
