//! Real files, against what independent readers find in them.

use std::path::Path;

use glam::{DMat4, UVec3};
use serde::Deserialize;
use voxbench::formats::Options;

use crate::support::{test_data, try_load};

/// From Python's zlib and NumPy. The frog's header understates `CompressedDataSize`, so SimpleITK, which
/// wrote its entry, leaves the last slices as uninitialised memory and finds another mean on each run.
const FROG_MEAN: f64 = 0.384_213_767_209;

#[derive(Deserialize)]
struct Expected {
    path: String,
    variable: Option<String>,
    channel: Option<u32>,
    #[serde(default)]
    frame: u32,
    dims: UVec3,
    frames: u32,
    spacing: Option<[Option<f64>; 3]>,
    min: f64,
    max: f64,
    mean: f64,
    #[serde(default)]
    missing_voxels: u64,
    probe: Probe,
    index_to_world: Option<[[f64; 4]; 4]>,
}

#[derive(Deserialize)]
struct Probe {
    index: UVec3,
    value: f64,
}

fn differences(folder: &Path, expected: &Expected) -> voxbench::Result<Vec<String>> {
    let options =
        Options { variable: expected.variable.clone(), channel: expected.channel, ..Options::default() };
    let volume = try_load(&folder.join(&expected.path), &options, expected.frame)?;
    let (header, statistics) = (volume.header(), volume.statistics());
    let mut differences = Vec::new();
    let mut compare = |what: &str, found: f64, wanted: f64, tolerance: f64| {
        if found.is_nan() || (found - wanted).abs() > tolerance {
            differences.push(format!("{what} is {found}, not {wanted}"));
        }
    };
    for axis in 0..3 {
        compare("a dimension", header.grid.dims[axis].into(), expected.dims[axis].into(), 0.0);
        if let Some(spacing) = expected.spacing.and_then(|spacing| spacing[axis]) {
            compare("a spacing", header.grid.spacing()[axis], spacing, spacing * 1e-5);
        }
    }
    compare("the frame count", header.frames.into(), expected.frames.into(), 0.0);
    compare("the missing count", statistics.missing as f64, expected.missing_voxels as f64, 0.0);
    let tolerance = expected.min.abs().max(expected.max.abs()) * 2e-7;
    let [min, max] = statistics.range().unwrap_or([f64::NAN; 2]);
    compare("the minimum", min, expected.min, tolerance);
    compare("the maximum", max, expected.max, tolerance);
    let mean = if expected.path.ends_with("frogtissue.mhd") { FROG_MEAN } else { expected.mean };
    compare("the mean", statistics.mean().unwrap_or(f64::NAN), mean, tolerance);
    compare(
        "the probe",
        volume.value(expected.probe.index).unwrap_or(f64::NAN),
        expected.probe.value,
        tolerance,
    );
    let rows = DMat4::from(header.grid.index_to_world).transpose().to_cols_array();
    for (found, wanted) in rows.into_iter().zip(expected.index_to_world.iter().flatten().flatten()) {
        compare("an entry of the transform", found, *wanted, 1e-5);
    }
    Ok(differences)
}

#[test]
fn every_reference_file_reads_as_independent_readers_find_it() {
    let Some(folder) = test_data("reference files") else { return };
    let entries: Vec<Expected> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(!entries.is_empty());
    let mut failures = Vec::new();
    for entry in &entries {
        let found = differences(&folder, entry).unwrap_or_else(|error| vec![error.to_string()]);
        failures.extend(found.iter().map(|difference| format!("{}: {difference}", entry.path)));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
