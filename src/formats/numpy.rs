//! NumPy's `.npy` files.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::DAffine3;
use npyz::{DType, NpyHeader, Order};

use super::Options;
use super::array::{Array, Encoding, Part, Sample, in_usual_order};
use super::source::Opened;

/// NumPy itself refuses headers of more than 10,000 bytes.
const MAX_HEADER: u64 = 1 << 14;

pub fn open_npy(path: &Path, options: &Options) -> Result<Opened> {
    array(Part::new(path, 0, Encoding::Plain))?.open("NumPy", options)
}

fn array(part: Part) -> Result<Array> {
    let mut start = Vec::new();
    part.stream()?.take(MAX_HEADER).read_to_end(&mut start)?;
    // From version 2 on the header's length has four bytes, and the parser would allocate it unseen.
    ensure!(
        !matches!(start.get(6..12), Some([2 | 3, _, _, _, high @ ..]) if high != [0, 0]),
        "its header is too long"
    );
    let mut rest = start.as_slice();
    let header = NpyHeader::from_reader(&mut rest).context("it has no valid NumPy header")?;
    let DType::Plain(type_code) = header.dtype() else { bail!("arrays of records are not supported") };
    let mut sizes = header.shape().to_vec();
    ensure!((2..=5).contains(&sizes.len()), "its shape {sizes:?} is not that of an image or a volume");
    if header.order() == Order::C {
        sizes.reverse();
    }
    Ok(Array {
        axes: in_usual_order(sizes),
        sample: Sample::from_type_code(&type_code.to_string())?,
        parts: vec![part.skipping((start.len() - rest.len()) as u64)],
        index_to_world: DAffine3::IDENTITY,
    })
}
