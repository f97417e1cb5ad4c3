//! Finding the volumes in a file or folder, and choosing one.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use dicom_dictionary_std::tags;
use rayon::prelude::*;

use super::attributes::Attributes;
use super::file::{DicomFile, is_dicom};
use super::image::Image;
use crate::formats::Options;
use crate::formats::text::in_natural_order;

/// Exports nest by patient, study and series. The limit also ends loops of links.
const MAX_DEPTH: u32 = 5;

/// Each image is compared with the series before it.
const MAX_SERIES: usize = 4096;

/// Parallel images of one series, or the reason why the series cannot be read.
struct Series {
    uid: String,
    number: i64,
    modality: String,
    images: Result<Vec<Image>>,
}

/// The images of the chosen volume; at least one.
pub fn choose(path: &Path, options: &Options) -> Result<Vec<Image>> {
    let parts =
        if path.is_dir() { read_folder(path)? } else { vec![read_file(path)?.context("it holds no image")?] };
    let mut all = merge(parts)?;
    all.sort_by_key(|series| series.number);
    let name = |(place, series): (usize, &Series)| match all[..place]
        .iter()
        .filter(|earlier| earlier.number == series.number)
        .count()
    {
        0 => series.number.to_string(),
        earlier => format!("{}-{}", series.number, earlier + 1),
    };
    let names: Vec<String> = all.iter().enumerate().map(name).collect();
    let chosen = options.variable_of(&names).map_err(|cause| {
        let describe = |(name, series): (&String, &Series)| match &series.images {
            Ok(images) => format!("{name}: {} {} images", images.len(), series.modality),
            Err(_) => format!("{name}: not readable"),
        };
        anyhow!("{cause} (series {})", names.iter().zip(&all).map(describe).collect::<Vec<_>>().join("; "))
    })?;
    all.swap_remove(chosen).images
}

/// Nothing for reports, directories and other objects without pixels.
fn read_file(path: &Path) -> Result<Option<Series>> {
    let file = DicomFile::read(path)?;
    let whole = Attributes::of(&file.object);
    Ok(whole.number(tags::ROWS).map(|_| Series {
        uid: whole.text(tags::SERIES_INSTANCE_UID),
        number: whole.number(tags::SERIES_NUMBER).unwrap_or(0.0) as i64,
        modality: whole.text(tags::MODALITY).chars().take(16).collect(),
        images: Image::all_in(path, &file),
    }))
}

fn read_folder(folder: &Path) -> Result<Vec<Series>> {
    let mut files = Vec::new();
    list_files(folder, MAX_DEPTH, &mut files)?;
    in_natural_order(&mut files);
    let read = |path: &PathBuf| {
        let name = || path.strip_prefix(folder).unwrap_or(path).display().to_string();
        let part = read_file(path).with_context(name)?;
        Ok(part.map(|part| Series { images: part.images.with_context(name), ..part }))
    };
    let (dicom, others): (Vec<_>, Vec<_>) = files.into_par_iter().partition(|path| is_dicom(path));
    let patterns: HashSet<_> = dicom.iter().map(|path| name_pattern(path)).collect();
    let is_lost = |path: &&PathBuf| {
        patterns.contains(&name_pattern(path)) && path.metadata().is_ok_and(|file| file.len() == 0)
    };
    if let Some(path) = others.iter().find(is_lost) {
        let name = path.strip_prefix(folder).unwrap_or(path).display();
        bail!(
            "{name}: it is named like the slices but empty; copy it again, or remove it to go on without it"
        );
    }
    let parts = dicom.par_iter().filter_map(|path| read(path).transpose());
    let parts: Vec<Series> = parts.collect::<Result<_>>()?;
    ensure!(!parts.is_empty(), "the folder holds no DICOM images, TIFF slices or Zarr arrays");
    Ok(parts)
}

/// What the files of a series share, and markers such as `.nomedia` do not: an extension, or else all but the digits.
fn name_pattern(path: &Path) -> String {
    let without_digits = |part: Option<&OsStr>| {
        Some(part?.to_string_lossy().replace(|letter: char| letter.is_ascii_digit(), ""))
            .filter(|rest| !rest.is_empty())
    };
    without_digits(path.extension()).or_else(|| without_digits(path.file_name())).unwrap_or_default()
}

fn list_files(folder: &Path, depth: u32, files: &mut Vec<PathBuf>) -> Result<()> {
    for path in folder.read_dir()?.flatten().map(|entry| entry.path()) {
        if path.is_file() {
            files.push(path);
        } else if path.is_dir() && depth > 0 {
            list_files(&path, depth - 1, files)?;
        }
    }
    Ok(())
}

/// Joins the files of a series, and splits off images of another size or direction, such as scouts.
/// One unreadable file spoils its series, which would otherwise have a silent gap.
fn merge(parts: Vec<Series>) -> Result<Vec<Series>> {
    let (readable, mut all): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.images.is_ok());
    all.sort_by(|a, b| a.uid.cmp(&b.uid));
    all.dedup_by(|a, b| a.uid == b.uid);
    for Series { uid, number, modality, images } in readable {
        for image in images.into_iter().flatten() {
            let takes = |series: &&mut Series| {
                series.uid == uid
                    && series.images.as_ref().map_or(true, |images| images[0].is_parallel_to(&image))
            };
            match all.iter_mut().rfind(takes).map(|series| &mut series.images) {
                Some(Ok(images)) => images.push(image),
                Some(Err(_)) => {}
                None => all.push(Series {
                    uid: uid.clone(),
                    number,
                    modality: modality.clone(),
                    images: Ok(vec![image]),
                }),
            }
            ensure!(all.len() <= MAX_SERIES, "it has more than {MAX_SERIES} series or directions of slices");
        }
    }
    Ok(all)
}
