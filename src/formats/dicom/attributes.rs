//! Looking up an attribute wherever a classic or an enhanced object keeps it.

use dicom_core::Tag;
use dicom_dictionary_std::tags;
use dicom_object::InMemDicomObject;
use dicom_object::mem::InMemElement;

/// The data sets that describe one frame, most specific first.
pub struct Attributes<'a>(Vec<&'a InMemDicomObject>);

/// The functional groups that bear on geometry and values.
const GROUPS: [Tag; 6] = [
    tags::PLANE_POSITION_SEQUENCE,
    tags::PLANE_ORIENTATION_SEQUENCE,
    tags::PIXEL_MEASURES_SEQUENCE,
    tags::PIXEL_VALUE_TRANSFORMATION_SEQUENCE,
    tags::FRAME_CONTENT_SEQUENCE,
    tags::SEGMENT_IDENTIFICATION_SEQUENCE,
];

pub fn items(object: &InMemDicomObject, sequence: Tag) -> &[InMemDicomObject] {
    object.get(sequence).and_then(|element| element.items()).unwrap_or_default()
}

impl<'a> Attributes<'a> {
    pub fn of(object: &'a InMemDicomObject) -> Self {
        Self(vec![object])
    }

    pub fn of_frame(object: &'a InMemDicomObject, frame: usize) -> Self {
        let own = items(object, tags::PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE).get(frame);
        let shared = items(object, tags::SHARED_FUNCTIONAL_GROUPS_SEQUENCE).first();
        let groups =
            own.into_iter().chain(shared).flat_map(|set| GROUPS.map(|group| items(set, group).first()));
        // Nuclear medicine keeps position and orientation with the detector.
        let detector = items(object, tags::DETECTOR_INFORMATION_SEQUENCE).first();
        Self(groups.flatten().chain([object]).chain(detector).collect())
    }

    fn find<T>(&self, tag: Tag, read: impl Fn(&InMemElement) -> Option<T>) -> Option<T> {
        self.0.iter().find_map(|set| read(set.get(tag)?))
    }

    pub fn list(&self, tag: Tag) -> Option<Vec<f64>> {
        self.find(tag, |element| element.to_multi_float64().ok().filter(|list| !list.is_empty()))
    }

    pub fn numbers<const N: usize>(&self, tag: Tag) -> Option<[f64; N]> {
        self.list(tag)?.first_chunk().copied()
    }

    pub fn number(&self, tag: Tag) -> Option<f64> {
        self.numbers(tag).map(|[number]| number)
    }

    pub fn text(&self, tag: Tag) -> String {
        self.find(tag, |element| Some(element.to_str().ok()?.trim().to_owned())).unwrap_or_default()
    }
}
