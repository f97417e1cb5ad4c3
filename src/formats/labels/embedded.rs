//! Label tables inside volume files.

use std::path::Path;

use anyhow::Result;
use roxmltree::{Document, Node};
use serde::Deserialize;

use super::Label;
use crate::formats::nrrd::Nrrd;
use crate::formats::xml::{elements, optional, required};
use crate::formats::{nifti, vrdf};

/// The segments in one layer of a 3D Slicer segmentation.
pub fn in_nrrd(path: &Path, layer: u32) -> Result<Vec<Label>> {
    let pairs = Nrrd::read(path)?.pairs;
    let mut labels = Vec::new();
    for segment in (0..).take_while(|segment| pairs.get(&format!("Segment{segment}_ID")).is_some()) {
        let key = |name| format!("Segment{segment}_{name}");
        // Before segments shared layers, each had its own and the value 1.
        if pairs.number(&key("Layer"))?.unwrap_or(segment) == layer {
            let color = pairs.counted(&key("Color"), 3)?.and_then(|color| color.try_into().ok());
            let value = pairs.number(&key("LabelValue"))?.unwrap_or(1);
            labels.push(Label::new(value, pairs.get(&key("Name")).unwrap_or_default(), color));
        }
    }
    Ok(labels)
}

pub fn in_nifti(path: &Path) -> Result<Vec<Label>> {
    let Some(table) = nifti::label_table(path)? else { return Ok(Vec::new()) };
    let label = |node: Node| {
        let color = [required(node, "Red")?, required(node, "Green")?, required(node, "Blue")?];
        let label = Label::new(required(node, "Key")?, node.text().unwrap_or_default().trim(), Some(color));
        Ok(Label { opacity: optional(node, "Alpha")?, ..label })
    };
    elements(Document::parse(&table)?.root(), "Label").map(label).collect()
}

#[derive(Deserialize)]
struct VrdfTable {
    #[serde(default)]
    entries: Vec<VrdfEntry>,
}

#[derive(Deserialize)]
struct VrdfEntry {
    /// The format's own writer prints `1.0`.
    label: f64,
    #[serde(default)]
    name: String,
    color: Option<[f32; 3]>,
    alpha: Option<f32>,
}

pub fn in_vrdf(path: &Path) -> Result<Vec<Label>> {
    let VrdfTable { entries } = vrdf::transfer_function(path)?;
    let label = |entry: VrdfEntry| Label {
        opacity: entry.alpha,
        ..Label::new(entry.label as i64, &entry.name, entry.color)
    };
    Ok(entries.into_iter().map(label).collect())
}
