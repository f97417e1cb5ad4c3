//! OME-TIFF, whose XML says which page of which file is which plane.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use roxmltree::{Document, Node};

use super::Stack;
use super::page::TiffFile;
use crate::formats::Options;
use crate::formats::space::in_first_unit;
use crate::formats::xml::{elements, optional, required};

pub fn stack(file: TiffFile, options: &Options) -> Result<Stack> {
    let document = Document::parse(&file.description)?;
    let root = document.root_element();
    if let Some(master) = elements(root, "BinaryOnly").find_map(|node| node.attribute("MetadataFile")) {
        anyhow::bail!("it is part of a set that `{master}` describes");
    }
    let images: Vec<Node> = elements(root, "Pixels").collect();
    let names: Vec<String> = (0..images.len()).map(|number| number.to_string()).collect();
    let pixels = images[options.variable_of(&names)?];

    let samples = file.pages[0].shape.samples;
    let size = |axis: char| required::<u32>(pixels, &format!("Size{axis}")).map(u64::from);
    let sizes = HashMap::from([('C', size('C')?.div_ceil(samples)), ('Z', size('Z')?), ('T', size('T')?)]);
    let total = sizes.values().copied().fold(1, u64::saturating_mul);
    ensure!((1..1 << 32).contains(&total), "{total} planes is not a usable number");
    let order = pixels.attribute("DimensionOrder").unwrap_or_default();
    ensure!(
        order.len() == 5 && "XYCZT".chars().all(|axis| order.contains(axis)),
        "`DimensionOrder` is `{order}`"
    );
    let stride = |axis| {
        order
            .chars()
            .take_while(|&other| other != axis)
            .filter_map(|other| sizes.get(&other))
            .product::<u64>()
    };

    let (mut planes, mut others) = (BTreeMap::new(), HashMap::new());
    for data in elements(pixels, "TiffData") {
        // The identifier tells this file from others even after it has been renamed.
        let other = elements(data, "UUID").find(|uuid| uuid.text() != root.attribute("UUID"));
        let pages = match other.and_then(|uuid| uuid.attribute("FileName")).map(|name| others.entry(name)) {
            None => &file.pages,
            Some(Entry::Occupied(known)) => known.into_mut(),
            Some(Entry::Vacant(new)) => {
                let path = file.pages[0].path.with_file_name(new.key());
                new.insert(TiffFile::read(&path).with_context(|| path.display().to_string())?.pages)
            }
        };
        let mut first_plane = 0;
        for axis in ['C', 'Z', 'T'] {
            first_plane +=
                optional::<u64>(data, &format!("First{axis}"))?.unwrap_or(0).min(sizes[&axis]) * stride(axis);
        }
        let first_page = optional(data, "IFD")?;
        let count = optional(data, "PlaneCount")?.unwrap_or(first_page.map_or(usize::MAX, |_| 1));
        for (plane, page) in (first_plane..total).zip(pages.iter().skip(first_page.unwrap_or(0)).take(count))
        {
            planes.insert(['T', 'Z', 'C'].map(|axis| plane / stride(axis) % sizes[&axis]), page.clone());
        }
    }
    ensure!(planes.len() as u64 == total, "it promises {total} planes, but only {} are there", planes.len());

    let length = |axis| optional(pixels, &format!("PhysicalSize{axis}")).map(|length| length.unwrap_or(1.0));
    let units =
        ['X', 'Y', 'Z'].map(|axis| pixels.attribute(&*format!("PhysicalSize{axis}Unit")).or(Some("µm")));
    Ok(Stack {
        format: "OME-TIFF",
        pages: planes.into_values().collect(),
        channels: sizes[&'C'] as usize,
        depth: sizes[&'Z'] as usize,
        spacing: in_first_unit(DVec3::new(length('X')?, length('Y')?, length('Z')?), units),
    })
}
