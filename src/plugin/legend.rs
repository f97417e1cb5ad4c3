//! The named parts of a picture, which the window lists and names under the pointer.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use serde_json::Value;

use crate::scene::{Camera, Clip};

/// The parts of what a viewport draws. Its keys are dotted, and start below the viewport.
#[derive(Clone, Default)]
pub struct Legend {
    /// What the parts are called, as in `Labels`.
    pub title: String,
    /// In the order in which they are listed.
    pub entries: Vec<LegendEntry>,
    /// The key of a list of [`LegendEntry::id`]s. While that has any, only those are drawn.
    pub solo_key: Option<String>,
    /// Finds the entry that a ray shows.
    pub locate: Option<Locate>,
}

/// Gives an index into [`Legend::entries`]. It runs on the window's thread, so it must be quick.
pub type Locate = Arc<dyn Fn(&Sight) -> Option<usize> + Send + Sync>;

/// One part, with its defaults filled in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LegendEntry {
    /// The number or word by which a scene knows it.
    pub id: Value,
    /// For people; it may be empty.
    pub name: String,
    /// The key under which the window writes `visible`, `color` and `opacity`.
    pub key: String,
    /// Whether it is drawn while nothing is solo.
    pub visible: bool,
    /// Red, green and blue from 0 to 1, if it has a colour.
    pub color: Option<[f32; 3]>,
    /// From 0 to 1, if it has an opacity.
    pub opacity: Option<f32>,
    /// Whether the list at [`Legend::solo_key`] has it.
    pub solo: bool,
}

/// The part of a ray that the viewport's clipping leaves, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Sight {
    /// Where the ray starts.
    pub origin: DVec3,
    /// Of length 1.
    pub direction: DVec3,
    /// Distances from the origin; it may be empty or endless.
    pub span: Range<f64>,
}

impl Sight {
    /// Keeps the side of a plane to which its normal points.
    pub fn cut(mut self, point: DVec3, normal: DVec3) -> Self {
        let (height, approach) = (normal.dot(self.origin - point), normal.dot(self.direction));
        if approach > 0.0 {
            self.span.start = self.span.start.max(-height / approach);
        } else if approach < 0.0 {
            self.span.end = self.span.end.min(-height / approach);
        } else if height < 0.0 {
            self.span.end = 0.0;
        }
        self
    }
}

impl Legend {
    /// The entry at a point of the picture, which is given as for [`Camera::ray`].
    pub fn entry_at(&self, camera: &Camera, clip: &Clip, point: DVec2) -> Option<&LegendEntry> {
        let (origin, direction) = camera.ray(point);
        let whole = Sight { origin, direction: direction.normalize(), span: 0.0..f64::INFINITY };
        let sight = clip.half_spaces().fold(whole, |sight, plane| sight.cut(plane.point, plane.normal));
        self.entries.get(self.locate.as_ref()?(&sight)?)
    }
}

impl LegendEntry {
    /// Its id and its name, as in `37 Hippocampus_L`.
    pub fn caption(&self) -> String {
        let id = self.id.as_str().map_or_else(|| self.id.to_string(), Into::into);
        if self.name.is_empty() || self.name == id { id } else { format!("{id} {}", self.name) }
    }
}
