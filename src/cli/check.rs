//! `voxbench check`.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::scan::scan;
use super::{Context, console, sweep};
use crate::measure::Experiment;
use crate::plugin::Registry;
use crate::scene::{Document, Timeline};
use crate::session::Setup;
use crate::volume::Statistics;
use crate::{Error, Result, conformance};

const EXAMPLES: &str = "\
Examples:
  voxbench check my.yaml               keys, timeline and volume files; needs no GPU
  voxbench check experiment.yaml       the same for every combination
  voxbench check my-plugins/x-ray      the conformance kit, which draws small volumes";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene file, a volume, a built-in scene, an experiment or the folder of one plug-in
    #[arg(value_name = "SCENE, EXPERIMENT or PLUGIN_DIR")]
    path: PathBuf,
}

pub fn run(Arguments { path }: &Arguments, context: &Context) -> Result<String> {
    // A folder can also be a volume.
    let is_plugin = ["plugin.yaml", "main.wgsl"].iter().any(|file| path.join(file).exists());
    let mut scanned = HashMap::new();
    let mut detail = String::new();
    if is_plugin {
        check_plugin(path, context)?;
    } else if let Some(file) = Document::open(path).ok().filter(Experiment::is_one) {
        let experiment = sweep::checked(file, context, |setup| scan_volumes(setup, &mut scanned))?;
        detail = format!(" ({} combinations, {} runs)", experiment.combinations(), experiment.runs());
    } else {
        let document = context.open(path)?;
        let registry = Registry::load(&context.options.locations.clone().for_scene(&document))?;
        let setup = Setup::new(&document, &registry)?;
        scan_volumes(&setup, &mut scanned)?;
        for (name, reader, _) in setup.open_volumes() {
            reader.header().lacks.iter().for_each(|lacks| console::warn(format!("`{name}`: {lacks}")));
        }
        Timeline::read(&document)?.unreached().into_iter().for_each(console::warn);
    }
    Ok(format!("{}: ok{detail}\n", path.display()))
}

/// Prints a line per check as it ends.
fn check_plugin(folder: &Path, context: &Context) -> Result<()> {
    let mut options = context.options.clone();
    // Otherwise a built-in type's folder would clash with the embedded copy of itself.
    options.locations.source = options.locations.source.or_else(|| source_tree_around(folder));
    if folder.join("mod.rs").exists() {
        console::say("mod.rs is not read: the checks run the Rust code that this program was built with.");
    }

    let mut printed = Ok(());
    let findings = conformance::check(folder, options, |finding| {
        let (verdict, text) = match &finding.outcome {
            Ok(covered) => ("ok", covered),
            Err(cause) => ("FAILED", cause),
        };
        if printed.is_ok() {
            printed = console::print(&format!("{verdict:<7}{:<13}{text}\n", finding.check));
        }
    })?;
    printed?;
    let failed: Vec<_> =
        findings.iter().filter(|finding| finding.outcome.is_err()).map(|finding| finding.check).collect();
    if failed.is_empty() {
        return Ok(());
    }
    Err(Error::Failed(format!("{} failed these checks: {}", folder.display(), failed.join(", "))))
}

/// The source tree of voxbench in whose `plugins` a folder lies.
fn source_tree_around(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let tree = folder.parent().filter(|parent| parent.ends_with("plugins"))?.parent()?;
    tree.join("shaders/march.yaml").exists().then(|| tree.into())
}

/// Reads a scene's volume files through, unless they are among the `scanned` ones of another combination.
fn scan_volumes(setup: &Setup, scanned: &mut HashMap<(String, u32), Statistics>) -> Result<()> {
    for (name, reader, spec) in setup.open_volumes().filter(|(.., spec)| spec.path.is_some()) {
        // A truncated time series lacks its last step.
        for time in BTreeSet::from([spec.time, reader.header().frames - 1]) {
            let found = match scanned.entry((serde_json::json!(spec).to_string(), time)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(place) => *place.insert(scan(name, reader, time, None)?.statistics),
            };
            for viewport in setup.scene.viewports.keys() {
                setup.check_values(viewport, |volume| (volume == name).then_some(found))?;
            }
        }
    }
    Ok(())
}
