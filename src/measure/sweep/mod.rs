//! Sweeps: every combination of an experiment's factors, measured into one table.

mod cells;
mod design;
mod experiment;
mod figures;
mod folder;
mod page;
mod record;
mod reference;
mod results;
mod runner;
mod shard;

use std::path::{Path, PathBuf};

pub use experiment::Experiment;
pub use shard::Shard;

use super::output::unwritable;
use super::report::figure::RESULTS;
use super::run_folder::REPORT;
use super::table::{Lines, Table};
use crate::Result;
use crate::files::write_atomically;
use crate::session::{Options, Row};
use folder::Folder;
use results::Results;
use runner::Runner;

/// Where a sweep, or one shard of it, stands.
#[derive(Clone, Debug)]
pub struct Standing {
    /// The runs that are stored, failed ones included. A run counts once for each adapter that made it.
    pub finished: usize,
    /// Those that failed.
    pub failed: usize,
    /// The runs that are yet to be made.
    pub missing: usize,
    /// The data and shaders that were not the same for all runs.
    pub changed: Vec<String>,
    /// The table, and the report if there is one.
    pub files: Vec<PathBuf>,
}

impl Standing {
    fn new(results: &Results, missing: usize, files: Vec<PathBuf>) -> Self {
        let failed = results.records.iter().filter(|record| record.error.is_some()).count();
        Self {
            finished: results.records.len(),
            failed,
            missing,
            changed: results.changed.iter().cloned().collect(),
            files,
        }
    }
}

/// One process's part of a sweep.
pub struct Sweep<'a> {
    folder: Folder,
    runner: Runner<'a>,
    shard: Shard,
    /// What its table holds.
    results: Results,
    /// The runs that are left, last first.
    left: Vec<u32>,
}

impl<'a> Sweep<'a> {
    /// Opens the device and the folder of a [checked](Experiment::check) experiment. Runs that this
    /// adapter has finished are not made again, but for the failed ones with `retry`.
    pub fn open(
        experiment: &'a Experiment,
        options: Options,
        path: &Path,
        shard: Shard,
        retry: bool,
    ) -> Result<Self> {
        let runner = Runner::new(experiment, options)?;
        let folder = Folder::claim(path, experiment)?;
        let mut left = shard.runs(experiment.runs());
        let mut results = Results::new(folder.manifest.design.clone());
        if shard == Shard::ALL {
            results = folder.results()?;
        } else {
            for &run in &left {
                folder.record(&runner.adapter, run)?.into_iter().for_each(|record| results.add(record));
            }
        }
        let is_own = |record: &record::Record| record.adapter == runner.adapter;
        results.records.retain(|record| !(retry && is_own(record) && record.error.is_some()));
        let done: Vec<u32> =
            results.records.iter().filter(|record| is_own(record)).map(|record| record.run).collect();
        left.retain(|run| done.binary_search(run).is_err());
        // A run that crashes the process must not stand in the way of the others.
        let deaths = folder.deaths(&runner.adapter);
        left.sort_by_key(|run| deaths.get(run));
        left.reverse();
        let sweep = Self { folder, runner, shard, results, left };
        write_atomically(&sweep.table(), sweep.results.table().as_bytes())?;
        Ok(sweep)
    }

    fn table(&self) -> PathBuf {
        self.folder.path.join(self.shard.table().unwrap_or(RESULTS.into()))
    }

    /// How many runs are left.
    pub fn left(&self) -> usize {
        self.left.len()
    }

    /// Whether a device has failed in one of this process's runs.
    pub fn device_failed(&self) -> bool {
        self.runner.device_failed
    }

    /// Makes and stores the next run, if one is left. Returns what to tell the user of it.
    pub fn step(&mut self) -> Result<Vec<String>> {
        let Some(&run) = self.left.last() else { return Ok(Vec::new()) };
        let path = self.folder.frames_file(&self.runner.adapter, run);
        let frames = self.folder.draft_frames(&self.runner.adapter, run)?;
        let file = frames.as_file().try_clone().map_err(|cause| unwritable(&path, cause))?;
        let mut table = Table::new(path, file, &Row::default())?;
        let record = self.runner.run(run, &self.results.inputs, &mut table)?;
        self.folder.store(&record, |path| {
            frames.persist(path).map(drop).map_err(|cause| unwritable(path, cause.error))
        })?;
        self.left.pop();

        Lines::open(self.table())?.append(&self.results.lines(&record))?;
        let design = &self.results.design;
        let (combination, repeat) = design.split(run);
        let place = design.describe(combination);
        let refused =
            record.viewports.iter().filter(|(_, measures)| repeat == 1 && !measures.refusal.is_empty());
        let warnings = refused.map(|(viewport, measures)| {
            format!("warning: {place} is in no figure: viewport `{viewport}`, {}", measures.refusal)
        });
        let messages =
            warnings.chain(record.error.iter().map(|cause| format!("{place} failed: {cause}"))).collect();
        self.results.add(record);
        Ok(messages)
    }

    /// Ends it, early or not. A whole sweep gets its report; shards leave that to [`merge`].
    pub fn finish(self) -> Result<Standing> {
        let files = if self.shard == Shard::ALL { write_up(&self.folder)?.files } else { vec![self.table()] };
        Ok(Standing::new(&self.results, self.left(), files))
    }
}

/// Copies the runs of `others` into a sweep's folder, and writes the table and report of all that it then holds.
pub fn merge(path: &Path, others: &[PathBuf]) -> Result<Standing> {
    let mut folder = Folder::open(path)?;
    others.iter().try_for_each(|other| folder.gather(&Folder::open(other)?))?;
    write_up(&folder)
}

fn write_up(folder: &Folder) -> Result<Standing> {
    let results = folder.results()?;
    write_atomically(&folder.path.join(RESULTS), results.table().as_bytes())?;
    page::page(&folder.manifest, &results).save(&folder.path)?;
    Ok(Standing::new(
        &results,
        results.missing(),
        [RESULTS, REPORT].map(|name| folder.path.join(name)).into(),
    ))
}
