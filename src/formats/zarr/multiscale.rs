//! The OME metadata that says which arrays make an image, and where it lies.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DVec3};
use serde::Deserialize;
use serde_json::Value;

use crate::formats::Options;
use crate::formats::array::Axis;
use crate::formats::space::{in_first_unit, padded};
use crate::formats::text::read_text;

/// An image and its resolution levels.
pub struct Multiscale {
    pub format: &'static str,
    pub folder: PathBuf,
    /// The arrays' paths within the folder, finest first.
    pub levels: Vec<String>,
    /// What each dimension counts, slowest first, if the metadata says.
    pub axes: Option<Vec<Axis>>,
    pub index_to_world: DAffine3,
    pub labels: bool,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    axes: Vec<Value>,
    datasets: Vec<Dataset>,
    #[serde(default, rename = "coordinateTransformations")]
    transforms: Vec<Transform>,
}

#[derive(Deserialize)]
struct Dataset {
    path: String,
    #[serde(default, rename = "coordinateTransformations")]
    transforms: Vec<Transform>,
}

#[derive(Deserialize)]
struct Transform {
    scale: Option<Vec<f64>>,
    translation: Option<Vec<f64>>,
}

/// Before version 0.3 every image had these axes.
const IMPLIED_AXES: [&str; 5] = ["t", "c", "z", "y", "x"];

impl Multiscale {
    /// The image or array in a folder, or the chosen one of those in the folders below it.
    pub fn find(folder: &Path, options: &Options) -> Result<Self> {
        let mut found = Vec::new();
        search(folder, 4, &mut found)?;
        found.sort();
        let name =
            |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let names: Vec<String> = found.iter().map(name).collect();
        let chosen =
            if names == [""] { options.check_no_variable().map(|()| 0) } else { options.variable_of(&names) };
        let folder = found.swap_remove(chosen?);
        let (_, attributes) = metadata(&folder)?;
        let labels = attributes.get("image-label").is_some();
        let (levels, index_to_world) = (vec![String::new()], DAffine3::IDENTITY);
        let plain = Self { format: "Zarr", folder, levels, axes: None, index_to_world, labels };
        let Some(entry) = attributes["multiscales"].get(0) else { return Ok(plain) };
        plain.described_by(Entry::deserialize(entry)?).context("in its `multiscales`")
    }

    fn described_by(self, mut entry: Entry) -> Result<Self> {
        if entry.axes.is_empty() {
            entry.axes = IMPLIED_AXES.map(Value::from).into();
        }
        let kind = |axis: &Value| match axis["type"].as_str().or(axis["name"].as_str()).or(axis.as_str()) {
            Some("space" | "x" | "y" | "z") => Axis::Space,
            Some("time" | "t") => Axis::Time,
            _ => Axis::Channel,
        };
        let axes: Vec<Axis> = entry.axes.iter().map(kind).collect();
        let in_space: Vec<usize> =
            (0..axes.len()).rev().filter(|&place| axes[place] == Axis::Space).collect();
        let spatial = |values: &[f64], fill| {
            ensure!(
                values.len() == axes.len(),
                "a transformation has {} numbers for {} axes",
                values.len(),
                axes.len()
            );
            Ok(DVec3::from(padded(&in_space.iter().map(|&place| values[place]).collect::<Vec<_>>(), fill)))
        };
        let mut index_to_world = DAffine3::IDENTITY;
        for transform in
            entry.datasets.iter().take(1).flat_map(|finest| &finest.transforms).chain(&entry.transforms)
        {
            if let Some(scale) = &transform.scale {
                index_to_world = DAffine3::from_scale(spatial(scale, 1.0)?) * index_to_world;
            }
            if let Some(translation) = &transform.translation {
                index_to_world.translation += spatial(translation, 0.0)?;
            }
        }
        let units = [0, 1, 2].map(|axis| entry.axes[*in_space.get(axis)?]["unit"].as_str());
        index_to_world = DAffine3::from_scale(in_first_unit(DVec3::ONE, units)) * index_to_world;
        let levels = entry.datasets.into_iter().map(|dataset| dataset.path).collect();
        Ok(Self { format: "OME-Zarr", levels, axes: Some(axes), index_to_world, ..self })
    }
}

/// Whether a folder is an array, and its OME attributes.
fn metadata(folder: &Path) -> Result<(bool, Value)> {
    let json = |name| -> Result<Value> {
        let path = folder.join(name);
        let text = if path.is_file() { read_text(&path)? } else { "null".into() };
        serde_json::from_str(&text).with_context(|| format!("in {name}"))
    };
    let version_3 = json("zarr.json")?;
    let attributes = if version_3.is_null() { json(".zattrs")? } else { version_3["attributes"].clone() };
    let is_array = version_3["node_type"] == "array" || folder.join(".zarray").is_file();
    Ok((is_array, attributes.get("ome").unwrap_or(&attributes).clone()))
}

/// Series, plates and plain groups keep their images in folders below them.
fn search(folder: &Path, depth: u32, found: &mut Vec<PathBuf>) -> Result<()> {
    let (is_array, attributes) = metadata(folder)?;
    if is_array || attributes.get("multiscales").is_some() {
        found.push(folder.into());
    } else if depth > 0 {
        for inner in folder.read_dir()?.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()) {
            search(&inner, depth - 1, found)?;
        }
    }
    Ok(())
}
