//! NetCDF, classic and 4, with the CF conventions for packing, missing values and coordinates.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use netcdf_reader::{
    FileStorage, NcAttrValue, NcFile, NcGroup, NcSliceInfo, NcSliceInfoElem, NcType, NcVariable,
};

use super::Options;
use super::array::Axis;
use super::coordinates::{Coordinates, index_to_world};
use super::source::{Opened, Planes, dims};
use super::space::padded;
use crate::volume::{Grid, Header, Lattice, Rescale, Scalar, Voxels};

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

    let axes: Vec<_> = axes(&file, variable).into_iter().zip(variable.dimensions().iter().rev()).collect();
    let of_kind = |kind| axes.iter().filter(move |(axis, _)| *axis == kind).map(|(_, dimension)| *dimension);
    let count = |kind| of_kind(kind).map(|dimension| dimension.size).fold(1, u64::saturating_mul);
    let dims = dims(padded(&of_kind(Axis::Space).map(|dimension| dimension.size).collect::<Vec<_>>(), 1))?;
    let mut in_space = of_kind(Axis::Space);
    let coordinates =
        [(); 3].map(|()| in_space.next().and_then(|dimension| coordinates(&file, &dimension.name)));
    let grid = Grid { dims, index_to_world: index_to_world(coordinates.map(Option::unwrap_or_default)) };
    let fits_f32 = variable.dtype().size()? <= 2 || *variable.dtype() == NcType::Float;
    let scalar = if fits_f32 { Scalar::F32 } else { Scalar::F64 };
    let header = Header { frames: count(Axis::Time).try_into()?, ..Header::new("NetCDF", grid, scalar) };

    let channel = options.channel_of(count(Axis::Channel))?;
    let axes = axes.iter().map(|(axis, dimension)| (*axis, dimension.size)).collect();
    let (name, packing) = (name.clone(), Packing::of(variable));
    Ok(Opened::new(header, Variable { file, name, axes, channel, scalar, packing }))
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

struct Variable {
    file: NcFile,
    name: String,
    axes: Vec<(Axis, u64)>,
    channel: u64,
    scalar: Scalar,
    packing: Packing,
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

impl Planes for Variable {
    fn plane(&self, frame: u32, plane: Lattice) -> Result<Voxels> {
        let (mut in_space, mut channel) = (0, self.channel);
        let mut select = |&(axis, size): &(Axis, u64)| match axis {
            Axis::Time => NcSliceInfoElem::Index(frame.into()),
            Axis::Channel => {
                let index = channel % size;
                channel /= size;
                NcSliceInfoElem::Index(index)
            }
            Axis::Space => {
                let [start, count, step] =
                    [plane.origin, plane.size, plane.stride].map(|all| u64::from(all[in_space]));
                in_space += 1;
                NcSliceInfoElem::Slice { start, end: start + (count - 1) * step + 1, step }
            }
        };
        let mut selections: Vec<_> = self.axes.iter().map(&mut select).collect();
        selections.reverse();
        let values = self.file.read_variable_slice_masked(&self.name, &NcSliceInfo { selections })?;
        ensure!(values.len() == plane.size.x as usize * plane.size.y as usize, "a slice has the wrong size");
        let values = values.iter().map(|&stored| self.packing.unpack(stored));
        Ok(match self.scalar {
            Scalar::F32 => Voxels::F32(values.map(|value| value as f32).collect()),
            _ => Voxels::F64(values.collect()),
        })
    }
}
