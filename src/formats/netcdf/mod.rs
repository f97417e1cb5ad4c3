//! NetCDF, classic and 4, with the CF conventions for packing, missing values and coordinates.

mod weather;
mod wrf;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use netcdf_reader::masked::MaskParams;
use netcdf_reader::{
    FileStorage, NcAttrValue, NcFile, NcGroup, NcSliceInfo, NcSliceInfoElem, NcType, NcVariable,
};

use super::Options;
use super::array::Axis;
use super::chunked::{self, Level};
use super::coordinates::{Coordinates, index_to_world};
use super::source::{MAX_EDGE, Opened, buffer_size};
use crate::volume::weather::{Variable, pascals_in};
use crate::volume::{Rescale, Scalar, Voxel, Voxels};
use crate::with_voxels;

/// What the library writes where a float was never set and no fill value is named.
const DEFAULT_FILL: f64 = 9.969_209_968_386_869e36;

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    // `NcFile::open` would map the file, and a mapped file that is cut short kills the process.
    let file = NcFile::from_storage(Arc::new(FileStorage::open(path)?))?;
    let fields = fields(&file)?;
    let is_offered = |field: &&Field| {
        in_space(&file, field.stored).len() == 3 || options.variable.as_ref() == Some(&field.variable.name)
    };
    let offered: Vec<_> = fields.iter().filter(is_offered).collect();
    let variables: Vec<_> = offered.iter().map(|field| &field.variable).collect();
    let field = offered[options.weather_variable_of(&variables)?];
    let weather = weather::describe(&file, field, &fields);

    let mut dimensions = in_space(&file, field.stored).into_iter();
    let coordinates = [(); 3].map(|()| dimensions.next().and_then(|name| coordinates(&file, name)));
    let (axes, name, derived) = (field.axes(&file), field.variable.name.clone(), field.derived);
    let (chunk, scalar) = match derived {
        Some(_) => (chunk(&file, field.stored.name(), &axes), Scalar::F32),
        None => (chunk(&file, &name, &axes), scalar(field.stored)),
    };
    let level = Level::new(axes, &chunk, scalar, options, move |ranges| {
        let (physical, mut voxels) = (read_field(&file, &name, derived, ranges)?, Voxels::zeroed(scalar, 0));
        with_voxels!(&mut voxels, values => convert(&physical, values));
        Ok(voxels)
    })?;
    let index_to_world = index_to_world(coordinates.map(Option::unwrap_or_default));
    Ok(chunked::open("NetCDF", vec![level], index_to_world)?.with_weather(weather))
}

fn convert<T: Voxel>(physical: &[f64], values: &mut Vec<T>) {
    values.extend(physical.iter().map(|&value| T::from_f64(value)));
}

/// Numbers over two or three axes of space.
struct Field<'a> {
    variable: Variable,
    /// The variable itself, or for a derived one a variable of its shape.
    stored: &'a NcVariable,
    derived: Option<wrf::Derived>,
}

fn fields(file: &NcFile) -> Result<Vec<Field<'_>>> {
    let mut all = Vec::new();
    collect(file.root_group()?, "", &mut all);
    all.retain(|(_, it)| it.dtype().is_primitive() && !matches!(it.dtype(), NcType::Char | NcType::String));
    let stored = all.into_iter().map(|(name, stored)| Field {
        variable: weather::variable(file, &name, stored),
        stored,
        derived: None,
    });
    Ok(stored.chain(wrf::fields(file)).filter(|field| in_space(file, field.stored).len() >= 2).collect())
}

impl Field<'_> {
    /// Each axis and its size, fastest first.
    fn axes(&self, file: &NcFile) -> Vec<(Axis, u64)> {
        let sizes = self.stored.dimensions().iter().rev().map(|dimension| dimension.size);
        axes(file, self.stored).into_iter().zip(sizes).collect()
    }

    /// Its size in space.
    fn size(&self, file: &NcFile) -> [u64; 3] {
        let mut in_space = self.axes(file).into_iter().filter(|(axis, _)| *axis == Axis::Space);
        [(); 3].map(|()| in_space.next().map_or(1, |(_, size)| size))
    }

    /// A box of the first time step and channel.
    fn first_box(&self, file: &NcFile, spans: [Range<u64>; 3]) -> Result<Vec<f64>> {
        buffer_size("one slice", &[spans[0].end - spans[0].start, spans[1].end - spans[1].start, 8])?;
        let mut spans = spans.into_iter();
        let range = |axis| if axis == Axis::Space { spans.next().unwrap_or_default() } else { 0..1 };
        let mut ranges: Vec<_> = axes(file, self.stored).into_iter().map(range).collect();
        ranges.reverse();
        read_field(file, &self.variable.name, self.derived, &ranges)
    }
}

fn read_field(
    file: &NcFile,
    name: &str,
    derived: Option<wrf::Derived>,
    ranges: &[Range<u64>],
) -> Result<Vec<f64>> {
    derived.map_or_else(|| read_box(file, name, ranges), |derived| derived.read(file, ranges))
}

/// The physical values of a stored variable in a box, given as a range for each axis, slowest first.
fn read_box(file: &NcFile, name: &str, ranges: &[Range<u64>]) -> Result<Vec<f64>> {
    let slice = |range: &Range<u64>| NcSliceInfoElem::Slice { start: range.start, end: range.end, step: 1 };
    let selection = NcSliceInfo { selections: ranges.iter().map(slice).collect() };
    let stored = file.read_variable_slice_masked(name, &selection)?;
    // The library cuts a box down to the variable, which may be smaller than the one it goes with.
    let sizes = ranges.iter().map(|range| (range.end - range.start) as usize);
    ensure!(sizes.eq(stored.shape().iter().copied()), "the variable `{name}` is smaller than its grid");
    ensure!(stored.is_standard_layout(), "a chunk is not in row-major order");
    let (packing, (mut values, _)) = (Packing::of(file.variable(name)?), stored.into_raw_vec_and_offset());
    values.iter_mut().for_each(|value| *value = packing.unpack(*value));
    Ok(values)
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

fn attribute(variable: &NcVariable, name: &str) -> String {
    variable.attribute(name).and_then(|found| found.value.as_string()).unwrap_or_default().trim().into()
}

/// An attribute in lower case.
fn text(variable: &NcVariable, name: &str) -> String {
    attribute(variable, name).to_lowercase()
}

/// The names of the dimensions that lie in space, fastest first.
fn in_space<'a>(file: &NcFile, variable: &'a NcVariable) -> Vec<&'a str> {
    let dimensions = axes(file, variable).into_iter().zip(variable.dimensions().iter().rev());
    dimensions.filter(|(axis, _)| *axis == Axis::Space).map(|(_, it)| it.name.as_str()).collect()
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

fn coordinate_values(file: &NcFile, dimension: &str) -> Option<Vec<f64>> {
    file.coordinate_variable(dimension).ok()?;
    along_axis(file, dimension)
}

/// All values of a variable, unless it is longer than an axis can be. A few bytes can declare gigabytes.
fn along_axis(file: &NcFile, name: &str) -> Option<Vec<f64>> {
    let sizes = file.variable(name).ok()?.dimensions().iter().map(|dimension| dimension.size);
    if sizes.fold(1, u64::saturating_mul) > MAX_EDGE {
        return None;
    }
    Some(file.read_variable_unpacked(name).ok()?.into_iter().collect())
}

fn coordinates(file: &NcFile, dimension: &str) -> Option<Coordinates> {
    let variable = file.variable(dimension).ok()?;
    let downward = pascals_in(&text(variable, "units")).is_some() || text(variable, "positive") == "down";
    Some(Coordinates { values: coordinate_values(file, dimension)?, downward })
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
