//! `voxbench [SCENE or VOLUME]`.

use std::path::Path;

use super::Context;
use crate::Result;
use crate::scene::DEFAULT_SCENE;
use crate::session::Options;
#[cfg(feature = "gui")]
use crate::ui::run as open_window;

pub fn run(scene: Option<&Path>, context: &Context) -> Result<String> {
    let document = context.open(scene.unwrap_or(Path::new(DEFAULT_SCENE)))?;
    // The window watches these folders.
    let locations = context.options.locations.clone().for_scene(&document);
    open_window(document, Options { interactive: true, locations, ..context.options.clone() })?;
    Ok(String::new())
}

#[cfg(not(feature = "gui"))]
fn open_window(_: crate::scene::Document, _: Options) -> Result<()> {
    Err(crate::Error::input(
        "this build has no window; use `render` or `replay`, or build with the feature `gui`",
    ))
}
