//! `voxbench [SCENE or VOLUME]`.

use std::path::Path;

use super::Context;
use crate::scene::{DEFAULT_SCENE, Document};
use crate::session::Options;
use crate::{Error, Result};

pub fn run(scene: Option<&Path>, context: &Context) -> Result<String> {
    let document = context.open(scene.unwrap_or(Path::new(DEFAULT_SCENE)))?;
    open_window(document, Options { interactive: true, ..context.options.clone() })?;
    Ok(String::new())
}

fn open_window(_: Document, _: Options) -> Result<()> {
    Err(Error::input("this build has no window; use `render` or `replay`, or build with the feature `gui`"))
}
