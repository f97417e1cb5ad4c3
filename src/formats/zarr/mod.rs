//! OME-Zarr up to 0.5, and plain Zarr arrays, in a local folder.

mod multiscale;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use zarrs::array::{Array, ArrayBytes, ArrayShardedExt, ArraySubset};
use zarrs::filesystem::FilesystemStore;

use super::Options;
use super::array::{Axis, Sample, in_usual_order, scalar_named};
use super::chunked::{self, Level};
use super::source::Opened;
use crate::volume::{Scalar, Voxels};
use multiscale::Multiscale;

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let path = std::path::absolute(path)?;
    let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
    let image = Multiscale::find(folder, options)?;
    let store = Arc::new(FilesystemStore::new(&image.folder)?);
    let open_level = |name: &String| {
        let name = format!("/{name}");
        let array = Array::open(store.clone(), &name).map_err(Into::into);
        array
            .and_then(|array| level(array, image.axes.as_deref(), options))
            .with_context(|| format!("array `{name}`"))
    };
    let levels = image.levels.iter().map(open_level).collect::<Result<_>>()?;
    let mut opened = chunked::open(image.format, levels, image.index_to_world)?;
    opened.header.labels = image.labels;
    Ok(opened)
}

/// `kinds` says what each dimension counts, slowest first.
fn level(array: Array<FilesystemStore>, kinds: Option<&[Axis]>, options: &Options) -> Result<Level> {
    let (rank, sizes) = (array.shape().len(), array.shape().iter().rev().copied());
    let axes = match kinds {
        Some(kinds) => {
            ensure!(kinds.len() == rank, "it has {rank} dimensions for {} axes", kinds.len());
            kinds.iter().rev().copied().zip(sizes).collect()
        }
        None => in_usual_order(sizes),
    };
    let chunk = array.effective_subchunk_shape().map_or_else(|| array.chunk_shape(&vec![0; rank]), Ok)?;
    let chunk: Vec<u64> = chunk.iter().rev().map(|size| size.get()).collect();
    let sample = sample(&serde_json::to_value(array.metadata())?)?;
    Level::new(axes, &chunk, sample.scalar, options, move |ranges| {
        let stored: ArrayBytes = array.retrieve_array_subset(&ArraySubset::new_with_ranges(ranges))?;
        let stored = stored.into_fixed()?;
        let needs_widening = sample != Sample::native(sample.scalar);
        Ok(if needs_widening { sample.values(&stored) } else { Voxels::U8(stored.into_owned()) })
    })
}

/// Decoded chunks are in this machine's byte order, whatever the metadata says.
fn sample(metadata: &serde_json::Value) -> Result<Sample> {
    let name = metadata["data_type"].as_str().or(metadata["dtype"].as_str()).unwrap_or("structured");
    let stored = match name {
        "bool" => Sample::native(Scalar::U8),
        "float16" => Sample::half_float(false),
        _ => scalar_named(name).map(Sample::native).map_or_else(|| Sample::from_type_code(name), Ok)?,
    };
    Ok(stored.in_native_order())
}
