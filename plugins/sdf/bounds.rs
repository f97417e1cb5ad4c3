//! Boxes along the axes, and the part of one that a camera sees.

use voxbench::glam::{BVec3, DAffine3, DMat3, DVec3, UVec2};
use voxbench::plugin::frustum;
use voxbench::scene::{Camera, ClipPlane};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

/// The points `p` with `normal.dot(p) >= offset`.
type HalfSpace = (DVec3, f64);

impl Bounds {
    const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn centered(half: DVec3) -> Self {
        Self { min: -half, max: half }
    }

    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().map(|point| Self { min: point, max: point }).fold(Self::EMPTY, Self::hull)
    }

    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    pub fn center(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    pub fn grown(self, by: DVec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn moved(self, by: DVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn overlap(self, other: Self) -> Self {
        let both = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        if both.is_empty() { Self::EMPTY } else { both }
    }

    pub fn transformed(self, by: DAffine3) -> Self {
        if self.is_empty() {
            self
        } else {
            Self::around(self.corners().map(|corner| by.transform_point3(corner)))
        }
    }

    fn corners(self) -> [DVec3; 8] {
        std::array::from_fn(|n| {
            DVec3::select(BVec3::new(n & 1 != 0, n & 2 != 0, n & 4 != 0), self.max, self.min)
        })
    }

    /// The smallest box around the part that lies in a camera's frustum, if any does.
    pub fn seen_by(self, camera: &Camera, pixels: UVec2) -> Option<Self> {
        // About the middle, so that the slack follows the box's size and not its place.
        let (center, half) = (self.center(), self.size() / 2.0);
        let frustum =
            frustum(camera, pixels).map(|ClipPlane { point, normal }| (normal, normal.dot(point - center)));
        let reach = |normal: DVec3| normal.abs().dot(half);
        let cutting = frustum.into_iter().filter(|&(normal, offset)| offset > -reach(normal));
        let faces = DVec3::AXES.into_iter().flat_map(|axis| [(axis, -reach(axis)), (-axis, -reach(axis))]);
        let sides: Vec<_> = cutting.chain(faces).collect();
        if sides.len() == 6 {
            return Some(self);
        }
        let slack = 1e-9 * half.max_element();
        let is_inside =
            |point: &DVec3| sides.iter().all(|(normal, offset)| normal.dot(*point) >= offset - slack);
        let count = sides.len();
        let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
        let vertices = triples.filter_map(|triple| meeting_point(triple.map(|side| sides[side])));
        Some(Self::around(vertices.filter(is_inside)).moved(center).overlap(self))
            .filter(|seen| !seen.is_empty())
    }
}

fn meeting_point([a, b, c]: [HalfSpace; 3]) -> Option<DVec3> {
    let normals = DMat3::from_cols(a.0, b.0, c.0).transpose();
    (normals.determinant().abs() > 1e-12).then(|| normals.inverse() * DVec3::new(a.1, b.1, c.1))
}
