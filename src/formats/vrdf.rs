//! VRDF: float voxels behind JSON metadata and a JSON transfer function.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::DAffine3;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Options;
use super::array::{Array, Axis, Encoding, Part, Sample, in_usual_order};
use super::binary::{Record, bytes_at};
use super::source::Opened;
use super::space::{RAS_TO_LPS, from_rows};
use crate::volume::Scalar;

const MAX_JSON: u64 = 16 << 20;

#[derive(Deserialize)]
struct Metadata {
    dim: [u64; 3],
    spacing_mm: Option<[f64; 3]>,
    affine: Option<[[f64; 4]; 4]>,
    dtype: Option<String>,
    #[serde(default)]
    mode: String,
    channels: Option<u64>,
}

/// The offset and length of each of the file's three blocks.
struct Blocks {
    file: File,
    metadata: (u64, u64),
    transfer_function: (u64, u64),
    voxels: (u64, u64),
}

impl Blocks {
    fn find(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        ensure!(bytes_at(&file, 0, 8)? == b"VRDF0001", "it is not a VRDF file of version 1");
        let after = |(offset, length): (u64, u64)| {
            let start = offset.saturating_add(length);
            let length =
                Record { bytes: &bytes_at(&file, start, 8)?, big_endian: false }.count(0, Scalar::U64);
            anyhow::Ok((start + 8, length))
        };
        let metadata = after((0, 16))?;
        let transfer_function = after(metadata)?;
        let voxels = after(transfer_function)?;
        Ok(Self { file, metadata, transfer_function, voxels })
    }

    fn json<T: DeserializeOwned>(&self, (offset, length): (u64, u64)) -> Result<T> {
        ensure!(length <= MAX_JSON, "it claims {length} bytes");
        Ok(serde_json::from_slice(&bytes_at(&self.file, offset, length)?)?)
    }
}

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let blocks = Blocks::find(path)?;
    let metadata: Metadata = blocks.json(blocks.metadata).context("in its metadata")?;
    let dtype = metadata.dtype.as_deref().unwrap_or("float32");
    ensure!(dtype == "float32", "the type `{dtype}` is not supported");
    let mut axes = in_usual_order(metadata.dim);
    axes.insert(0, (Axis::Channel, metadata.channels.unwrap_or(1)));
    let (start, held) = blocks.voxels;
    let needed = axes.iter().map(|&(_, size)| size).fold(4, u64::saturating_mul);
    ensure!(held == needed, "its dimensions need {needed} bytes, but its voxel block has {held}");
    let index_to_world = match metadata.affine {
        Some([x, y, z, _]) => DAffine3::from_scale(RAS_TO_LPS) * from_rows([x, y, z]),
        None => DAffine3::from_scale(metadata.spacing_mm.unwrap_or([1.0; 3]).into()),
    };
    let parts = vec![Part::new(path, start, Encoding::Plain)];
    let array = Array { axes, sample: Sample::new(Scalar::F32, false), parts, index_to_world };
    let mut opened = array.open("VRDF", options)?;
    opened.header.labels = metadata.mode.contains("label") && options.channel.unwrap_or(0) == 0;
    opened.header.anatomical = metadata.affine.is_some();
    Ok(opened)
}

/// The transfer function, which holds either a curve or a label table.
pub fn transfer_function<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let blocks = Blocks::find(path)?;
    blocks.json(blocks.transfer_function).context("in its transfer function")
}
