//! NetCDF, classic and 4, with the CF conventions for packing, missing values and coordinates.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use netcdf_reader::masked::MaskParams;
use netcdf_reader::{
    FileStorage, NcAttrValue, NcFile, NcGroup, NcSliceInfo, NcSliceInfoElem, NcType, NcVariable,
};

use super::Options;
use super::array::Axis;
use super::chunked::{self, Level};
use super::coordinates::{Coordinates, index_to_world};
use super::source::Opened;
use crate::volume::{Rescale, Scalar, Voxel, Voxels};
use crate::with_voxels;

/// What the library writes where a float was never set and no fill value is named.
const DEFAULT_FILL: f64 = 9.969_209_968_386_869e36;

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    // `NcFile::open` would map the file, and a mapped file that is cut short kills the process.
    let file = NcFile::from_storage(Arc::new(FileStorage::open(path)?))?;
    let mut candidates = Vec::new();
    collect(file.root_group()?, "", &mut candidates);
    candidates.retain(|(name, variable)| {
        let in_space = axes(&file, variable).iter().filter(|&&axis| axis == Axis::Space).count();
        let is_numeric =
            variable.dtype().is_primitive() && !matches!(variable.dtype(), NcType::Char | NcType::String);
        is_numeric && (in_space == 3 || in_space == 2 && options.variable.as_ref() == Some(name))
    });
    let names: Vec<&String> = candidates.iter().map(|(name, _)| name).collect();
    let (name, variable) = &candidates[options.variable_of(&names)?];

    let dimensions: Vec<_> =
        axes(&file, variable).into_iter().zip(variable.dimensions().iter().rev()).collect();
    let mut in_space = dimensions.iter().filter(|(axis, _)| *axis == Axis::Space);
    let coordinates =
        [(); 3].map(|()| in_space.next().and_then(|(_, dimension)| coordinates(&file, &dimension.name)));
    let axes: Vec<_> = dimensions.iter().map(|(axis, dimension)| (*axis, dimension.size)).collect();
    let chunk = chunk(&file, name, &axes);
    let (name, packing, scalar) = (name.clone(), Packing::of(variable), scalar(variable));
    let level = Level::new(axes, &chunk, scalar, options, move |ranges| {
        let slice =
            |range: &Range<u64>| NcSliceInfoElem::Slice { start: range.start, end: range.end, step: 1 };
        let stored = file.read_variable_slice_masked(
            &name,
            &NcSliceInfo { selections: ranges.iter().map(slice).collect() },
        )?;
        let stored = stored.as_slice().context("a chunk is not in row-major order")?;
        let mut voxels = Voxels::zeroed(scalar, 0);
        with_voxels!(&mut voxels, values => packing.unpack_all(stored, values));
        Ok(voxels)
    })?;
    chunked::open("NetCDF", vec![level], index_to_world(coordinates.map(Option::unwrap_or_default)))
}

/// The sizes of a chunk, fastest first. A variable without chunks is read slice by slice.
fn chunk(file: &NcFile, name: &str, axes: &[(Axis, u64)]) -> Vec<u64> {
    if let Some(Ok(first)) = file.iter_variable_chunks(name).ok().and_then(|mut chunks| chunks.next()) {
        return first.shape().iter().rev().copied().collect();
    }
    let across: Vec<usize> = (0..axes.len()).filter(|&place| axes[place].0 == Axis::Space).take(2).collect();
    (0..axes.len()).map(|place| if across.contains(&place) { axes[place].1 } else { 1 }).collect()
}

/// Small integers stay as they are, unless they are packed or may be missing.
fn scalar(variable: &NcVariable) -> Scalar {
    let is_converted = MaskParams::from_variable(variable).is_some()
        || ["scale_factor", "add_offset", "_Unsigned"].iter().any(|name| variable.attribute(name).is_some());
    match variable.dtype() {
        NcType::Byte | NcType::UByte | NcType::Short | NcType::UShort if is_converted => Scalar::F32,
        NcType::Byte => Scalar::I8,
        NcType::UByte => Scalar::U8,
        NcType::Short => Scalar::I16,
        NcType::UShort => Scalar::U16,
        NcType::Float => Scalar::F32,
        _ => Scalar::F64,
    }
}

fn collect<'a>(group: &'a NcGroup, prefix: &str, found: &mut Vec<(String, &'a NcVariable)>) {
    found.extend(group.variables.iter().map(|variable| (format!("{prefix}{}", variable.name()), variable)));
    for inner in &group.groups {
        collect(inner, &format!("{prefix}{}/", inner.name), found);
    }
}

fn text(variable: &NcVariable, attribute: &str) -> String {
    variable.attribute(attribute).and_then(|found| found.value.as_string()).unwrap_or_default().to_lowercase()
}

/// What each dimension counts, fastest first. Those beyond time and three of space are channels.
fn axes(file: &NcFile, variable: &NcVariable) -> Vec<Axis> {
    let mut axes = Vec::new();
    for dimension in variable.dimensions().iter().rev() {
        let coordinate = file.variable(&dimension.name).ok();
        let is_time = dimension.name.to_lowercase().ends_with("time")
            || coordinate.is_some_and(|it| text(it, "units").contains(" since ") || text(it, "axis") == "t");
        let has_room = axes.iter().filter(|&&axis| axis == Axis::Space).count() < 3;
        axes.push(match () {
            () if (is_time || dimension.is_unlimited && !has_room) && !axes.contains(&Axis::Time) => {
                Axis::Time
            }
            () if has_room && !is_time => Axis::Space,
            () => Axis::Channel,
        });
    }
    axes
}

fn coordinates(file: &NcFile, dimension: &str) -> Option<Coordinates> {
    let variable = file.coordinate_variable(dimension).ok()?;
    let is_pressure =
        matches!(text(variable, "units").as_str(), "pa" | "hpa" | "mb" | "mbar" | "millibar" | "millibars");
    let values = file.read_variable_unpacked(dimension).ok()?.into_iter().collect();
    Some(Coordinates { values, downward: is_pressure || text(variable, "positive") == "down" })
}

#[derive(Clone, Copy)]
struct Packing {
    rescale: Rescale,
    /// CF unpacks in the type of the attributes, which decides whether a packed zero comes out as zero.
    in_f32: bool,
}

impl Packing {
    fn of(variable: &NcVariable) -> Self {
        let [slope, intercept] =
            ["scale_factor", "add_offset"].map(|name| variable.attribute(name).map(|it| &it.value));
        let number =
            |value: Option<&NcAttrValue>, usual| value.and_then(NcAttrValue::as_f64).unwrap_or(usual);
        let rescale = Rescale { slope: number(slope, 1.0), intercept: number(intercept, 0.0) };
        Self { rescale, in_f32: matches!(slope, Some(NcAttrValue::Floats(_))) }
    }

    fn unpack_all<T: Voxel>(self, stored: &[f64], values: &mut Vec<T>) {
        values.extend(stored.iter().map(|&stored| T::from_f64(self.unpack(stored))));
    }

    fn unpack(self, stored: f64) -> f64 {
        match self {
            _ if stored == DEFAULT_FILL => f64::NAN,
            Self { rescale, in_f32: true } => {
                (stored as f32 * rescale.slope as f32 + rescale.intercept as f32).into()
            }
            Self { rescale, .. } => rescale.apply(stored),
        }
    }
}
