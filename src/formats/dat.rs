//! The `.dat` headers of Voreen and Inviwo.

use std::path::Path;

use anyhow::{Context, Result, bail};
use glam::{DAffine3, DVec3};

use super::Options;
use super::array::{Array, Axis, Encoding, Part, Sample, in_usual_order, scalar_named};
use super::source::Opened;
use super::text::{Fields, Lines};
use crate::volume::Scalar;

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let lines = Lines::open(path)?.rest()?;
    let fields = Fields::from_lines(lines.iter().filter_map(|line| line.split('#').next()), ':');
    let file = fields.get(fields.spelling(&["RawFile", "ObjectFileName"]));
    let file =
        file.context("it is not a Voreen or Inviwo header: it has no `RawFile` or `ObjectFileName`")?;
    let sizes = fields.counted(fields.spelling(&["Resolution", "Dimensions"]), 3)?;
    let sizes: Vec<u64> = sizes.context("its header has no `Resolution`")?;
    let (sample, channels) = sample_and_channels(&fields)?;
    let frames = fields.number("Sequences")?.unwrap_or(1);
    let mut axes = in_usual_order(sizes.iter().copied().chain([frames]));
    axes.insert(0, (Axis::Channel, channels));
    let offset = fields.number("ByteOffset")?.unwrap_or(0);
    let part =
        Part::new(&path.with_file_name(file.trim_matches('"')), offset, Encoding::Plain).described_in(path);
    let index_to_world = index_to_world(&fields, DVec3::from([0, 1, 2].map(|axis| sizes[axis] as f64)))?;
    Array { axes, sample, parts: vec![part], index_to_world }.open("Voreen or Inviwo", options)
}

/// Voreen counts channels in `ObjectModel`, Inviwo in formats such as `Vec3UINT8`.
fn sample_and_channels(fields: &Fields) -> Result<(Sample, u64)> {
    let big_endian =
        match fields.get("ByteOrder").map(|order| order.to_lowercase().replace('-', "")).as_deref() {
            None | Some("littleendian") => false,
            Some("bigendian") => true,
            Some(other) => bail!("`ByteOrder` must be LittleEndian or BigEndian, not `{other}`"),
        };
    let format = fields.require("Format")?.to_lowercase();
    let vector = format.strip_prefix("vec").and_then(|rest| rest.split_at_checked(1));
    let (channels, name) = match (vector, fields.get("ObjectModel").map(str::to_uppercase).as_deref()) {
        (Some((count @ ("2" | "3" | "4"), name)), _) => (count.parse()?, name),
        (_, Some(model @ ("LA" | "RGB" | "RGBA"))) => (model.len() as u64, format.as_str()),
        _ => (1, format.as_str()),
    };
    let scalar = match name {
        "uchar" => Scalar::U8,
        "char" => Scalar::I8,
        "ushort" | "ushort_12" => Scalar::U16,
        "short" => Scalar::I16,
        "uint" => Scalar::U32,
        "int" => Scalar::I32,
        "float" => Scalar::F32,
        "double" => Scalar::F64,
        "float16" => return Ok((Sample::half_float(big_endian), channels)),
        sized => scalar_named(sized).with_context(|| format!("the format `{format}` is not supported"))?,
    };
    Ok((Sample::new(scalar, big_endian), channels))
}

/// Inviwo's basis vectors span the whole box, and its `Offset` is the box's corner.
fn index_to_world(fields: &Fields, sizes: DVec3) -> Result<DAffine3> {
    let vector = |name: &str| anyhow::Ok(fields.counted(name, 3)?.map(|list| DVec3::from_slice(&list)));
    let mut to_world =
        DAffine3::from_scale(vector("SliceThickness")?.or(vector("Spacing")?).unwrap_or(DVec3::ONE));
    for axis in 0..3 {
        if let Some(edge) = vector(&format!("BasisVector{}", axis + 1))? {
            *to_world.matrix3.col_mut(axis) = edge / sizes[axis];
        }
    }
    if let Some(corner) = vector("Offset")? {
        to_world.translation = corner + to_world.matrix3 * DVec3::splat(0.5);
    }
    Ok(to_world)
}
