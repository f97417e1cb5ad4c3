//! ImageJ's hyperstacks.

use anyhow::{Result, ensure};
use glam::DVec3;

use super::Stack;
use super::page::TiffFile;
use crate::formats::space::in_first_unit;
use crate::formats::text::Fields;

pub fn stack(file: TiffFile) -> Result<Stack> {
    let fields = Fields::from_lines(file.description.lines(), '=');
    let count = |name| fields.number::<u32>(name).map(|count| count.map(u64::from));
    let images = count("images")?.unwrap_or(file.pages.len() as u64);
    let (channels, frames) = (count("channels")?.unwrap_or(1), count("frames")?.unwrap_or(1));
    let depth = count("slices")?.or(images.checked_div(channels * frames)).unwrap_or(0);
    ensure!(
        images > 0 && (channels * frames).checked_mul(depth) == Some(images),
        "its {images} images are not {channels} channels x {depth} slices x {frames} frames"
    );

    let mut pages = file.pages;
    // Past 4 GiB, ImageJ describes only the first page and lets the others follow it.
    if let [first] = &pages[..]
        && let Some(start) = first.plain_offset
    {
        let (first, bytes) = (first.clone(), first.shape.bytes()? as u64);
        ensure!(
            start + images * bytes <= first.path.metadata()?.len(),
            "truncated: it promises {images} images"
        );
        pages = vec![first; images as usize];
        (0..).zip(&mut pages).for_each(|(number, page)| page.plain_offset = Some(start + number * bytes));
    }
    ensure!(pages.len() as u64 == images, "it promises {images} images, but has {}", pages.len());

    let [x, y] =
        file.resolution.map(|pixels| pixels.filter(|pixels| pixels.is_normal()).map_or(1.0, f64::recip));
    let spacing = DVec3::new(x, y, fields.number("spacing")?.map_or(1.0, f64::abs));
    let spacing = in_first_unit(spacing, ["unit", "yunit", "zunit"].map(|name| fields.get(name)));
    Ok(Stack { format: "ImageJ TIFF", pages, channels: channels as usize, depth: depth as usize, spacing })
}
