//! Which reader opens which file.

use std::path::Path;
use std::sync::Arc;

use anyhow::bail;

use super::binary::first_bytes;
use super::source::{Opened, blame};
use super::text::has_ending;
use super::{Options, dat, metaimage, mrc, nifti, nrrd, numpy, presets, raw, vrdf, vti};
use crate::Result;
use crate::volume::Reader;

type Open = fn(&Path, &Options) -> anyhow::Result<Opened>;

/// Names the reader of a module that a cargo feature of the same name can leave out.
macro_rules! optional {
    ($name:ident, $module:ident, $feature:literal $(, $then:path)?) => {
        #[cfg(feature = $feature)]
        const $name: Open = |path, options| super::$module::open(path, options)$(.map($then))?;
        #[cfg(not(feature = $feature))]
        const $name: Open = |_, _| bail!("this program was built without the `{}` feature", $feature);
    };
}

optional!(DICOM, dicom, "dicom");
optional!(GRIB, grib, "grib", Opened::seen_from_above);
optional!(NETCDF, netcdf, "netcdf", Opened::seen_from_above);
optional!(TIFF, tiff, "tiff", Opened::seen_from_above);
optional!(ZARR, zarr, "zarr", Opened::seen_from_above);

pub(super) const TIFF_ENDINGS: &[&str] = &["tif", "tiff", "btf", "tf8"];
const ZARR_METADATA: [&str; 4] = ["zarr.json", ".zattrs", ".zarray", ".zgroup"];

/// The endings of each format's file names.
const FORMATS: &[(&[&str], Open)] = &[
    (nifti::ENDINGS, nifti::open),
    (nrrd::ENDINGS, nrrd::open),
    (&["mha", "mhd"], metaimage::open),
    (&["raw"], raw::open),
    (&["dat"], |path, options| dat::open(path, options).map(Opened::seen_from_above)),
    (&["npy"], numpy::open_npy),
    (&["npz"], numpy::open_npz),
    (&["dcm", "dicom", "ima"], DICOM),
    (TIFF_ENDINGS, TIFF),
    (&["mrc", "mrcs", "map", "ccp4", "rec", "mrc.gz", "map.gz"], mrc::open),
    (&["vti"], vti::open),
    (&["zarr"], ZARR),
    (&["nc", "nc4", "cdf"], NETCDF),
    (&["grib", "grib1", "grib2", "grb", "grb2"], GRIB),
    (&["vrdf"], vrdf::open),
];

/// Bytes at an offset that mark the formats whose files often have no ending.
const SIGNATURES: &[(usize, &[u8], Open)] =
    &[(128, b"DICM", DICOM), (0, b"GRIB", GRIB), (0, b"CDF", NETCDF), (0, b"\x89HDF", NETCDF)];

/// Opens a volume file, or a folder of DICOM, TIFF or Zarr files, and reads its header.
pub fn open(path: &Path, options: &Options) -> Result<Arc<dyn Reader>> {
    blame(path, || reader_for(path, options)?(path, options))?.into_reader(path, options.spacing)
}

/// The last extension of every kind of file that [`open`] knows, in lower case and without the dot.
pub fn extensions() -> Vec<&'static str> {
    let mut last: Vec<_> = endings().filter_map(|ending| ending.rsplit('.').next()).collect();
    last.sort_unstable();
    last.dedup();
    last
}

fn endings() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().flat_map(|(endings, _)| endings.iter().copied())
}

fn reader_for(path: &Path, options: &Options) -> anyhow::Result<Open> {
    let is_folder = path.metadata()?.is_dir();
    if options.raw.is_some() {
        return Ok(raw::open);
    }
    if ZARR_METADATA.iter().any(|name| path.ends_with(name) || path.join(name).is_file()) {
        return Ok(ZARR);
    }
    if is_folder {
        let has_tiffs = path.read_dir()?.flatten().any(|entry| has_ending(&entry.path(), TIFF_ENDINGS));
        return Ok(if has_tiffs { TIFF } else { DICOM });
    }
    // Signatures come first, because scanners also name DICOM files `.img` and `.dat`.
    let start = first_bytes(path, 132)?;
    let signed = SIGNATURES.iter().find(|(at, mark, _)| start.get(*at..at + mark.len()) == Some(mark));
    let named = FORMATS.iter().find(|(endings, _)| has_ending(path, endings));
    match (signed, named) {
        (Some(&(.., open)), _) | (_, Some(&(_, open))) => Ok(open),
        _ if presets::is_preset_file(path) => {
            bail!("it is not a volume; name a transfer function under `transfer.path`")
        }
        _ => bail!("unknown format; the known endings are .{}", endings().collect::<Vec<_>>().join(", .")),
    }
}
