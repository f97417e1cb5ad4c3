//! NIfTI-1, NIfTI-2 and their ancestor Analyze 7.5.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DQuat, DVec3};

use super::Options;
use super::array::{Array, Axis, Part, Sample, in_usual_order};
use super::binary::Record;
use super::source::Opened;
use super::space::{RAS_TO_LPS, from_rows};
use super::text::{decode, has_ending};
use crate::volume::{Rescale, Scalar};

/// Where a version keeps its fields, and how wide it makes them.
struct Version {
    name: &'static str,
    length: usize,
    magic: usize,
    dim: (usize, Scalar),
    datatype: usize,
    intent_code: (usize, Scalar),
    vox_offset: (usize, Scalar),
    xyzt_units: (usize, Scalar),
    /// `qform_code` and `sform_code`.
    form_codes: (usize, Scalar),
    /// The type of the fields below.
    real: Scalar,
    pixdim: usize,
    /// `scl_slope` and `scl_inter`.
    scaling: usize,
    /// `quatern_b` to `qoffset_z`.
    qform: usize,
    srow: usize,
}

const VERSIONS: [Version; 2] = [
    Version {
        name: "NIfTI-1",
        length: 348,
        magic: 344,
        dim: (40, Scalar::I16),
        datatype: 70,
        intent_code: (68, Scalar::I16),
        vox_offset: (108, Scalar::F32),
        xyzt_units: (123, Scalar::U8),
        form_codes: (252, Scalar::I16),
        real: Scalar::F32,
        pixdim: 76,
        scaling: 112,
        qform: 256,
        srow: 280,
    },
    Version {
        name: "NIfTI-2",
        length: 540,
        magic: 4,
        dim: (16, Scalar::I64),
        datatype: 12,
        intent_code: (504, Scalar::I32),
        vox_offset: (168, Scalar::I64),
        xyzt_units: (500, Scalar::I32),
        form_codes: (344, Scalar::I32),
        real: Scalar::F64,
        pixdim: 104,
        scaling: 176,
        qform: 352,
        srow: 400,
    },
];

/// `NIFTI_INTENT_LABEL` and `NIFTI_INTENT_NEURONAME`.
const LABEL_INTENTS: [f64; 2] = [1002.0, 1003.0];

pub const ENDINGS: &[&str] = &["nii", "nii.gz", "hdr", "hdr.gz", "img", "img.gz"];

/// The extension in which Caret, Connectome Workbench and TotalSegmentator name labels lies within this.
const MAX_EXTENSIONS: u64 = 16 << 20;

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let header_path = header_path(path)?;
    let bytes = Part::whole_file(&header_path)?.first_bytes(540)?;
    let (version, record) = identify(&bytes)?;

    let magic = &bytes[version.magic..][..2];
    let is_analyze = !matches!(magic, b"n+" | b"ni");
    let [vox_offset] = record.numbers(version.vox_offset);
    ensure!(vox_offset >= 0.0, "its data offset {vox_offset} is not usable");
    let part = if magic == b"n+" {
        // The standard reads a smaller offset as the first byte after the header and its extension flag.
        Part::whole_file(&header_path)?.skipping((vox_offset as u64).max(version.length as u64 + 4))
    } else {
        Part::whole_file(&partner(path, "img")?)?.skipping(vox_offset as u64)
    };

    let [rank, sizes @ ..] = record.numbers::<8>(version.dim);
    ensure!((1.0..=7.0).contains(&rank), "it claims {rank} dimensions; NIfTI has 1 to 7");
    let sizes = &sizes[..rank as usize];
    ensure!(sizes.iter().all(|&size| size >= 1.0), "its dimensions {sizes:?} are not usable");
    let [datatype] = record.numbers((version.datatype, Scalar::I16));
    let (scalar, colors) = scalar_and_colors(datatype as i16)?;
    let mut axes = in_usual_order(sizes.iter().map(|&size| size as u64));
    axes.insert(0, (Axis::Channel, colors));

    let array = Array {
        axes,
        sample: Sample::new(scalar, record.big_endian),
        parts: vec![part.described_in(path)],
        index_to_world: index_to_world(version, record, rank as usize, is_analyze),
    };
    let mut opened = array.open(if is_analyze { "Analyze 7.5" } else { version.name }, options)?;
    let [slope, intercept] = record.numbers((version.scaling, version.real));
    if slope != 0.0 && slope.is_finite() && colors == 1 {
        opened.header.rescale =
            Rescale { slope, intercept: if intercept.is_finite() { intercept } else { 0.0 } };
    }
    opened.header.anatomical =
        !is_analyze && record.numbers::<2>(version.form_codes).iter().any(|&code| code > 0.0);
    let [intent] = record.numbers(version.intent_code);
    opened.header.labels = !is_analyze && (LABEL_INTENTS.contains(&intent) || label_table(path)?.is_some());
    Ok(opened)
}

/// The first field is the header's length, which gives away both version and byte order.
fn identify(bytes: &[u8]) -> Result<(&'static Version, Record<'_>)> {
    let first = *bytes.first_chunk().context("truncated: it is too short for a NIfTI header")?;
    for version in &VERSIONS {
        let big_endian = u32::from_be_bytes(first) as usize == version.length;
        if big_endian || u32::from_le_bytes(first) as usize == version.length {
            ensure!(bytes.len() >= version.length, "truncated: it ends inside its header");
            return Ok((version, Record { bytes, big_endian }));
        }
    }
    bail!("it is not a NIfTI file")
}

fn header_path(path: &Path) -> Result<PathBuf> {
    if has_ending(path, &["img", "img.gz"]) { partner(path, "hdr") } else { Ok(path.into()) }
}

/// The XML of the header extension that names the labels, if there is one.
pub fn label_table(path: &Path) -> Result<Option<String>> {
    let file = Part::whole_file(&header_path(path)?)?;
    let start = file.first_bytes(540)?;
    let (version, record) = identify(&start)?;
    let end = record.count(version.vox_offset.0, version.vox_offset.1).min(MAX_EXTENSIONS);
    let bytes = file.first_bytes(end)?;
    let extensions = decode(bytes.get(version.length..).unwrap_or_default());
    let inside = extensions.split_once("<LabelTable>").and_then(|(_, rest)| rest.split_once("</LabelTable>"));
    Ok(inside
        .filter(|(table, _)| table.contains("<Label "))
        .map(|(table, _)| format!("<table>{table}</table>")))
}

/// The other file of a pair.
fn partner(path: &Path, extension: &str) -> Result<PathBuf> {
    let unzipped = if has_ending(path, &["gz"]) { path.with_extension("") } else { path.into() };
    let endings = [extension.to_owned(), format!("{extension}.gz")];
    let endings = endings.into_iter().flat_map(|ending| [ending.clone(), ending.to_uppercase()]);
    let found = endings.map(|ending| unzipped.with_extension(ending)).find(|partner| partner.is_file());
    found.with_context(|| format!("its partner {} is missing", unzipped.with_extension(extension).display()))
}

fn scalar_and_colors(datatype: i16) -> Result<(Scalar, u64)> {
    Ok(match datatype {
        2 => (Scalar::U8, 1),
        4 => (Scalar::I16, 1),
        8 => (Scalar::I32, 1),
        16 => (Scalar::F32, 1),
        32 => (Scalar::F32, 2),
        64 => (Scalar::F64, 1),
        128 => (Scalar::U8, 3),
        256 => (Scalar::I8, 1),
        512 => (Scalar::U16, 1),
        768 => (Scalar::U32, 1),
        1024 => (Scalar::I64, 1),
        1280 => (Scalar::U64, 1),
        1792 => (Scalar::F64, 2),
        2304 => (Scalar::U8, 4),
        _ => bail!("its data type {datatype} is not supported"),
    })
}

/// The sform if there is one, else the qform, else the spacing alone.
fn index_to_world(version: &Version, record: Record, rank: usize, is_analyze: bool) -> DAffine3 {
    let [handedness, steps @ ..] = record.numbers::<4>((version.pixdim, version.real));
    let is_unset = |axis: usize| axis >= rank && !steps[axis].is_normal();
    let spacing =
        DVec3::from(std::array::from_fn(|axis| if is_unset(axis) { 1.0 } else { steps[axis].abs() }));
    if is_analyze {
        return DAffine3::from_scale(spacing);
    }
    let millimetres = match record.numbers::<1>(version.xyzt_units)[0] as u32 & 7 {
        1 => 1e3,
        3 => 1e-3,
        _ => 1.0,
    };
    let [qform_code, sform_code] = record.numbers(version.form_codes);
    let to_ras = if sform_code > 0.0 {
        let row = |row: usize| record.numbers((version.srow + row * 4 * version.real.size(), version.real));
        from_rows([0, 1, 2].map(row))
    } else if qform_code > 0.0 {
        let [b, c, d, x, y, z] = record.numbers((version.qform, version.real));
        let a = (1.0 - b * b - c * c - d * d).max(0.0).sqrt();
        let flip = DVec3::ONE.with_z(if handedness < 0.0 { -1.0 } else { 1.0 });
        let rotation = DQuat::from_xyzw(b, c, d, a).normalize();
        DAffine3::from_scale_rotation_translation(spacing * flip, rotation, DVec3::new(x, y, z))
    } else {
        return DAffine3::from_scale(spacing * millimetres);
    };
    DAffine3::from_scale(RAS_TO_LPS * millimetres) * to_ras
}
