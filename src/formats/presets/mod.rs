//! Transfer functions: those built in, and those that 3D Slicer, ParaView, Inviwo and VRDF save.

mod built_in;
mod curve;
mod inviwo;
mod paraview;
mod slicer;
mod vrdf;

use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::source::blame;
use super::text::{has_ending, read_text};
use crate::{Result, suggest};
pub use built_in::{built_in, names};
#[cfg(feature = "gui")]
pub(crate) use curve::{Node, merge_nodes};

/// The extensions of the files that [`read`] takes, VRDF volumes aside.
pub const EXTENSIONS: &[&str] = &["vp", "json", "xml", "mrml", "itf"];

/// A transfer function.
#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    /// Its own name, or else its file's.
    pub name: String,
    /// Sorted by value and linear in between. A repeated value is a step.
    pub points: Vec<Point>,
    /// The length over which an opacity is gathered, if the preset says.
    pub unit: Option<f64>,
    /// Whether values are fractions of the data's range, from 0 to 1.
    pub relative: bool,
    /// Whether that range leaves out the background and outliers.
    pub above_background: bool,
    /// Whether the opacities mean anything. In a colour map they are all 1.
    pub has_opacity: bool,
    /// Factors on opacity, by rising length of the gradient from 0. As in VTK, a length is the change of value
    /// over the mean voxel spacing. Empty if every factor is 1.
    pub gradient_opacity: Vec<(f64, f32)>,
}

/// Colour and opacity at one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// A physical value, or a fraction of the range.
    pub value: f64,
    /// Red, green and blue, from 0 to 1.
    pub color: [f32; 3],
    /// From 0 to 1.
    pub opacity: f32,
}

/// A name from a file, and its preset. One that cannot be read does not spoil the others.
type Entry = (String, anyhow::Result<Preset>);

/// Whether a file's name is that of a preset file and not of a volume.
pub fn is_preset_file(path: &Path) -> bool {
    has_ending(path, EXTENSIONS) && !path.ends_with("zarr.json")
}

/// Reads a preset file. `name` chooses among several, in any case.
pub fn read(path: &Path, name: Option<&str>) -> Result<Preset> {
    blame(path, || {
        let mut entries = entries(path)?;
        let names: Vec<&str> = entries.iter().map(|(name, _)| name.as_str()).collect();
        let place = match name {
            None if names.len() == 1 => 0,
            None => bail!("it holds several presets; choose one of `{}`", names.join("`, `")),
            Some(name) => (names.iter().position(|other| *other == name))
                .or_else(|| names.iter().position(|other| other.eq_ignore_ascii_case(name)))
                .with_context(|| format!("there is no preset `{name}`; {}", suggest(name, &names)))?,
        };
        let (name, preset) = entries.swap_remove(place);
        Ok(Preset { name: name.clone(), ..preset.with_context(|| format!("preset `{name}`"))? })
    })
}

/// The names of the presets in a file.
pub fn names_in(path: &Path) -> Result<Vec<String>> {
    blame(path, || Ok(entries(path)?.into_iter().map(|(name, _)| name).collect()))
}

/// Each name in a file, with its preset or the reason why that cannot be read.
pub fn all_in(path: &Path) -> Result<Vec<(String, Result<Preset>)>> {
    let named = |(name, preset): Entry| (name.clone(), blame(path, || Ok(Preset { name, ..preset? })));
    blame(path, || Ok(entries(path)?.into_iter().map(named).collect()))
}

fn entries(path: &Path) -> anyhow::Result<Vec<Entry>> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let alone = |preset| vec![(stem.trim_end_matches(".vp").to_owned(), preset)];
    let entries = match () {
        () if has_ending(path, &["vrdf"]) => alone(vrdf::read(path)),
        () if has_ending(path, &["vp"]) => alone(slicer::from_lines(&read_text(path)?)),
        () if has_ending(path, &["itf"]) => alone(inviwo::parse(&read_text(path)?)),
        () if has_ending(path, &["xml", "mrml"]) => slicer::from_scene(path)?,
        () if has_ending(path, &["json"]) => match json(path)? {
            json if json.get("volumeProperties").is_some() => alone(slicer::from_json(&json)),
            json => paraview::entries(&json),
        },
        () => bail!("unknown kind of preset; the known endings are .{}", EXTENSIONS.join(", .")),
    };
    ensure!(!entries.is_empty(), "it holds no transfer function");
    Ok(entries)
}

/// ParaView's own list of colour maps has a trailing comma, which strict JSON forbids.
fn json(path: &Path) -> anyhow::Result<serde_json::Value> {
    Ok(serde_json_lenient::from_str(&read_text(path)?)?)
}
