//! Everything that decides a viewport's picture, and how much it differs from frame to frame.

use super::settings::Settings;
use crate::pacing::Change;
use crate::scene::{Camera, CameraSpec, Viewport};
use crate::strategy::{Plan, SetKey, Source, SourceId};

/// Beyond these, the last frame is no guide to the work of the next: degrees of turn, the logarithm
/// of a zoom, and picture heights of pan.
const JUMP: [f64; 3] = [30.0, 0.1, 0.1];

#[derive(Clone, PartialEq)]
pub(super) struct Subject {
    /// Any change of this is a jump.
    look: (Viewport, Settings),
    pub camera: Camera,
    data: (Vec<(SourceId, u64)>, Vec<SetKey>),
}

impl Subject {
    pub fn new(
        viewport: &Viewport,
        settings: &Settings,
        camera: Camera,
        sources: &[&Source],
        plan: &Plan,
    ) -> Self {
        let sets = plan.held.iter().flat_map(|held| held.strategy.sets()).map(|set| set.key());
        Self {
            look: (Viewport { camera: CameraSpec::default(), ..viewport.clone() }, settings.clone()),
            camera,
            data: (sources.iter().map(|source| source.version()).collect(), sets.collect()),
        }
    }

    pub fn change_from(&self, before: Option<&Self>) -> Change {
        let Some(before) = before.filter(|before| before.look == self.look) else { return Change::Jump };
        let (a, b) = (before.camera, self.camera);
        let moved = [
            a.axes()[2].angle_between(b.axes()[2]).to_degrees(),
            (a.height_at_target() / b.height_at_target()).ln().abs(),
            a.target.distance(b.target) / b.height_at_target(),
        ];
        if moved.iter().zip(JUMP).any(|(&moved, limit)| moved > limit) {
            Change::Jump
        } else if self == before {
            Change::None
        } else {
            Change::Gradual
        }
    }
}
