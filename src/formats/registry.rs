//! Which reader opens which file.

use std::path::Path;
use std::sync::Arc;

use anyhow::bail;

use super::source::{Opened, blame};
use super::text::lowercase_name;
use super::{Options, dat, nifti, nrrd, numpy, raw};
use crate::Result;
use crate::volume::Reader;

type Open = fn(&Path, &Options) -> anyhow::Result<Opened>;

/// The endings of each format's file names.
const FORMATS: &[(&[&str], Open)] = &[
    (&["nii", "nii.gz", "hdr", "hdr.gz", "img", "img.gz"], nifti::open),
    (&["nrrd", "nhdr"], nrrd::open),
    (&["raw"], raw::open),
    (&["dat"], dat::open),
    (&["npy"], numpy::open_npy),
];

/// Opens a volume file and reads its header.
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
    path.metadata()?;
    if options.raw.is_some() {
        return Ok(raw::open);
    }
    let name = lowercase_name(path);
    let matches = |ending: &&str| name.ends_with(&format!(".{ending}"));
    match FORMATS.iter().find(|(endings, _)| endings.iter().any(matches)) {
        Some(&(_, open)) => Ok(open),
        None => bail!("unknown format; the known endings are .{}", endings().collect::<Vec<_>>().join(", .")),
    }
}
