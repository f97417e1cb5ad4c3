//! The labels that a volume holds, and the one that a ray shows.

use std::collections::BTreeMap;
use std::sync::Arc;

use voxbench::glam::{DVec3, UVec3};
use voxbench::plugin::{Legend, LegendEntry, Sight, View};
use voxbench::volume::Volume;

use super::palette::Palette;
use super::study::Study;

/// In the label map's smallest voxel spacing.
const STEP: f64 = 0.5;

pub fn of(view: &View, study: &Study) -> Legend {
    let volume = |name: &String| view.source(name).expect("it was staged").volume.clone();
    let labels = volume(&study.labels);
    let mut numbers = labels.label_numbers();
    numbers.retain(|&number| number > 0 || study.palette.look(0).opacity > 0.0);
    let entry = |&number: &u16| {
        let look = study.palette.look(number);
        LegendEntry {
            id: number.into(),
            name: look.name.into(),
            key: format!("params.labels.{number}"),
            visible: look.visible,
            color: Some(look.color),
            opacity: Some(look.opacity),
            solo: look.solo,
        }
    };
    let entries = numbers.iter().map(entry).collect();
    let picker = Picker {
        labels,
        weights: study.weights.as_ref().map(volume),
        palette: study.palette.clone(),
        smooth: view.params.is_on("smooth"),
    };
    let locate = move |sight: &Sight| numbers.binary_search(&picker.strongest(sight)?).ok();
    Legend {
        title: "Labels".into(),
        entries,
        solo_key: Some("params.solo".into()),
        locate: Some(Arc::new(locate)),
    }
}

/// Marches one ray through the voxels in host memory.
struct Picker {
    labels: Volume,
    weights: Option<Volume>,
    palette: Palette,
    smooth: bool,
}

fn strongest(weights: impl Iterator<Item = (u16, f64)>) -> Option<u16> {
    let mut sums = BTreeMap::new();
    weights
        .filter(|&(_, weight)| weight > 0.0)
        .for_each(|(label, weight)| *sums.entry(label).or_insert(0.0) += weight);
    sums.into_iter().max_by(|a, b| f64::total_cmp(&a.1, &b.1)).map(|(label, _)| label)
}

impl Picker {
    /// The label that adds most to the ray's pixel, so that a faint shell does not hide what it holds.
    fn strongest(&self, sight: &Sight) -> Option<u16> {
        let grid = self.labels.header().grid;
        let (to_index, last) = (grid.index_to_world.inverse(), (grid.dims - 1).as_dvec3());
        let [origin, direction] =
            [to_index.transform_point3(sight.origin), to_index.transform_vector3(sight.direction)];
        // Its direction is longer or shorter than 1 here, so that distances stay those of the world.
        let inside =
            DVec3::AXES.into_iter().fold(Sight { origin, direction, ..sight.clone() }, |sight, axis| {
                sight.cut(DVec3::splat(-0.5), axis).cut(last + 0.5, -axis)
            });
        let step = STEP * grid.spacing().min_element();
        let count = ((inside.span.end - inside.span.start) / step).round() as u32;
        let mut light = 1.0;
        strongest((0..count).map_while(|index| {
            let distance = inside.span.start + (f64::from(index) + 0.5) * step;
            let voxel = (origin + distance * direction).clamp(DVec3::ZERO, last);
            let label = self.label_at(voxel);
            let weight = self.weights.as_ref().map_or(1.0, |weights| value_at(weights, voxel.round()));
            let added =
                light * (1.0 - (1.0 - f64::from(self.palette.drawn_opacity(label)) * weight).powf(STEP));
            light -= added;
            (light + added > 0.01).then_some((label, added))
        }))
    }

    /// As `cells.wgsl` decides it.
    fn label_at(&self, voxel: DVec3) -> u16 {
        let voxel = if self.smooth { voxel } else { voxel.round() };
        let corners = (0..8).map(|number| {
            let corner = voxel.floor() + (UVec3::new(number, number >> 1, number >> 2) & 1).as_dvec3();
            (value_at(&self.labels, corner) as u16, (1.0 - (voxel - corner).abs()).element_product())
        });
        strongest(corners).unwrap_or(0)
    }
}

fn value_at(volume: &Volume, voxel: DVec3) -> f64 {
    volume.value(voxel.as_uvec3()).filter(|value| value.is_finite()).unwrap_or(0.0)
}
