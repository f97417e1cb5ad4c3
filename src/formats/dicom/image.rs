//! One frame of one file: where it lies in the patient, and how to get its pixels.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use dicom_dictionary_std::tags;
use glam::DVec3;

use super::attributes::Attributes;
use super::codecs::{Codec, PixelFormat};
use super::file::{DicomFile, Location};
use crate::formats::binary::bytes_at;
use crate::formats::source::buffer_size;
use crate::volume::{Rescale, Scalar, Voxels};

const MAX_FRAMES: f64 = 1e6;

pub struct Image {
    path: Arc<Path>,
    location: Location,
    pub format: PixelFormat,
    pub rescale: Rescale,
    /// The centre of the first pixel.
    pub position: Option<DVec3>,
    /// From one pixel to the next along a row, and down a column.
    pub steps: [DVec3; 2],
    /// Whether the file gives their directions.
    pub is_oriented: bool,
    pub thickness: Option<f64>,
    pub slice_distance: Option<f64>,
    /// Sorts the images that share a position, or have none.
    pub order: [i64; 3],
    pub segment: Option<Segment>,
    pub is_label_map: bool,
}

/// What a frame of a segmentation shows.
#[derive(Clone, Copy)]
pub struct Segment {
    pub number: u16,
    /// The value that means "wholly inside", if pixels are fractions.
    pub full: Option<f64>,
}

impl Image {
    pub fn all_in(path: &Path, file: &DicomFile) -> Result<Vec<Self>> {
        let whole = Attributes::of(&file.object);
        let format = pixel_format(file, &whole)?;
        let frames = whole.number(tags::NUMBER_OF_FRAMES).unwrap_or(1.0);
        ensure!((1.0..=MAX_FRAMES).contains(&frames), "it claims {frames} frames");
        let (path, dose_offsets) = (Arc::<Path>::from(path), whole.list(tags::GRID_FRAME_OFFSET_VECTOR));
        let has_groups = !file.object.items(tags::PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE).is_empty();
        let image = |(frame, location): (usize, Location)| {
            let own = Attributes::of_frame(&file.object, frame);
            let mut image = Self::new(path.clone(), location, format, &own);
            // Older multi-frame objects give the position of their first frame only.
            let offset = match dose_offsets.as_deref() {
                Some(offsets) if frame < offsets.len() => offsets[frame] - offsets[0],
                _ if has_groups => 0.0,
                _ => frame as f64 * image.slice_distance.or(image.thickness).unwrap_or(1.0),
            };
            image.position = image.position.map(|position| position + image.normal() * offset);
            image
        };
        Ok(file.locate_frames(&format, frames as u64)?.into_iter().enumerate().map(image).collect())
    }

    fn new(path: Arc<Path>, location: Location, format: PixelFormat, own: &Attributes) -> Self {
        let [between_rows, between_columns] = own.numbers(tags::PIXEL_SPACING).unwrap_or([1.0; 2]);
        let stated = own.numbers(tags::IMAGE_ORIENTATION_PATIENT);
        let directions = stated.unwrap_or([1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
        let length = |tag| own.number(tag).filter(|length| length.is_normal());
        let order =
            [tags::TEMPORAL_POSITION_INDEX, tags::TEMPORAL_POSITION_IDENTIFIER, tags::INSTANCE_NUMBER];
        Self {
            path,
            location,
            format,
            rescale: Rescale {
                slope: length(tags::DOSE_GRID_SCALING).or(length(tags::RESCALE_SLOPE)).unwrap_or(1.0),
                intercept: own.number(tags::RESCALE_INTERCEPT).unwrap_or(0.0),
            },
            position: own.numbers(tags::IMAGE_POSITION_PATIENT).map(DVec3::from),
            steps: [
                DVec3::from_slice(&directions) * between_columns,
                DVec3::from_slice(&directions[3..]) * between_rows,
            ],
            is_oriented: stated.is_some(),
            thickness: length(tags::SLICE_THICKNESS),
            slice_distance: length(tags::SPACING_BETWEEN_SLICES),
            order: order.map(|tag| own.number(tag).unwrap_or(0.0) as i64),
            segment: own.number(tags::REFERENCED_SEGMENT_NUMBER).map(|number| Segment {
                number: number as u16,
                full: length(tags::MAXIMUM_FRACTIONAL_VALUE),
            }),
            is_label_map: own.text(tags::SEGMENTATION_TYPE) == "LABELMAP",
        }
    }

    /// 0 if the file gives none.
    pub fn instance_number(&self) -> i64 {
        self.order[2]
    }

    pub fn normal(&self) -> DVec3 {
        self.steps[0].cross(self.steps[1]).normalize_or(DVec3::Z)
    }

    /// Whether two images can be slices of one volume.
    pub fn is_parallel_to(&self, other: &Self) -> bool {
        let same_step =
            |axis: usize| self.steps[axis].distance(other.steps[axis]) <= 1e-3 * self.steps[axis].length();
        (self.format.columns, self.format.rows) == (other.format.columns, other.format.rows)
            && same_step(0)
            && same_step(1)
    }

    pub fn pixels(&self) -> Result<Voxels> {
        let decode = || {
            let file = File::open(&self.path)?;
            let runs = self.location.runs.iter().map(|run| bytes_at(&file, run.start, run.end - run.start));
            let join = |mut all: Vec<u8>, run| {
                all.extend(run);
                all
            };
            let stored = runs.collect::<Result<Vec<_>>>()?.into_iter().reduce(join).unwrap_or_default();
            self.format.decode(&stored, self.location.first_bit)
        };
        decode().with_context(|| self.path.file_name().unwrap_or_default().display().to_string())
    }
}

fn pixel_format(file: &DicomFile, whole: &Attributes) -> Result<PixelFormat> {
    let number = |tag| whole.number(tag).map(|number| number as u32);
    let codec = Codec::of(&file.transfer_syntax)?;
    ensure!(number(tags::SAMPLES_PER_PIXEL).unwrap_or(1) == 1, "colour images are not supported");
    let (Some(columns @ 1..), Some(rows @ 1..), Some(bits_allocated)) =
        (number(tags::COLUMNS), number(tags::ROWS), number(tags::BITS_ALLOCATED))
    else {
        bail!("it holds no image");
    };
    let scalar = match (file.pixels()?.tag, bits_allocated, number(tags::PIXEL_REPRESENTATION) == Some(1)) {
        (tags::FLOAT_PIXEL_DATA, 32, _) => Scalar::F32,
        (tags::DOUBLE_FLOAT_PIXEL_DATA, 64, _) => Scalar::F64,
        (_, 1 | 8, false) => Scalar::U8,
        (_, 8, true) => Scalar::I8,
        (_, 16, false) => Scalar::U16,
        (_, 16, true) => Scalar::I16,
        (_, 32, false) => Scalar::U32,
        (_, 32, true) => Scalar::I32,
        _ => bail!("pixels of {bits_allocated} bits are not supported"),
    };
    buffer_size("one frame", &[columns.into(), rows.into(), scalar.size() as u64])?;
    let bits_stored = number(tags::BITS_STORED).unwrap_or(bits_allocated);
    ensure!((1..=bits_allocated).contains(&bits_stored), "it stores {bits_stored} bits in {bits_allocated}");
    Ok(PixelFormat { codec, columns, rows, scalar, bits_allocated: bits_allocated.into(), bits_stored })
}
