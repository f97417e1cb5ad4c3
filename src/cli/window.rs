//! `voxbench [SCENE, VOLUME or RUN_DIR]`.

use std::path::Path;

use super::Context;
use crate::Result;
use crate::measure::StoredRun;
use crate::scene::DEFAULT_SCENE;
#[cfg(feature = "gui")]
use crate::ui::{run as open_window, scrub};

pub fn run(scene: Option<&Path>, context: &Context) -> Result<String> {
    if let Some(folder) = scene.filter(|path| StoredRun::is_at(path)) {
        let run = StoredRun::open(folder)?;
        let document = context.edit(run.document()?)?;
        return scrub(run, document, context.options.clone()).map(|()| String::new());
    }
    let document = context.edit(Context::find(scene.unwrap_or(Path::new(DEFAULT_SCENE)))?.for_window())?;
    open_window(document, context.options.clone())?;
    Ok(String::new())
}

#[cfg(not(feature = "gui"))]
fn scrub(_: StoredRun, document: crate::scene::Document, options: crate::session::Options) -> Result<()> {
    open_window(document, options)
}

#[cfg(not(feature = "gui"))]
fn open_window(_: crate::scene::Document, _: crate::session::Options) -> Result<()> {
    Err(crate::Error::input(
        "this build has no window; use `render` or `replay`, or build with the feature `gui`",
    ))
}
