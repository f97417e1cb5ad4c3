//! TIFF stacks: plain, ImageJ and OME, and folders with a file for each slice.

mod chunks;
mod imagej;
mod ome;
mod page;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::Options;
use super::array::{Array, Axis, Encoding, Part, in_usual_order};
use super::registry::TIFF_ENDINGS;
use super::source::{Opened, Source, deliver_in_parallel, dims};
use super::text::{has_ending, in_natural_order, lowercase_name};
use crate::volume::{Deliver, Grid, Header};
use page::{Page, TiffFile};

/// Pages, sorted into slices, channels and frames.
struct Stack {
    format: &'static str,
    /// Channels vary fastest, then slices, then frames.
    pages: Vec<Page>,
    channels: usize,
    depth: usize,
    spacing: DVec3,
}

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let stack = if path.is_dir() { folder(path, options)? } else { one_file(path, options)? };
    let first = stack.pages.first().context("it holds no image")?;
    let shape = first.shape;
    if let Some(other) = stack.pages.iter().find(|page| page.shape != shape) {
        anyhow::bail!(
            "its pages differ: one is {shape}, and one in {} is {}",
            other.path.display(),
            other.shape
        );
    }
    let channels = stack.channels as u64 * shape.samples;
    let channel = options.channel_of(channels)?;
    let (page_channel, sample) = ((channel / shape.samples) as usize, channel % shape.samples);
    let pages: Vec<Page> = stack.pages.into_iter().skip(page_channel).step_by(stack.channels).collect();
    let (depth, frames) = (stack.depth as u64, (pages.len() / stack.depth) as u64);
    let index_to_world = DAffine3::from_scale(stack.spacing);

    let plain =
        |page: &Page| Some(Part::new(&page.path, page.plain_offset?, Encoding::Plain).described_in(path));
    if let Some(parts) = pages.iter().map(plain).collect() {
        let mut axes = in_usual_order([shape.width, shape.height, depth, frames]);
        axes.insert(if shape.planar { 2 } else { 0 }, (Axis::Channel, shape.samples));
        let options = Options { channel: Some(sample as u32), ..Options::default() };
        let mut opened =
            Array { axes, sample: shape.sample, parts, index_to_world }.open(stack.format, &options)?;
        opened.header.channels = channels;
        return Ok(opened);
    }
    let grid = Grid { dims: dims([shape.width, shape.height, depth])?, index_to_world };
    let header =
        Header { frames: frames as u32, channels, ..Header::new(stack.format, grid, shape.sample.scalar) };
    Ok(Opened::new(header, Compressed { pages, sample: sample as usize }))
}

fn one_file(path: &Path, options: &Options) -> Result<Stack> {
    let file = TiffFile::read(path)?;
    if file.description.contains("<OME") {
        return ome::stack(file, options).context("in its OME-XML");
    }
    options.check_no_variable()?;
    if file.description.starts_with("ImageJ=") {
        imagej::stack(file)
    } else {
        let pages: Vec<Page> = file.pages.into_iter().filter(|page| !page.is_thumbnail).collect();
        Ok(Stack { format: "TIFF", depth: pages.len(), pages, channels: 1, spacing: DVec3::ONE })
    }
}

fn folder(path: &Path, options: &Options) -> Result<Stack> {
    let is_slice = |file: &PathBuf| has_ending(file, TIFF_ENDINGS) && !lowercase_name(file).starts_with('.');
    let mut files: Vec<PathBuf> =
        path.read_dir()?.flatten().map(|entry| entry.path()).filter(is_slice).collect();
    in_natural_order(&mut files);
    let read = |file: &PathBuf| {
        let stack = one_file(file, options)?;
        ensure!(stack.pages.len() == stack.channels, "it is a stack, not a slice; open it by itself");
        Ok(stack)
    };
    let slices = files.par_iter().map(|file| read(file).with_context(|| file.display().to_string()));
    let slices: Vec<Stack> = slices.collect::<Result<_>>()?;
    let &Stack { channels, spacing, .. } = slices.first().context("it holds no TIFF file")?;
    ensure!(slices.iter().all(|slice| slice.channels == channels), "its files differ in their channels");
    let pages = slices.into_iter().flat_map(|slice| slice.pages).collect();
    Ok(Stack { format: "TIFF slices", pages, channels, depth: files.len(), spacing })
}

/// The pages of one channel, frame after frame.
struct Compressed {
    pages: Vec<Page>,
    sample: usize,
}

impl Source for Compressed {
    fn read(&self, header: &Header, frame: u32, deliver: &Deliver) -> Result<()> {
        let depth = header.grid.dims.z;
        let pages = &self.pages[frame as usize * depth as usize..];
        deliver_in_parallel(depth, deliver, |z| {
            chunks::decode(&pages[z as usize], self.sample).with_context(|| format!("slice {z}"))
        })
    }
}
