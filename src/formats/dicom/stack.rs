//! Images sorted into slices and frames.

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3};

use super::gaps;
use super::image::Image;
use crate::formats::Options;
use crate::formats::source::{Opened, Source, deliver_in_parallel, dims};
use crate::volume::{Deliver, Grid, Header, Rescale, Scalar, Voxel, Voxels};
use crate::with_voxels;

/// Positions closer than this many millimetres are one.
const SAME_PLACE: f64 = 1e-3;

/// A slice further than this part of a step from its even place makes a series uneven.
const UNEVEN: f64 = 0.1;

/// Resampling makes at most this many slices of each.
const MAX_REFINEMENT: f64 = 4.0;

/// The images at each position, in ascending order along the normal.
pub struct Positions {
    pub images: Vec<Vec<Image>>,
    /// The distance of each position from the first.
    pub heights: Vec<f64>,
    origin: DVec3,
    /// The shift per unit of height. Gantry tilt turns it away from the normal.
    rise: DVec3,
}

impl Positions {
    pub fn sort(mut images: Vec<Image>) -> Result<Self> {
        images.sort_by_key(|image| image.order);
        let (normal, step) =
            (images[0].normal(), images[0].slice_distance.or(images[0].thickness).unwrap_or(1.0));
        let has_positions = images.iter().all(|image| image.position.is_some());
        let place = |(number, image): (usize, Image)| {
            (image.position.filter(|_| has_positions).unwrap_or(normal * step.abs() * number as f64), image)
        };
        let mut placed: Vec<(DVec3, Image)> = images.into_iter().enumerate().map(place).collect();
        ensure!(placed.iter().all(|(position, _)| position.is_finite()), "a slice's position is not finite");
        placed.sort_by(|(a, _), (b, _)| a.dot(normal).total_cmp(&b.dot(normal)));
        let (origin, span) = (placed[0].0, placed[placed.len() - 1].0 - placed[0].0);
        let rise = if span.dot(normal) > SAME_PLACE { span / span.dot(normal) } else { normal };
        let mut sorted = Self { images: Vec::new(), heights: Vec::new(), origin, rise };
        for (position, image) in placed {
            let height = (position - origin).dot(normal);
            if sorted.heights.last().is_none_or(|last| height - last > SAME_PLACE) {
                sorted.heights.push(height);
                sorted.images.push(Vec::new());
            }
            sorted.images[sorted.heights.len() - 1].push(image);
        }
        sorted.images.iter_mut().for_each(|images| images.sort_by_key(|image| image.order));
        Ok(sorted)
    }

    pub fn first(&self) -> &Image {
        &self.images[0][0]
    }

    pub fn total_height(&self) -> f64 {
        self.heights[self.heights.len() - 1]
    }

    pub fn smallest_gap(&self) -> f64 {
        self.heights.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min)
    }

    /// `depth` evenly spaced slices from the first position to the last, and the height between two.
    pub fn grid(&self, depth: u64) -> Result<(Grid, f64)> {
        let Image { format, steps: [across, down], thickness, slice_distance, .. } = *self.first();
        let dims = dims([format.columns.into(), format.rows.into(), depth])?;
        let step = match depth {
            1 => thickness.or(slice_distance).map_or(1.0, f64::abs),
            _ => self.total_height() / (depth - 1) as f64,
        };
        Ok((
            Grid { dims, index_to_world: DAffine3::from_cols(across, down, self.rise * step, self.origin) },
            step,
        ))
    }
}

pub fn open(images: Vec<Image>, options: &Options) -> Result<Opened> {
    options.channel_of(1)?;
    let positions = Positions::sort(images)?;
    let frames = positions.images[0].len();
    ensure!(
        positions.images.iter().all(|images| images.len() == frames),
        "some slice positions have more images than others: files are missing or there twice"
    );
    let (mut grid, mut step) = positions.grid(positions.images.len() as u64)?;
    let is_even =
        (0..).zip(&positions.heights).all(|(z, height)| (height / step - f64::from(z)).abs() < UNEVEN);
    let resample = options.resample && !is_even;
    if resample {
        let finest = positions.smallest_gap().max(step / MAX_REFINEMENT);
        (grid, step) = positions.grid((positions.total_height() / finest).round() as u64 + 1)?;
    }
    let numbers: Vec<i64> = positions.images.iter().map(|images| images[0].instance_number()).collect();
    let lacks = gaps::in_words(&positions.heights, &numbers).map(Into::into);
    let format = match (is_even, resample) {
        (true, _) => "DICOM",
        (_, true) => "DICOM, resampled from uneven slice distances",
        _ => {
            "DICOM with uneven slice distances (their mean here; drawn at their true places unless `resample` is false)"
        }
    };

    // PET and some MR scale each slice by itself, and only floats can carry that.
    let first = positions.first();
    let is_like_first =
        |image: &Image| (image.rescale, image.format.scalar) == (first.rescale, first.format.scalar);
    let as_stored = !resample && positions.images.iter().flatten().all(is_like_first);
    let (scalar, rescale) =
        if as_stored { (first.format.scalar, first.rescale) } else { (Scalar::F32, Rescale::NONE) };
    let header = Header { rescale, frames: frames as u32, lacks, ..Header::new(format, grid, scalar) };
    Ok(Opened::new(header, Stack { positions, as_stored, resampled_step: resample.then_some(step) }))
}

struct Stack {
    positions: Positions,
    as_stored: bool,
    resampled_step: Option<f64>,
}

impl Source for Stack {
    fn read(&self, header: &Header, frame: u32, deliver: &Deliver) -> Result<()> {
        let Positions { images, heights, .. } = &self.positions;
        let image = |slice: usize| &images[slice][frame as usize];
        deliver_in_parallel(header.grid.dims.z, deliver, |z| match self.resampled_step {
            None if self.as_stored => image(z as usize).pixels(),
            None => physical(image(z as usize)).map(Voxels::F32),
            Some(step) => {
                let height = f64::from(z) * step;
                let above = heights.partition_point(|&other| other <= height).clamp(1, heights.len() - 1);
                let weight = ((height - heights[above - 1]) / (heights[above] - heights[above - 1])) as f32;
                let pairs = physical(image(above - 1))?.into_iter().zip(physical(image(above))?);
                Ok(Voxels::F32(pairs.map(|(low, high)| low + (high - low) * weight).collect()))
            }
        })
    }
}

fn physical(image: &Image) -> Result<Vec<f32>> {
    Ok(with_voxels!(image.pixels()?, stored => {
        stored.iter().map(|value| image.rescale.apply(value.to_f64()) as f32).collect()
    }))
}
