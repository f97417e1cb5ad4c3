//! `voxbench [SCENE or VOLUME]`.

use std::path::Path;

use super::Context;
use crate::Result;
use crate::scene::DEFAULT_SCENE;
#[cfg(feature = "gui")]
use crate::ui::run as open_window;

pub fn run(scene: Option<&Path>, context: &Context) -> Result<String> {
    let document = context.open(scene.unwrap_or(Path::new(DEFAULT_SCENE)))?;
    open_window(document, context.options.clone())?;
    Ok(String::new())
}

#[cfg(not(feature = "gui"))]
fn open_window(_: crate::scene::Document, _: crate::session::Options) -> Result<()> {
    Err(crate::Error::input(
        "this build has no window; use `render` or `replay`, or build with the feature `gui`",
    ))
}
