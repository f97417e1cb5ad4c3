//! Real files, against what independent readers find in them.

use std::path::Path;

use glam::{DMat4, UVec3};
use serde::Deserialize;
use voxbench::formats::{self, Options};

use crate::support::{assert_pieces_match_whole, refusal, test_data, try_load};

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

#[test]
fn pieces_of_real_files_match_the_whole() {
    let Some(folder) = test_data("pieces of real files") else { return };
    for (path, variable, levels) in [
        ("zarr/chromosomes_crop_v04.ome.zarr", None, vec![UVec3::new(80, 96, 20), UVec3::new(40, 48, 20)]),
        ("zarr/xyzt_v04.ome.zarr", None, vec![UVec3::new(64, 64, 16), UVec3::new(32, 32, 8)]),
        ("netcdf/cam_hybrid_levels.nc", Some("T"), vec![UVec3::new(128, 64, 18)]),
        ("netcdf/wrf_d01_allvars_cropped_compressed.nc", Some("T"), vec![UVec3::new(10, 8, 27)]),
        ("tiff/xyzc_16bit__spots.tif", None, vec![UVec3::new(89, 88, 17)]),
    ] {
        let options = Options { variable: variable.map(String::from), ..Options::default() };
        let reader = formats::open(&folder.join("formats").join(path), &options).unwrap();
        assert_eq!(reader.pieces().unwrap().levels(), levels, "{path}");
        assert_pieces_match_whole(&*reader);
    }
}

#[test]
fn weather_files_have_north_and_the_sky_at_the_high_end() {
    let Some(folder) = test_data("weather files") else { return };
    for (path, name) in [
        ("volumes/gfs.t12z.pgrbf120.2p5deg.grib2", "clwmr"),
        ("formats/netcdf/era5_clwc_ciwc_37_levels.nc", "clwc"),
    ] {
        let path = folder.join(path);
        let unknown = Options { variable: Some("zzzzzzzz".into()), ..Options::default() };
        assert!(refusal(&path, &unknown).contains("no variable `zzzzzzzz`"));
        let reader =
            formats::open(&path, &Options { variable: Some(name.into()), ..Options::default() }).unwrap();
        // Both files run from north to south and from the sky to the ground.
        let steps = reader.header().grid.index_to_world.matrix3;
        assert!(steps.x_axis.x > 0.0 && steps.y_axis.y < 0.0 && steps.z_axis.z < 0.0);
    }
}
