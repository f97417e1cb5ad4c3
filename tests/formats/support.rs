//! What the tests share.

use std::io::Write;
use std::path::{Path, PathBuf};

use voxbench::formats::{self, Options};
use voxbench::volume::Volume;

/// The folder of third-party test files. Without it a test reports itself as skipped.
pub fn test_data(test: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("VOXBENCH_TEST_DATA").map(PathBuf::from);
    if folder.is_none() {
        // Unlike `eprintln!`, this is not captured by the test harness.
        writeln!(std::io::stderr(), "skipped {test}: VOXBENCH_TEST_DATA is not set").unwrap();
    }
    folder
}

pub fn try_load(path: &Path, options: &Options, frame: u32) -> voxbench::Result<Volume> {
    Volume::read(&*formats::open(path, options)?, frame, &|| Ok(()))
}
