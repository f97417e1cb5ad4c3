//! `voxbench check`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::scan::scan;
use super::{Context, plugin};
use crate::Result;
use crate::plugin::Registry;
use crate::scene::Document;
use crate::session::Setup;

const EXAMPLES: &str = "\
Examples:
  voxbench check my.yaml               keys, timeline and volume files; needs no GPU
  voxbench check my-plugins/x-ray      the conformance kit, which draws small volumes";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene file, a volume, a built-in scene or the folder of one plug-in
    #[arg(value_name = "SCENE or PLUGIN_DIR")]
    path: PathBuf,
}

pub fn run(Arguments { path }: &Arguments, context: &Context) -> Result<String> {
    // A folder can also be a volume.
    let is_plugin = ["plugin.yaml", "main.wgsl"].iter().any(|file| path.join(file).exists());
    if is_plugin { plugin::check(path, context) } else { check_scene(&context.open(path)?, context) }?;
    Ok(format!("{}: ok\n", path.display()))
}

fn check_scene(document: &Document, context: &Context) -> Result<()> {
    let setup =
        Setup::new(document, &Registry::load(&context.options.locations.clone().for_scene(document))?)?;
    let is_generated = |name: &str| setup.scene.volumes.get(name).is_some_and(|spec| spec.path.is_none());
    for (name, reader, shown) in setup.open_volumes().filter(|(name, ..)| !is_generated(name)) {
        // A truncated time series lacks its last step.
        for time in BTreeSet::from([shown, reader.header().frames - 1]) {
            let found = scan(name, reader, time, None)?.statistics;
            for viewport in setup.scene.viewports.keys() {
                setup.check_values(viewport, |volume| (volume == name).then_some(found))?;
            }
        }
    }
    Ok(())
}
