//! Bare voxels, whose layout the user or the file's name gives.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::DAffine3;

use super::array::{Array, Encoding, Part, Sample, in_usual_order, scalar_named};
use super::source::Opened;
use super::text::lowercase_name;
use super::{Options, RawLayout};

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let layout = options.raw.clone().or_else(|| layout_in_name(&lowercase_name(path))).context(
        "bare voxels need a layout: open their header file, state `raw` with `dims` and `type`, \
         or name the file like head_256x256x128_uint8.raw",
    )?;
    let array = Array {
        axes: in_usual_order(layout.dims.map(u64::from)),
        sample: Sample::new(layout.scalar, layout.big_endian),
        parts: vec![Part::new(path, layout.offset, Encoding::Plain)],
        index_to_world: DAffine3::IDENTITY,
    };
    let opened = array.open("raw", options)?;
    let (promised, held) =
        (opened.header.grid.voxel_count() * layout.scalar.size() as u64, path.metadata()?.len());
    let rest = held.saturating_sub(promised);
    match options.raw {
        None => ensure!(promised == held, "its name promises {promised} bytes, but it has {held}"),
        Some(_) => ensure!(
            rest == layout.offset,
            "`raw` describes {promised} bytes after an offset of {}, but it has {held}; \
             correct `dims` or `type`, or state `offset: {rest}` if the voxels come last",
            layout.offset
        ),
    }
    Ok(opened)
}

/// Reads a name in the style of the Open SciVis Datasets, which are little-endian.
fn layout_in_name(name: &str) -> Option<RawLayout> {
    let words = || name.rsplit(['_', '.', ' ', '-']);
    let dims = words().find_map(|word| {
        word.split('x').map(|size| size.parse().ok()).collect::<Option<Vec<u32>>>()?.try_into().ok()
    })?;
    Some(RawLayout { dims, scalar: words().find_map(scalar_named)?, big_endian: false, offset: 0 })
}
