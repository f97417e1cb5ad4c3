//! The conformance kit: what every render type must do, checked by drawing small volumes.

mod exactness;
mod memory;
mod odd_volumes;
mod provider;
mod trial;
mod variants;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::plugin::{Folder, Registry};
use crate::session::Options;
use crate::{Error, Result};
use trial::Trial;

/// Says what it covered. [`Error::Input`] is the type's failure, and any other error the kit's.
type Check = fn(&mut Trial) -> Result<String>;

const CHECKS: [(&str, Check); 9] = [
    ("draws", trial::draws),
    ("variants", variants::all_draw),
    ("repeatable", provider::repeats),
    ("eviction", memory::survives_eviction),
    ("tiny budget", memory::survives_tiny_budget),
    ("claims", memory::claims_balance),
    ("one voxel", odd_volumes::one_voxel),
    ("NaN", odd_volumes::nan),
    ("exact", exactness::holds),
];

/// The outcome of one check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The check's name.
    pub check: &'static str,
    /// What it covered, or what went wrong.
    pub outcome: Result<String, String>,
}

/// Runs the checks on the plug-in in a folder, and tells `on_finding` of each as it ends. If the first
/// fails, the type does not draw at all and the others are left out.
///
/// A folder that cannot be read as a plug-in is an error, as is a failed device.
pub fn check(
    folder: &Path,
    mut options: Options,
    mut on_finding: impl FnMut(&Finding),
) -> Result<Vec<Finding>> {
    let manifest = folder.join("plugin.yaml");
    manifest.metadata().map_err(|cause| Error::in_file(&manifest, cause))?;
    options.locations.plugin_folders.insert(0, folder.into());
    let name = Folder::Disk(folder.into()).name();
    let plugin = Registry::load(&options.locations)?.get(&name)?;

    let (mut findings, mut reusable) = (Vec::new(), None);
    for (check, run) in CHECKS {
        let mut trial = reusable.take().map_or_else(|| Trial::open(&plugin, options.clone()), Ok)?;
        let ran = catch_unwind(AssertUnwindSafe(|| trial.reset().and_then(|()| run(&mut trial))));
        let outcome = match ran {
            Ok(Ok(covered)) => Ok(covered),
            Ok(Err(Error::Input(cause))) => Err(cause),
            Ok(Err(error)) => return Err(error),
            Err(_) => Err("it panicked".into()),
        };
        // A session keeps its compiled shaders, but also a stopped script.
        reusable = outcome.is_ok().then_some(trial);
        let finding = Finding { check, outcome };
        on_finding(&finding);
        findings.push(finding);
        if findings[0].outcome.is_err() {
            break;
        }
    }
    Ok(findings)
}
