//! MRC2014 and CCP4 maps. Lengths are in ångströms.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use glam::{DAffine3, DMat3, DVec3};

use super::Options;
use super::array::{Array, Axis, Part, Sample, in_usual_order};
use super::binary::Record;
use super::source::Opened;
use crate::volume::Scalar;

const HEADER_LENGTH: u64 = 1024;
const SIZES_AND_MODE: (usize, Scalar) = (0, Scalar::I32);
const START: (usize, Scalar) = (16, Scalar::I32);
const CELL_SAMPLES: (usize, Scalar) = (28, Scalar::I32);
const CELL_LENGTHS: (usize, Scalar) = (40, Scalar::F32);
const CELL_ANGLES: (usize, Scalar) = (52, Scalar::F32);
const AXIS_ORDER: (usize, Scalar) = (64, Scalar::I32);
const SPACE_GROUP_AND_EXTENSION: (usize, Scalar) = (88, Scalar::I32);
const IMOD_STAMP_AND_FLAGS: (usize, Scalar) = (152, Scalar::I32);
const ORIGIN: (usize, Scalar) = (196, Scalar::F32);
const MACHINE_STAMP: usize = 212;
const IMOD_STAMP: f64 = 1_146_047_817.0;

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let file = Part::whole_file(path)?;
    let bytes = file.first_bytes(HEADER_LENGTH)?;
    ensure!(bytes.len() as u64 == HEADER_LENGTH, "truncated: it ends inside its header");
    let record = Record { bytes: &bytes, big_endian: bytes[MACHINE_STAMP] == 0x11 };
    let [columns, rows, sections, mode] = record.numbers(SIZES_AND_MODE);
    let [space_group, extension] = record.numbers(SPACE_GROUP_AND_EXTENSION);
    ensure!(extension >= 0.0, "its extended header claims {extension} bytes");

    let is_stack_of_volumes = (401.0..=630.0).contains(&space_group);
    let depth = if is_stack_of_volumes { record.numbers::<3>(CELL_SAMPLES)[2] } else { sections };
    let frames = if is_stack_of_volumes { sections / depth } else { 1.0 };
    ensure!(frames.fract() == 0.0, "its {sections} sections do not divide into volumes of {depth}");
    let (sample, channels) = sample_and_channels(record, mode as i32)?;
    let mut axes = in_usual_order([columns, rows, depth, frames].map(|size| size as u64));
    axes.insert(0, (Axis::Channel, channels));
    let parts = vec![file.skipping(HEADER_LENGTH + extension as u64)];
    Array { axes, sample, parts, index_to_world: index_to_world(record)? }.open("MRC", options)
}

fn sample_and_channels(record: Record, mode: i32) -> Result<(Sample, u64)> {
    let [stamp, flags] = record.numbers(IMOD_STAMP_AND_FLAGS);
    let (scalar, channels) = match mode {
        // IMOD wrote unsigned bytes before the standard made them signed, and its flag says which.
        0 if stamp == IMOD_STAMP && flags as i32 & 1 == 0 => (Scalar::U8, 1),
        0 => (Scalar::I8, 1),
        1 => (Scalar::I16, 1),
        2 => (Scalar::F32, 1),
        3 => (Scalar::I16, 2),
        4 => (Scalar::F32, 2),
        6 => (Scalar::U16, 1),
        12 => return Ok((Sample::half_float(record.big_endian), 1)),
        16 => (Scalar::U8, 3),
        _ => bail!("its mode {mode} is not supported"),
    };
    Ok((Sample::new(scalar, record.big_endian), channels))
}

fn index_to_world(record: Record) -> Result<DAffine3> {
    let vector = |field| DVec3::from(record.numbers(field));
    // Many programs leave the cell, its angles and the axis order at zero.
    let or = |field, usual| Some(vector(field)).filter(|&vector| vector != DVec3::ZERO).unwrap_or(usual);
    let samples = vector(CELL_SAMPLES).max(DVec3::ONE);
    let spacing = or(CELL_LENGTHS, samples) / samples;
    let steps = cell_directions(or(CELL_ANGLES, DVec3::splat(90.0))) * DMat3::from_diagonal(spacing);
    let order = or(AXIS_ORDER, DVec3::new(1.0, 2.0, 3.0)).to_array();
    ensure!(
        [1.0, 2.0, 3.0].iter().all(|axis| order.contains(axis)),
        "its axis order {order:?} is not usable"
    );
    let [column, row, section] = order.map(|axis| steps.col(axis as usize - 1));
    let matrix = DMat3::from_cols(column, row, section);
    Ok(DAffine3::from_mat3_translation(matrix, or(ORIGIN, matrix * vector(START))))
}

/// The crystallographers' convention: a along x, and b in the xy plane.
fn cell_directions(degrees: DVec3) -> DMat3 {
    let [cos_alpha, cos_beta, cos_gamma] = degrees.to_array().map(|angle| (90.0 - angle).to_radians().sin());
    let sin_gamma = degrees.z.to_radians().sin();
    let c_y = (cos_alpha - cos_beta * cos_gamma) / sin_gamma;
    let c = DVec3::new(cos_beta, c_y, (1.0 - cos_beta * cos_beta - c_y * c_y).sqrt());
    DMat3::from_cols(DVec3::X, DVec3::new(cos_gamma, sin_gamma, 0.0), c)
}
