//! Segmentation objects, which keep a mask for each segment and leave empty slices out.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::Result;
use dicom_dictionary_std::tags;
use glam::DVec3;

use super::attributes::Attributes;
use super::file::DicomFile;
use super::image::Image;
use super::stack::Positions;
use crate::formats::Options;
use crate::formats::color::from_lab;
use crate::formats::labels::Label;
use crate::formats::source::{Opened, Source, deliver_in_parallel};
use crate::volume::{Deliver, Header, Rescale, Scalar, Voxel, Voxels};
use crate::with_voxels;

/// Binary masks become one label map, in which the highest number wins. A channel is one segment
/// alone, and fractional masks can only be had that way. A label map is one mask with the number 0.
pub fn open(images: Vec<Image>, options: &Options) -> Result<Opened> {
    let number = |image: &Image| image.segment.map_or(0, |segment| segment.number);
    let numbers: BTreeSet<u16> = images.iter().map(number).collect();
    let full = images[0].segment.and_then(|segment| segment.full);
    let chosen = numbers.iter().copied().nth(options.channel_of(numbers.len() as u64)? as usize);
    let only = chosen.filter(|_| options.channel.is_some() || full.is_some());

    let positions = Positions::sort(images)?;
    let gap = positions.smallest_gap();
    let finest = positions.first().slice_distance.map_or(gap, |stated| stated.abs().min(gap));
    let (grid, step) =
        positions.grid(((positions.total_height() / finest).round() as u64).saturating_add(1))?;
    let mut slices: HashMap<u32, Vec<(u16, Image)>> = HashMap::new();
    for (height, images) in positions.heights.iter().zip(positions.images) {
        let masks = images.into_iter().map(|image| (number(&image), image));
        let masks = masks.filter(|(number, _)| only.is_none_or(|only| only == *number));
        slices.entry((height / step).round() as u32).or_default().extend(masks);
    }
    let rescale = Rescale { slope: full.map_or(1.0, f64::recip), intercept: 0.0 };
    // Binary masks are all in the label map, so none is left out unless one is asked for.
    let channels = if only.is_some() { numbers.len() as u64 } else { 1 };
    let header = Header {
        rescale,
        channels,
        labels: full.is_none(),
        ..Header::new("DICOM segmentation", grid, Scalar::U16)
    };
    Ok(Opened::new(header, Masks(slices)))
}

/// The masks of each slice that has any, with their segments' numbers.
struct Masks(HashMap<u32, Vec<(u16, Image)>>);

impl Source for Masks {
    fn read(&self, header: &Header, _frame: u32, deliver: &Deliver) -> Result<()> {
        let dims = header.grid.dims;
        deliver_in_parallel(dims.z, deliver, |z| {
            let mut values = vec![0_u16; dims.x as usize * dims.y as usize];
            for (number, mask) in self.0.get(&z).into_iter().flatten() {
                let number = Some(*number).filter(|&number| header.labels && number > 0);
                with_voxels!(mask.pixels()?, pixels => for (value, pixel) in values.iter_mut().zip(pixels) {
                    let pixel = pixel.to_f64() as u16;
                    *value = (*value).max(number.filter(|_| pixel > 0).unwrap_or(pixel));
                });
            }
            Ok(Voxels::U16(values))
        })
    }
}

/// The names and colours of a file's segments.
pub fn segments(path: &Path) -> Result<Vec<Label>> {
    let file = DicomFile::read(path)?;
    let label = |item| {
        let segment = Attributes::of(item);
        let lab = |scaled| {
            DVec3::from(scaled) / 65_535.0 * DVec3::new(100.0, 255.0, 255.0) - DVec3::new(0.0, 128.0, 128.0)
        };
        let color =
            segment.numbers(tags::RECOMMENDED_DISPLAY_CIE_LAB_VALUE).map(|scaled| from_lab(lab(scaled)));
        let value = segment.number(tags::SEGMENT_NUMBER)? as i64;
        Some(Label::new(value, &segment.text(tags::SEGMENT_LABEL), color.map(|color| color.as_vec3().into())))
    };
    Ok(file.object.items(tags::SEGMENT_SEQUENCE).iter().filter_map(label).collect())
}
