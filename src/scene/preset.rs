//! The preset that a transfer function names: loading it, and fitting it to the data.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use glam::Vec3;

use super::transfer::{MAX_POINTS, sample};
use super::{Flaw, GradientPoint, Point, TransferSpec, require};
use crate::formats::presets::{self, Preset};
use crate::volume::{Grid, Landmarks};

/// Leaves room for the automatic opacities that a colour map is joined with.
const MAX_PRESET_POINTS: usize = MAX_POINTS - 32;

/// A preset that has been read.
#[derive(Debug, PartialEq)]
pub struct LoadedPreset {
    pub(super) preset: Preset,
    /// The names of all the presets in its file; empty if it is built in.
    pub names_in_file: Vec<String>,
    file: Option<PathBuf>,
    asked_name: Option<String>,
    modified: Option<SystemTime>,
}

impl TransferSpec {
    /// The preset that this names, if any. `path` starts from `folder`. An `earlier` one is kept
    /// unless another is named or its file has been saved since.
    pub fn load_preset(
        &self,
        folder: &Path,
        earlier: Option<&Arc<LoadedPreset>>,
    ) -> Result<Option<Arc<LoadedPreset>>, Flaw> {
        let file = self.path.as_ref().map(|path| folder.join(path));
        let modified = file.as_ref().and_then(|file| file.metadata().ok()?.modified().ok());
        let is_current = |earlier: &&Arc<LoadedPreset>| {
            (&earlier.file, &earlier.asked_name) == (&file, &self.preset)
                && (modified.is_none() || modified == earlier.modified)
        };
        if let Some(earlier) = earlier.filter(is_current) {
            return Ok(Some(earlier.clone()));
        }
        let at = |key: &'static str| move |cause: crate::Error| (key.to_owned(), cause.to_string());
        let (preset, names_in_file) = match (&file, self.preset.as_deref()) {
            (None, None) => return Ok(None),
            (None, Some(name)) => (presets::built_in(name).map_err(at("preset"))?, Vec::new()),
            (Some(file), name) => {
                let names = presets::names_in(file).map_err(at("path"))?;
                let key = if name.is_some() { "preset" } else { "path" };
                (presets::read(file, name).map_err(at(key))?, names)
            }
        };
        let count = preset.points.len().max(preset.gradient_opacity.len());
        let too_many = format!("the preset has {count} points, and the limit is {MAX_PRESET_POINTS}");
        require(count <= MAX_PRESET_POINTS, "path", too_many)?;
        Ok(Some(Arc::new(LoadedPreset {
            preset,
            names_in_file,
            file,
            asked_name: self.preset.clone(),
            modified,
        })))
    }

    /// Names a preset file wherever the scene lies, and the first preset if it has several.
    pub fn for_file(path: &Path) -> crate::Result<Self> {
        let names = presets::names_in(path)?;
        let absolute = std::path::absolute(path).ok().filter(|absolute| absolute.to_str().is_some());
        let absolute =
            absolute.ok_or_else(|| crate::Error::in_file(path, "the name is not valid Unicode"))?;
        Ok(Self {
            path: Some(absolute),
            preset: (names.len() > 1).then(|| names[0].clone()),
            ..Self::default()
        })
    }
}

impl LoadedPreset {
    /// Its gradient opacity, with magnitudes per world unit.
    pub(super) fn gradient_opacity(&self, grid: &Grid) -> Vec<GradientPoint> {
        let point = |&(length, opacity): &(f64, f32)| GradientPoint {
            magnitude: length / grid.mean_spacing(),
            opacity,
        };
        self.preset.gradient_opacity.iter().map(point).collect()
    }

    /// The points at physical values. A relative preset spans the `stated` range or else the `data`'s;
    /// any other is moved only by a stated one. A colour map takes its opacities from `automatic`.
    pub(super) fn points(
        &self,
        stated: Option<[f64; 2]>,
        data: Landmarks,
        automatic: &[Point],
    ) -> Vec<Point> {
        let Preset { points, relative, above_background, has_opacity, .. } = &self.preset;
        let data = if *above_background { [data.threshold, data.high] } else { [data.low, data.top] };
        let own = if *relative { [0.0, 1.0] } else { [points[0].value, points[points.len() - 1].value] };
        let placed = |value: f64| match stated.or(relative.then_some(data)) {
            Some([low, high]) if own[0] < own[1] => low + (value - own[0]) / (own[1] - own[0]) * (high - low),
            _ => value,
        };
        let points = points.iter().map(|point| Point {
            value: placed(point.value),
            color: point.color,
            opacity: point.opacity,
        });
        let points: Vec<Point> = points.collect();
        if *has_opacity { points } else { joined(&points, automatic) }
    }
}

/// The colours of one function with the opacities of another, which has no steps.
fn joined(colors: &[Point], opacities: &[Point]) -> Vec<Point> {
    let opacity_at = |value| sample(opacities, value, |point| point.opacity);
    let color_at =
        |value| sample(colors, value, |point| Vec3::from(point.color)).clamp(Vec3::ZERO, Vec3::ONE);
    let between = opacities.iter().filter(|point| colors.iter().all(|other| other.value != point.value));
    let mut points: Vec<Point> = (colors.iter())
        .map(|point| Point { opacity: opacity_at(point.value).clamp(0.0, 1.0), ..*point })
        .chain(between.map(|point| Point { color: color_at(point.value).into(), ..*point }))
        .collect();
    points.sort_by(|a, b| a.value.total_cmp(&b.value));
    points
}
