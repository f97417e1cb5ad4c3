//! ITK's MetaImage: `.mha`, and `.mhd` with its data files.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DMat3, DVec3};

use super::Options;
use super::array::{Array, Axis, Encoding, Part, Sample, data_files, in_usual_order, is_list};
use super::source::Opened;
use super::space::padded;
use super::text::{Fields, Lines};
use crate::volume::{Rescale, Scalar};

/// The last entry of every header.
const DATA_FILE: &str = "ElementDataFile";

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let mut lines = Lines::open(path)?;
    let mut fields = Fields::default();
    while fields.get(DATA_FILE).is_none() {
        let line = lines.next()?.with_context(|| format!("its header has no `{DATA_FILE}`"))?;
        if let Some((name, value)) = line.split_once('=') {
            fields.insert(name, value);
        }
    }
    let sizes: Vec<u64> = fields.list("DimSize")?;
    let rank = fields.number("NDims")?.unwrap_or(sizes.len());
    ensure!(sizes.len() == rank, "`DimSize` has {} numbers, but `NDims` is {rank}", sizes.len());
    ensure!((1..=10).contains(&rank), "it claims {rank} dimensions; MetaImage has 1 to 10");
    let mut axes = in_usual_order(sizes);
    axes.insert(0, (Axis::Channel, fields.number("ElementNumberOfChannels")?.unwrap_or(1)));

    let (sample, encoding) = sample_and_encoding(&fields)?;
    let (files, start) = match fields.require(DATA_FILE)? {
        local if local.eq_ignore_ascii_case("LOCAL") => (vec![path.into()], lines.offset()),
        value => (data_files(path, value, &if is_list(value) { lines.rest()? } else { Vec::new() })?, 0),
    };
    let bytes = axes.iter().map(|&(_, size)| size).fold(sample.size(), u64::saturating_mul);
    let header_size: i64 = fields.number("HeaderSize")?.unwrap_or(0);
    let part = |file: &Path| match header_size {
        -1 if encoding == Encoding::Plain => Part::at_end(file, start, bytes / files.len() as u64),
        1.. => Part::new(file, header_size as u64, encoding),
        _ => Part::new(file, start, encoding),
    };
    let parts = files.iter().map(|file| part(file).described_in(path)).collect();
    let array = Array { axes, sample, parts, index_to_world: index_to_world(&fields, rank)? };
    let mut opened = array.open("MetaImage", options)?;
    opened.header.rescale = Rescale {
        slope: fields.number("ElementToIntensityFunctionSlope")?.unwrap_or(1.0),
        intercept: fields.number("ElementToIntensityFunctionOffset")?.unwrap_or(0.0),
    };
    let sides = starting_sides(opened.header.grid.index_to_world.matrix3);
    opened.header.anatomical = fields.get("AnatomicalOrientation") == Some(&sides);
    Ok(opened)
}

/// The side of the patient at which each axis starts. As in ITK, the matrix alone places the voxels, so
/// an `AnatomicalOrientation` that says otherwise is not believed.
fn starting_sides(steps: DMat3) -> String {
    let side = |step: DVec3| {
        let axis = step.abs().max_position();
        if step[axis] > 0.0 { ['R', 'A', 'I'][axis] } else { ['L', 'P', 'S'][axis] }
    };
    (0..3).map(|axis| side(steps.col(axis))).collect()
}

fn sample_and_encoding(fields: &Fields) -> Result<(Sample, Encoding)> {
    let flag = |name| fields.get(name).map(|value| value.starts_with(['T', 't', '1']));
    let scalar = match fields.require("ElementType")?.trim_end_matches("_ARRAY") {
        "MET_UCHAR" => Scalar::U8,
        "MET_CHAR" => Scalar::I8,
        "MET_USHORT" => Scalar::U16,
        "MET_SHORT" => Scalar::I16,
        "MET_UINT" | "MET_ULONG" => Scalar::U32,
        "MET_INT" | "MET_LONG" => Scalar::I32,
        "MET_ULONG_LONG" => Scalar::U64,
        "MET_LONG_LONG" => Scalar::I64,
        "MET_FLOAT" => Scalar::F32,
        "MET_DOUBLE" => Scalar::F64,
        other => bail!("the type `{other}` is not supported"),
    };
    if flag("BinaryData") == Some(false) {
        return Ok((Sample::native(scalar), Encoding::Text(scalar)));
    }
    let big_endian = flag("BinaryDataByteOrderMSB").or(flag("ElementByteOrderMSB")) == Some(true);
    let encoding = if flag("CompressedData") == Some(true) { Encoding::Zlib } else { Encoding::Plain };
    Ok((Sample::new(scalar, big_endian), encoding))
}

/// The matrix lists one axis's direction after another, in LPS.
fn index_to_world(fields: &Fields, rank: usize) -> Result<DAffine3> {
    let list =
        |names, count| fields.counted::<f64>(fields.spelling(names), count).map(Option::unwrap_or_default);
    let spacing = DVec3::from(padded(&list(&["ElementSpacing", "ElementSize"], rank)?, 1.0));
    let origin = DVec3::from(padded(&list(&["Offset", "Position", "Origin"], rank)?, 0.0));
    let mut directions = DMat3::IDENTITY;
    let matrix = list(&["TransformMatrix", "Orientation", "Rotation"], rank * rank)?;
    for (axis, direction) in matrix.chunks(rank).take(3).enumerate() {
        *directions.col_mut(axis) = padded(direction, 0.0).into();
    }
    Ok(DAffine3::from_mat3_translation(directions * DMat3::from_diagonal(spacing), origin))
}
