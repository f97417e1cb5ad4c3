//! Label tables: the name and colour that go with each number of a label map.

mod embedded;
mod tables;

use std::path::Path;

use anyhow::ensure;

use super::generators::phantom_labels;
use super::source::blame;
use super::text::{has_ending, lowercase_name};
use super::{Generator, Options, nifti, nrrd};
use crate::Result;

/// One row of a label table.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Label {
    /// The number in the volume.
    pub value: i64,
    /// Empty if the table gives none.
    pub name: String,
    /// Red, green and blue from 0 to 1, if the table gives them.
    pub color: Option<[f32; 3]>,
    /// From 0 to 1, if the table gives it.
    pub opacity: Option<f32>,
    /// False only if the table hides the label.
    pub visible: bool,
}

impl Label {
    pub(super) fn new(value: i64, name: &str, color: Option<[f32; 3]>) -> Self {
        Self { value, name: name.into(), color, opacity: None, visible: true }
    }
}

/// Whether a file's name is that of a label table.
pub fn is_table_file(path: &Path) -> bool {
    has_ending(path, &["txt", "lut", "label", "ctbl"])
}

/// Reads an ITK-SNAP, FreeSurfer, 3D Slicer or MRIcron table, or the one inside a volume file.
/// The rows are sorted by value.
pub fn read(path: &Path) -> Result<Vec<Label>> {
    blame(path, || {
        let labels = inside(path, &Options::default())?.map_or_else(|| tables::read(path), Ok)?;
        ensure!(!labels.is_empty(), "it names no labels");
        checked(labels)
    })
}

/// The table that comes with a volume: inside it, or in MRIcron's files beside it. Empty if there is none.
pub fn of_volume(path: &Path, options: &Options) -> Result<Vec<Label>> {
    let labels = blame(path, || checked(inside(path, options)?.unwrap_or_default()))?;
    if !labels.is_empty() || !has_ending(path, nifti::ENDINGS) {
        return Ok(labels);
    }
    // MRIcron pairs `atlas.nii.gz` with `atlas.nii.txt` and `atlas.nii.lut`.
    let unzipped = if lowercase_name(path).ends_with(".gz") { path.with_extension("") } else { path.into() };
    let beside = ["txt", "lut"].map(|ending| unzipped.with_added_extension(ending));
    beside.iter().find(|table| table.is_file()).map_or(Ok(Vec::new()), |table| read(table))
}

/// The table of a generated volume. Empty unless it is a label map.
pub fn of_generator(generator: Generator) -> Vec<Label> {
    if generator == Generator::PhantomLabels { phantom_labels::table() } else { Vec::new() }
}

/// Nothing if the file is not of a kind that can hold both voxels and a table.
fn inside(path: &Path, options: &Options) -> anyhow::Result<Option<Vec<Label>>> {
    Ok(Some(match () {
        #[cfg(feature = "dicom")]
        () if super::dicom::is_dicom(path) => super::dicom::segments(path)?,
        () if has_ending(path, nrrd::ENDINGS) => embedded::in_nrrd(path, options.channel.unwrap_or(0))?,
        () if has_ending(path, nifti::ENDINGS) => embedded::in_nifti(path)?,
        () if has_ending(path, &["vrdf"]) => embedded::in_vrdf(path)?,
        () => return Ok(None),
    }))
}

fn checked(mut labels: Vec<Label>) -> anyhow::Result<Vec<Label>> {
    for Label { value, color, opacity, .. } in &labels {
        let in_range = color.iter().flatten().chain(opacity).all(|part| (0.0..=1.0).contains(part));
        ensure!(in_range, "the colour or opacity of label {value} is out of range");
    }
    labels.sort_by_key(|label| label.value);
    Ok(labels)
}
