//! `voxbench check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Context;
use super::scan::scan;
use crate::plugin::Registry;
use crate::scene::{Command, Document, Param, ParamKind};
use crate::session::{Session, Setup};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  voxbench check my.yaml               keys, timeline and volume files; needs no GPU
  voxbench check my-plugins/x-ray      manifest and shaders, by drawing a small volume";

const TRIAL_SCENE: &str = "
volumes: {trial: {generate: phantom, dims: [24, 24, 24]}}
viewports: {main: {size: [32, 32]}}";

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
    if is_plugin { check_plugin(path, context) } else { check_scene(&context.open(path)?, context) }?;
    Ok(format!("{}: ok\n", path.display()))
}

fn check_scene(document: &Document, context: &Context) -> Result<()> {
    let setup = Setup::new(document, &Registry::load(&context.options.locations)?)?;
    for (name, spec) in setup.scene.volumes.iter().filter(|(_, spec)| spec.path.is_some()) {
        let reader = spec.open(document.folder())?;
        // A truncated time series lacks its last step.
        for time in BTreeSet::from([spec.time, reader.header().frames - 1]) {
            scan(name, &*reader, time, None)?;
        }
    }
    Ok(())
}

fn check_plugin(path: &Path, context: &Context) -> Result<()> {
    let manifest = path.join("plugin.yaml");
    manifest.metadata().map_err(|cause| Error::in_file(&manifest, cause))?;
    let folder = path.canonicalize().map_err(|cause| Error::in_file(path, cause))?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let parent = folder.parent().unwrap_or(&folder);
    let mut options = context.options.clone();
    if !options.locations.folders().iter().flat_map(|known| known.canonicalize()).any(|known| known == parent)
    {
        options.locations.plugin_folders.push(parent.into());
    }
    let plugin = Registry::load(&options.locations)?.get(&name)?;

    let mut document = Document::parse(TRIAL_SCENE, Path::new("the trial scene"))?;
    document.set("viewports.main.type", json!(name), None)?;
    let mut session = Session::open(&context.edit(document)?, options)?;
    session.render("main")?;
    for (name, param) in &plugin.manifest.params {
        let key = format!("viewports.main.params.{name}");
        for value in other_variants(param) {
            session.apply(&Command::set(&key, value))?;
            session.render("main")?;
        }
        session.apply(&Command::set(key, Value::Null))?;
    }
    Ok(())
}

/// The values of a parameter that can select other shader text than its default does.
fn other_variants(param: &Param) -> Vec<Value> {
    let mut values = match param.kind {
        ParamKind::Bool => vec![false.into(), true.into()],
        _ => param.options.iter().map(|option| json!(option)).collect(),
    };
    values.retain(|value| *value != param.default);
    values
}
