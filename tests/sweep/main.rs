//! Sweeps, what-ifs and reports, tested through the built program.

mod bad_input;
mod figures;
#[allow(dead_code)]
#[path = "../cli/program.rs"]
mod program;
mod results;
mod resuming;
#[path = "../support/mod.rs"]
mod support;
mod what_if;

use program::{Record, slab};
use support::Bench;

const STEPS: &str = "viewports.main.params.step: [0.5, 1, 2]";

/// The slab over three frames, and `experiment.yaml` with these factors and further lines.
fn experiment(factors: &str, more: &str) -> Bench {
    let bench = slab("timeline: {frames: 3}\n");
    bench.experiment(factors, more);
    bench
}

impl Bench {
    fn experiment(&self, factors: &str, more: &str) {
        let factors = factors.replace('\n', "\n  ");
        self.write(
            "experiment.yaml",
            format!("version: 1\nscene: scene.yaml\nfactors:\n  {factors}\n{more}"),
        );
    }

    /// The stored runs in a sweep's folder, in order.
    fn records(&self, folder: &str) -> Vec<std::path::PathBuf> {
        let listed = |path| std::fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> = listed(self.path(folder).join("runs")).flat_map(listed).collect();
        files.retain(|file| file.extension() == Some("json".as_ref()));
        files.sort();
        files
    }
}

fn column<'a>(rows: &'a [Record], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

fn number(row: &Record, name: &str) -> f64 {
    row[name].parse().unwrap_or_else(|_| panic!("{name} in {row:?}"))
}
