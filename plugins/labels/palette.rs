//! How each label looks: by the scene, or else by its table, or else by its number.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use voxbench::formats::labels::{self, Label};
use voxbench::plugin::{MAX_OPACITY, Stage};
use voxbench::scene::{Flaw, VolumeSpec, check_color, require};

const DEFAULT_OPACITY: f32 = 0.8;
/// In turns of the colour wheel. It keeps the hues of near numbers far apart.
const GOLDEN_ANGLE: f64 = 0.381_966_011;

/// What a scene or a table says of one label.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stated {
    name: Option<String>,
    color: Option<[f32; 3]>,
    opacity: Option<f32>,
    visible: Option<bool>,
}

/// One label, with nothing left open.
pub struct Look<'a> {
    pub name: &'a str,
    pub color: [f32; 3],
    pub opacity: f32,
    pub visible: bool,
    pub solo: bool,
}

#[derive(Clone)]
pub struct Palette {
    stated: BTreeMap<u16, Stated>,
    solo: BTreeSet<u16>,
}

fn number(text: &str, key: String) -> Result<u16, Flaw> {
    let canonical = text.parse().ok().filter(|number: &u16| number.to_string() == text);
    canonical.ok_or_else(|| (key, format!("a label is a whole number from 0 to 65535, not `{text}`")))
}

impl Palette {
    /// `volume` describes the label map, and was stated at `key`.
    pub fn read(stage: &Stage, volume: &VolumeSpec, key: &str) -> Result<Self, Flaw> {
        let row = |Label { value, name, color, opacity, visible }| {
            let value = u16::try_from(value).ok().filter(|&value| value > 0)?;
            // Tables leave unassigned entries black, and such a label would look like a hole.
            let color = color.filter(|&color| color != [0.0; 3]);
            Some((value, Stated { name: Some(name), color, opacity, visible: Some(visible) }))
        };
        let mut stated: BTreeMap<_, _> = table(stage, volume, key)?.into_iter().filter_map(row).collect();
        for (text, own) in stage.read::<BTreeMap<String, Stated>>("labels")? {
            let key = format!("params.labels.{text}");
            own.color.map_or(Ok(()), |color| check_color(color, &format!("{key}.color")))?;
            let in_range = own.opacity.is_none_or(|opacity| (0.0..=1.0).contains(&opacity));
            require(in_range, format!("{key}.opacity"), "it runs from 0 to 1")?;
            let known = stated.entry(number(&text, key)?).or_default();
            *known = Stated {
                name: own.name.or(known.name.take()),
                color: own.color.or(known.color),
                opacity: own.opacity.or(known.opacity),
                visible: own.visible.or(known.visible),
            };
        }
        let solo = stage.read::<Vec<serde_json::Value>>("solo")?.into_iter().enumerate();
        let solo = solo.map(|(index, value)| number(&value.to_string(), format!("params.solo.{index}")));
        Ok(Self { stated, solo: solo.collect::<Result<_, _>>()? })
    }

    pub fn look(&self, label: u16) -> Look<'_> {
        let stated = self.stated.get(&label);
        Look {
            name: stated.and_then(|stated| stated.name.as_deref()).unwrap_or_default(),
            color: stated.and_then(|stated| stated.color).unwrap_or_else(|| color_of(label)),
            opacity: (stated.and_then(|stated| stated.opacity)).unwrap_or(if label == 0 {
                0.0
            } else {
                DEFAULT_OPACITY
            }),
            visible: stated.and_then(|stated| stated.visible).unwrap_or(true),
            solo: self.solo.contains(&label),
        }
    }

    /// The opacity with which a label is drawn.
    pub fn drawn_opacity(&self, label: u16) -> f32 {
        let Look { opacity, visible, solo, .. } = self.look(label);
        if solo || visible && self.solo.is_empty() { opacity.min(MAX_OPACITY) } else { 0.0 }
    }

    /// `control` of `lookup.wgsl`, for the labels up to `highest`.
    pub fn control(&self, highest: u16) -> Vec<[f32; 4]> {
        let entry = |label| {
            let [red, green, blue] = self.look(label).color;
            [red, green, blue, self.drawn_opacity(label)]
        };
        (0..=highest).map(entry).chain([[0.0; 4]]).collect()
    }
}

fn table(stage: &Stage, volume: &VolumeSpec, key: &str) -> Result<Vec<Label>, Flaw> {
    let file = stage.params.get("table").as_str().filter(|file| !file.is_empty());
    let (key, table) = match (file, &volume.path) {
        (Some(file), _) => ("params.table", labels::read(&stage.folder.join(file))),
        (None, Some(path)) => (key, labels::of_volume(&stage.folder.join(path), &volume.options())),
        (None, None) => (key, Ok(volume.generate.map(labels::of_generator).unwrap_or_default())),
    };
    table.map_err(|cause| (key.into(), format!("the label table is not readable: {cause}")))
}

fn color_of(label: u16) -> [f32; 3] {
    let hue = colorous::SINEBOW.eval_continuous((f64::from(label) * GOLDEN_ANGLE).fract());
    hue.as_array().map(|part| 0.25 + 0.7 * f32::from(part) / 255.0)
}
