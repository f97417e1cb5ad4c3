//! Why a picture, or a layer of it, has nothing to show.

use super::{Legend, Plugin};
use crate::scene::{ParamKind, Projection};
use crate::strategy::{Layer, Load, Ramps, View};

impl Plugin {
    /// Warnings for the user. They follow from what the type declares, so every type has them.
    pub(crate) fn why_empty(&self, view: &View, legend: Option<&Legend>) -> Vec<String> {
        let mut reasons = Vec::new();
        if let Some(plane) = self.code.plane(view.camera, view.params) {
            let heights =
                || view.staged.space.corners().into_iter().map(|at| plane.normal.dot(at - plane.point));
            let misses = heights().all(|height| height > 0.0) || heights().all(|height| height < 0.0);
            reasons.extend(misses.then(|| "the plane misses the volume".to_owned()));
            let to_camera = (view.camera.position - plane.point).normalize_or_zero();
            let is_edge_on = match view.camera.projection {
                Projection::Perspective { .. } => to_camera,
                Projection::Orthographic { .. } => view.camera.axes()[2],
            }
            .dot(plane.normal)
            .abs()
                < 1e-9;
            reasons.extend(is_edge_on.then(|| "the camera sees the plane edge on".to_owned()));
        }
        // The values of a volume are known only once all of it has been read.
        if view.sources.iter().all(|source| source.load == Load::Complete) {
            reasons.extend(
                view.layers.iter().enumerate().flat_map(|(index, layer)| self.of_layer(view, index, layer)),
            );
            let empty = legend.filter(|legend| legend.entries.is_empty());
            reasons.extend(empty.map(|legend| format!("there are no {}", legend.title.to_lowercase())));
        }
        reasons
    }

    fn of_layer(&self, view: &View, index: usize, layer: &Layer) -> Option<String> {
        let (name, manifest) = (&layer.volume, &self.manifest);
        let Some([low, high]) = view.source(name)?.volume.statistics().range() else {
            return Some(format!("every value of `{name}` is missing"));
        };
        let values = format!("the values of `{name}`, which run from {} to {}", low as f32, high as f32);

        let in_data_units =
            manifest.params.iter().filter(|(_, param)| index == 0 && param.kind == ParamKind::Value);
        let levels = in_data_units.filter_map(|(key, _)| Some((key.as_str(), view.params.number(key)?)));
        let mut levels = levels.chain(layer.isosurface.map(|surface| ("isosurface.value", surface.value)));
        // Nothing lies below the lowest value, so nothing crosses it.
        if let Some((key, level)) = levels.find(|&(_, level)| level <= low || level > high) {
            return Some(format!("`{key}` is {}, which does not part {values}", level as f32));
        }

        let needs_opacity = manifest.marches && !manifest.own_colors && layer.isosurface.is_none();
        let visible = Ramps::new(&layer.transfer, &view.of_layer(index).encoding()).visible;
        let shows = visible.iter().any(|&[from, to]| high > from && low < to);
        (needs_opacity && !shows).then(|| format!("the transfer function is clear for all {values}"))
    }
}
