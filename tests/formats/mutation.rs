//! Seeded damage to headers: a parser may accept or refuse, but never panics.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use voxbench::formats::{self, Options};

use crate::samples;
use crate::support::{Folder, test_data};

/// Edits land within this many bytes of the start, where the headers are.
const HEADER: usize = 4096;

/// Larger volumes are only opened. Sparse formats can describe them truthfully in a few bytes.
const MAX_VOXELS: u64 = 1 << 22;

const NUMBERS: &[&str] = &[
    "0",
    "-1",
    "1",
    "7",
    "65536",
    "2147483647",
    "4294967295",
    "18446744073709551615",
    "1e308",
    "nan",
    "inf",
    "",
    "é",
];

#[derive(Clone, Debug)]
enum Edit {
    Overwrite(Vec<u8>),
    /// Replaces the next run of digits.
    Number(&'static str),
    Delete(usize),
}

fn edits() -> impl Strategy<Value = Vec<(Index, Edit)>> {
    let byte = prop_oneof![any::<u8>(), select(&[0, 1, 0x7f, 0x80, 0xff][..])];
    let edit = prop_oneof![
        3 => prop::collection::vec(byte, 1..5).prop_map(Edit::Overwrite),
        3 => select(NUMBERS).prop_map(Edit::Number),
        1 => (1..20_usize).prop_map(Edit::Delete),
    ];
    prop::collection::vec((any::<Index>(), edit), 1..4)
}

fn apply(mut bytes: Vec<u8>, (place, edit): &(Index, Edit)) -> Vec<u8> {
    let start = place.index(bytes.len().min(HEADER) + 1);
    let run = |from: usize, digits: bool| {
        from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit() == digits).count()
    };
    let (start, end, new) = match edit {
        Edit::Overwrite(new) => (start, start + new.len(), &new[..]),
        Edit::Number(new) => (run(start, false), run(run(start, false), true), new.as_bytes()),
        Edit::Delete(length) => (start, start + length, &[][..]),
    };
    bytes.splice(start..end.min(bytes.len()), new.iter().copied());
    bytes
}

/// Writes damaged copies of `original` to `file`, and parses each. `PROPTEST_CASES` sets how many.
pub fn survives_damage(file: &Path, original: &[u8], parse: impl Fn() -> voxbench::Result<()>) {
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&edits(), |edits| {
        std::fs::write(file, edits.iter().fold(original.to_vec(), apply)).unwrap();
        // The readers turn a panic into this message.
        let message = parse().err().map(|error| error.to_string()).unwrap_or_default();
        prop_assert!(!message.contains("crashed"), "{message}");
        Ok(())
    });
    assert!(outcome.is_ok(), "{}: {outcome:?}", file.display());
    std::fs::write(file, original).unwrap();
}

pub fn read_volume(path: &Path, options: &Options) -> voxbench::Result<()> {
    let reader = formats::open(path, options)?;
    let header = reader.header();
    if header.grid.voxel_count() > MAX_VOXELS {
        return Ok(());
    }
    reader.read(header.frames - 1, &|z, voxels| {
        let dims = header.grid.dims;
        assert!(z < dims.z && voxels.len() as u32 == dims.x * dims.y && voxels.scalar() == header.scalar);
        Ok(())
    })
}

#[test]
fn damaged_samples_cause_no_panic() {
    for sample in samples::all() {
        let folder = Folder::new();
        let path = samples::write(&folder, &sample);
        for (name, bytes) in sample.iter().take(2) {
            survives_damage(&folder.path().join(name), bytes, || read_volume(&path, &Options::default()));
        }
    }
}

#[test]
fn damaged_real_files_cause_no_panic() {
    let Some(data) = test_data("damaged real files") else { return };
    let folder = Folder::new();
    for (name, variable) in [
        ("dicom/MR_small_implicit.dcm", None),
        ("dicom/rtdose.dcm", None),
        ("dicom/emri_small_RLE.dcm", None),
        ("dicom/emri_small_jpeg_2k_lossless.dcm", None),
        ("dicom/emri_small_jpeg_ls_lossless.dcm", None),
        ("grib/tuv_pl.grib", Some("t")),
        ("netcdf/era5_clwc_ciwc_37_levels.nc", Some("t")),
        ("netcdf/met-ecmwf-pl.nc", Some("t")),
        ("nrrd/oblique_ras_bigendian.nrrd", None),
        ("tiff/chromosomes_crop_lzw_tiled.ome.tif", None),
        ("vti/fuel_appended_raw.vti", None),
    ] {
        let bytes = std::fs::read(data.join("formats").join(name)).unwrap();
        let (path, options) = (
            folder.write(name, &bytes),
            Options { variable: variable.map(String::from), ..Options::default() },
        );
        survives_damage(&path, &bytes, || read_volume(&path, &options));
    }
}
