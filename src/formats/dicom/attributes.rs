//! Looking up an attribute wherever a classic or an enhanced object keeps it.

use dicom_core::{PrimitiveValue, Tag};
use dicom_dictionary_std::tags;

use super::data_set::DataSet;

/// The data sets that describe one frame, most specific first.
pub struct Attributes<'a>(Vec<&'a DataSet>);

/// The functional groups that bear on geometry and values.
const GROUPS: [Tag; 6] = [
    tags::PLANE_POSITION_SEQUENCE,
    tags::PLANE_ORIENTATION_SEQUENCE,
    tags::PIXEL_MEASURES_SEQUENCE,
    tags::PIXEL_VALUE_TRANSFORMATION_SEQUENCE,
    tags::FRAME_CONTENT_SEQUENCE,
    tags::SEGMENT_IDENTIFICATION_SEQUENCE,
];

impl<'a> Attributes<'a> {
    pub fn of(object: &'a DataSet) -> Self {
        Self(vec![object])
    }

    pub fn of_frame(object: &'a DataSet, frame: usize) -> Self {
        let own = object.items(tags::PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE).get(frame);
        let shared = object.items(tags::SHARED_FUNCTIONAL_GROUPS_SEQUENCE).first();
        let groups =
            own.into_iter().chain(shared).flat_map(|set| GROUPS.map(|group| set.items(group).first()));
        // Nuclear medicine keeps position and orientation with the detector.
        let detector = object.items(tags::DETECTOR_INFORMATION_SEQUENCE).first();
        Self(groups.flatten().chain([object]).chain(detector).collect())
    }

    fn find<T>(&self, tag: Tag, read: impl Fn(&PrimitiveValue) -> Option<T>) -> Option<T> {
        self.0.iter().find_map(|set| read(set.values.get(&tag)?))
    }

    pub fn list(&self, tag: Tag) -> Option<Vec<f64>> {
        self.find(tag, |value| value.to_multi_float64().ok().filter(|list| !list.is_empty()))
    }

    pub fn numbers<const N: usize>(&self, tag: Tag) -> Option<[f64; N]> {
        self.list(tag)?.first_chunk().copied()
    }

    pub fn number(&self, tag: Tag) -> Option<f64> {
        self.numbers(tag).map(|[number]| number)
    }

    pub fn text(&self, tag: Tag) -> String {
        self.find(tag, |value| Some(value.to_str().trim().to_owned())).unwrap_or_default()
    }
}
