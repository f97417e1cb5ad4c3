//! Which of a scene's transfer functions is edited.

use serde_json::Value;

use crate::scene::{Document, Transfer, TransferSpec};
use crate::session::Status;
use crate::ui::remote::{Remote, viewport_key};

pub struct Target {
    viewport: String,
    /// Its place among the viewport's `layers`, if it has those.
    layer: Option<usize>,
    pub key: String,
    pub volume: String,
    pub spec: TransferSpec,
    pub presets_in_file: Vec<String>,
    drawn: Transfer,
}

impl Target {
    /// Those of a viewport. An isosurface has none, and neither has a layer that the type made up.
    pub fn all_in(status: &Status, viewport: &str) -> Vec<Self> {
        let Some((stated, shown)) = status.scene.viewports.get(viewport).zip(status.viewports.get(viewport))
        else {
            return Vec::new();
        };
        let layers = stated.stated_layers().into_iter().enumerate();
        let targets = layers.filter_map(|(index, spec)| {
            let drawn_at = shown.place_of(index, &spec.volume)?;
            let (_, drawn) = shown.colored_layers().find(|(at, _)| *at == drawn_at)?;
            let layer = (!stated.layers.is_empty()).then_some(index);
            let place = layer.map_or("transfer".into(), |index| format!("layers.{index}.transfer"));
            Some(Self {
                viewport: viewport.into(),
                layer,
                key: viewport_key(viewport, &place),
                volume: spec.volume,
                spec: spec.transfer,
                presets_in_file: if drawn_at == 0 { shown.presets_in_file.clone() } else { Vec::new() },
                drawn: drawn.transfer.clone(),
            })
        });
        targets.collect()
    }

    pub fn name(&self) -> String {
        self.layer.map_or(self.volume.clone(), |index| format!("{}: {}", index + 1, self.volume))
    }

    /// The points that were last asked for, or else those that are drawn.
    pub fn current(&self, remote: &Remote) -> Transfer {
        match serde_json::from_value(remote.value(&self.key, Value::Null)) {
            Ok(TransferSpec { unit: Some(unit), points: Some(points), gradient_opacity, .. }) => {
                Transfer { unit, points, gradient_opacity }
            }
            _ => self.drawn.clone(),
        }
    }

    pub fn written(&self, document: &Document) -> Value {
        let viewport = &document.tree()["viewports"][&self.viewport];
        self.layer.map_or(viewport, |index| &viewport["layers"][index])["transfer"].clone()
    }

    /// The keys of the same volume's functions in other viewports of the same kind.
    pub fn peers(&self, status: &Status) -> Vec<String> {
        let is_planar = |name: &str| status.viewports[name].plane().is_some();
        let alike = |name: &&String| **name != self.viewport && is_planar(name) == is_planar(&self.viewport);
        let others = status.viewports.keys().filter(alike).flat_map(|name| Self::all_in(status, name));
        others.filter(|other| other.volume == self.volume).map(|other| other.key).collect()
    }
}
