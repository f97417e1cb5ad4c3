//! DICOM images: a file, or the files of a folder, assembled by their positions.

mod attributes;
mod codecs;
mod data_set;
mod file;
mod gaps;
mod image;
mod jpeg_ls;
mod segmentation;
mod series;
mod stack;

use std::path::Path;

use anyhow::Result;

use super::Options;
use super::source::Opened;
pub use file::is_dicom;
pub use segmentation::segments;

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let images = series::choose(path, options)?;
    // Without positions, nothing says which way the slices are stacked.
    let anatomical = images.iter().all(|image| image.is_oriented && image.position.is_some());
    let is_segmentation = images[0].segment.is_some() || images[0].is_label_map;
    let mut opened = if is_segmentation { segmentation::open } else { stack::open }(images, options)?;
    opened.header.anatomical = anatomical;
    Ok(opened)
}
