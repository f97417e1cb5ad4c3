//! A sweep's folder. Each run has files of its own, which appear whole or not at all, so that any
//! number of processes can share the folder, and be killed, without a lock.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::Experiment;
use super::design::Design;
use super::record::{Adapter, Record};
use super::results::Results;
use crate::files::{draft_beside, folder_of, write_atomically, write_once};
use crate::measure::output::{check_unused, make_folder, unwritable};
use crate::measure::report::figure::RESULTS;
use crate::measure::run_folder::REPORT;
use crate::{Error, Result};

const FORMAT_VERSION: u32 = 1;
const MANIFEST: &str = "sweep.json";
const RUNS: &str = "runs";

/// What the folder's runs are runs of.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format_version: u32,
    fingerprint: String,
    pub experiment: String,
    pub design: Design,
    pub warmup: u32,
    pub reference: Value,
    pub scene: Value,
}

pub struct Folder {
    pub path: PathBuf,
    pub manifest: Manifest,
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = std::fs::read_to_string(path).map_err(|cause| Error::in_file(path, cause))?;
    serde_json::from_str(&text).map_err(|cause| Error::in_file(path, format!("it is damaged: {cause}")))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed =
        std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    listed.map_err(|cause| Error::in_file(folder, cause))
}

impl Folder {
    /// Starts a sweep in a folder, or joins the one that is there if it is of the same experiment.
    pub fn claim(path: &Path, experiment: &Experiment) -> Result<Self> {
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            fingerprint: experiment.fingerprint(),
            experiment: experiment.path().display().to_string(),
            design: experiment.design.clone(),
            warmup: experiment.warmup,
            reference: json!(experiment.reference),
            scene: experiment.scene.tree().clone(),
        };
        // In this order, since another shard may start in between, and it writes the manifest first.
        let files = [RESULTS, REPORT, RUNS].map(|name| path.join(name));
        let unused = check_unused(path, files, "no sweep wrote it, so name another folder");
        if !path.join(MANIFEST).exists() {
            unused?;
            make_folder(path)?;
            write_once(&path.join(MANIFEST), format!("{:#}\n", json!(manifest)).as_bytes())?;
        }
        let mut folder = Self::open(path)?;
        folder.join(&manifest)?;
        Ok(folder)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let file = path.join(MANIFEST);
        if !file.exists() {
            return Err(Error::in_file(path, format!("it holds no sweep: there is no {MANIFEST}")));
        }
        if read::<Value>(&file)?["format_version"] != FORMAT_VERSION {
            return Err(Error::in_file(
                &file,
                format!("this voxbench reads sweeps of format {FORMAT_VERSION}"),
            ));
        }
        let manifest: Manifest = read(&file)?;
        match manifest.design.runs() {
            1..=super::experiment::MAX_RUNS => Ok(Self { path: path.into(), manifest }),
            _ => Err(Error::in_file(&file, "it is damaged: its factors give no valid number of runs")),
        }
    }

    /// Refuses another experiment. More repeats of the same one extend the sweep.
    fn join(&mut self, other: &Manifest) -> Result<()> {
        if self.manifest.fingerprint != other.fingerprint {
            let cause = format!(
                "its sweep differs from that of {} in its scene, factors, warm-up or reference; name another folder",
                other.experiment
            );
            return Err(Error::in_file(&self.path, cause));
        }
        if other.design.repeats > self.manifest.design.repeats {
            self.manifest.design.repeats = other.design.repeats;
            write_atomically(&self.path.join(MANIFEST), format!("{:#}\n", json!(self.manifest)).as_bytes())?;
        }
        Ok(())
    }

    /// The file of a run's record. Its frames lie beside it.
    fn file(&self, adapter: &Adapter, run: u32) -> PathBuf {
        self.path.join(RUNS).join(adapter.id()).join(format!("{run:06}.json"))
    }

    pub fn frames_file(&self, adapter: &Adapter, run: u32) -> PathBuf {
        self.file(adapter, run).with_extension("csv")
    }

    /// A hidden file for a run's frames, which stays behind if the process dies.
    pub fn draft_frames(&self, adapter: &Adapter, run: u32) -> Result<NamedTempFile> {
        let path = self.frames_file(adapter, run);
        make_folder(folder_of(&path))?;
        draft_beside(&path).map_err(|cause| unwritable(&path, cause))
    }

    /// How often each run was begun by a process that died in it, going by the drafts of its frames.
    pub fn deaths(&self, adapter: &Adapter) -> HashMap<u32, u32> {
        let mut deaths = HashMap::new();
        for file in entries(&self.path.join(RUNS).join(adapter.id())).unwrap_or_default() {
            let run = || file.file_name()?.to_str()?.strip_prefix('.')?.split('.').next()?.parse().ok();
            run().into_iter().for_each(|run| *deaths.entry(run).or_default() += 1);
        }
        deaths
    }

    pub fn record(&self, adapter: &Adapter, run: u32) -> Result<Option<Record>> {
        let file = self.file(adapter, run);
        file.exists().then(|| self.read_record(&file)).transpose()
    }

    fn read_record(&self, file: &Path) -> Result<Record> {
        let record: Record =
            read(file).map_err(|cause| Error::input(format!("{cause}; remove it to run it again")))?;
        let is_known = (1..=self.manifest.design.runs()).contains(&record.run);
        match is_known && self.file(&record.adapter, record.run) == file {
            true => Ok(record),
            false => Err(Error::in_file(file, "it is not the run that its name says; move it away")),
        }
    }

    /// Stores a run, unless it is there already and did not fail. `frames` puts its frames in place.
    pub fn store(&self, record: &Record, frames: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let Record { adapter, run, .. } = record;
        if self.record(adapter, *run)?.is_some_and(|earlier| earlier.error.is_none()) {
            return Ok(());
        }
        let file = self.file(adapter, *run);
        make_folder(folder_of(&file))?;
        frames(&self.frames_file(adapter, *run))?;
        write_atomically(&file, json!(record).to_string().as_bytes())
    }

    fn records(&self) -> Result<impl Iterator<Item = Result<Record>>> {
        let runs = self.path.join(RUNS);
        let adapters = if runs.exists() { entries(&runs)? } else { Vec::new() };
        let files = adapters.iter().filter(|path| path.is_dir()).map(|adapter| entries(adapter));
        let mut files = files.collect::<Result<Vec<_>>>()?.concat();
        files.retain(|file| file.extension() == Some("json".as_ref()));
        files.sort();
        Ok(files.into_iter().map(|file| self.read_record(&file)))
    }

    /// Every run in it, of all adapters.
    pub fn results(&self) -> Result<Results> {
        let mut results = Results::new(self.manifest.design.clone());
        self.records()?.try_for_each(|record| record.map(|record| results.add(record)))?;
        results.sort();
        Ok(results)
    }

    /// Copies in the runs of another folder of the same experiment.
    pub fn gather(&mut self, other: &Self) -> Result<()> {
        self.join(&other.manifest).map_err(|_| {
            Error::in_file(&other.path, format!("its sweep is not that of {}", self.path.display()))
        })?;
        other.records()?.try_for_each(|record| {
            let record = record?;
            let from = other.frames_file(&record.adapter, record.run);
            self.store(&record, |file| match std::fs::read(&from) {
                Ok(frames) => write_atomically(file, &frames),
                Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
                Err(cause) => Err(Error::in_file(&from, cause)),
            })
        })
    }
}
