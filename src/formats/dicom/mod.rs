//! DICOM images: a file, or the files of a folder, assembled by their positions.
//!
//! No attribute that describes the patient is ever read, so none can reach a message.

mod attributes;
mod codecs;
mod file;
mod image;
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
    if images[0].segment.is_some() {
        segmentation::open(images, options)
    } else {
        stack::open(images, options)
    }
}
