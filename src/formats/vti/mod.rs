//! VTK's XML image data.

mod data;
mod outline;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat3, DVec3};

use super::Options;
use super::array::{Array, Axis, in_usual_order};
use super::source::Opened;
use outline::Outline;

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let outline = Outline::read(path)?;
    let kind = outline.file.get("type").context("it is not a VTK XML file")?;
    ensure!(kind == "ImageData", "it holds VTK {kind}, not ImageData");
    ensure!(outline.pieces.len() == 1, "it has {} pieces, and only one is supported", outline.pieces.len());
    let names: Vec<&str> =
        outline.arrays.iter().map(|array| array.fields.get("Name").unwrap_or("")).collect();
    let active =
        outline.arrays.iter().position(|array| array.is_active).filter(|_| options.variable.is_none());
    let array = &outline.arrays[active.map_or_else(|| options.variable_of(&names), Ok)?];

    let extent: Vec<i32> = outline.pieces[0].counted("Extent", 6)?.context("its piece has no `Extent`")?;
    let first = DVec3::from([0, 2, 4].map(|place| f64::from(extent[place])));
    let cells = DVec3::from([1, 3, 5].map(|place| f64::from(extent[place]))) - first;
    ensure!(cells.min_element() >= 0.0, "its extent {extent:?} is empty");
    let (sizes, first_center) = match array.on_cells {
        true => (cells.max(DVec3::ONE), first + cells.min(DVec3::ONE) / 2.0),
        false => (cells + 1.0, first),
    };
    let mut axes = in_usual_order(sizes.as_u64vec3().to_array());
    axes.insert(0, (Axis::Channel, array.fields.number("NumberOfComponents")?.unwrap_or(1)));
    let values = axes.iter().map(|&(_, size)| size).fold(1, u64::saturating_mul);

    let vector = |name| outline.image.counted(name, 3).map(|list| list.map(|list| DVec3::from_slice(&list)));
    let rows = outline.image.counted("Direction", 9)?;
    let directions = rows.map_or(DMat3::IDENTITY, |rows| DMat3::from_cols_slice(&rows).transpose());
    let index_to_world = DAffine3::from_mat3_translation(directions, vector("Origin")?.unwrap_or_default())
        * DAffine3::from_scale(vector("Spacing")?.unwrap_or(DVec3::ONE))
        * DAffine3::from_translation(first_center);
    let (sample, part) = data::locate(path, &outline, array, values)?;
    Array { axes, sample, parts: vec![part], index_to_world }
        .open("VTK image data", &options.within_variable())
}
