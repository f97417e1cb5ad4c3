//! The area index: which members of a set a region of the volume touches.

use std::collections::BTreeMap;

use glam::UVec3;

/// Buckets along the volume's longest edge, at most.
const BUCKETS_PER_EDGE: u32 = 32;

/// A box of grid points, from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The first point.
    pub start: UVec3,
    /// One past the last point on each axis.
    pub end: UVec3,
}

impl Region {
    /// All of a grid.
    pub fn whole(dims: UVec3) -> Self {
        Self { start: UVec3::ZERO, end: dims }
    }

    /// Points per axis.
    pub fn size(self) -> UVec3 {
        self.end.saturating_sub(self.start)
    }

    /// How many points it has.
    pub fn count(self) -> usize {
        self.size().as_u64vec3().element_product() as usize
    }

    /// Whether both have a point in common.
    pub fn overlaps(self, other: Self) -> bool {
        self.start.max(other.start).cmplt(self.end.min(other.end)).all()
    }

    /// The smallest box that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// Its points, x fastest.
    pub fn points(self) -> impl Iterator<Item = UVec3> {
        let Self { start, end } = self;
        let rows = (start.z..end.z).flat_map(move |z| (start.y..end.y).map(move |y| (y, z)));
        rows.flat_map(move |(y, z)| (start.x..end.x).map(move |x| UVec3::new(x, y, z)))
    }

    /// The place of a point among [`Self::points`].
    pub fn offset(self, point: UVec3) -> usize {
        let (within, size) = ((point - self.start).as_u64vec3(), self.size().as_u64vec3());
        ((within.z * size.y + within.y) * size.x + within.x) as usize
    }

    /// The point at a place among [`Self::points`].
    pub fn point(self, offset: usize) -> UVec3 {
        let [width, height, _] = self.size().to_array().map(|edge| edge as usize);
        self.start
            + UVec3::from(
                [offset % width, offset / width % height, offset / width / height].map(|n| n as u32),
            )
    }
}

/// The members of a set, each with the voxels that it is made from, bucketed over a coarse grid.
#[derive(Clone, Debug)]
pub struct AreaIndex<M> {
    dims: UVec3,
    bucket_edge: u32,
    members: BTreeMap<M, Region>,
    buckets: BTreeMap<[u32; 3], Vec<M>>,
}

impl<M: Copy + Ord> AreaIndex<M> {
    /// No members yet, over a volume of `dims`. Regions count only as far as they lie inside it.
    pub fn new(dims: UVec3) -> Self {
        let bucket_edge = dims.max_element().div_ceil(BUCKETS_PER_EDGE).max(1);
        Self { dims, bucket_edge, members: BTreeMap::new(), buckets: BTreeMap::new() }
    }

    fn clipped(&self, region: Region) -> Region {
        Region { end: region.end.min(self.dims), ..region }
    }

    fn buckets_under(&self, region: Region) -> impl Iterator<Item = [u32; 3]> + use<M> {
        let end = region.end.map(|end| end.div_ceil(self.bucket_edge));
        Region { start: region.start / self.bucket_edge, end }.points().map(Into::into)
    }

    /// Adds a member, or moves it.
    pub fn insert(&mut self, member: M, region: Region) {
        let region = self.clipped(region);
        if self.members.get(&member) == Some(&region) {
            return;
        }
        self.remove(member);
        self.members.insert(member, region);
        self.buckets_under(region).for_each(|bucket| self.buckets.entry(bucket).or_default().push(member));
    }

    /// Takes a member out, if it is in.
    pub fn remove(&mut self, member: M) {
        let Some(region) = self.members.remove(&member) else { return };
        for bucket in self.buckets_under(region) {
            self.buckets.entry(bucket).or_default().retain(|&other| other != member);
        }
    }

    /// The members that overlap a region, in order. A set of one member answers without its buckets.
    pub fn touching(&self, region: Region) -> Vec<M> {
        let region = self.clipped(region);
        let mut found: Vec<M> = if self.members.len() == 1 {
            self.members.keys().copied().collect()
        } else {
            self.buckets_under(region)
                .filter_map(|bucket| self.buckets.get(&bucket))
                .flatten()
                .copied()
                .collect()
        };
        found.sort_unstable();
        found.dedup();
        found.retain(|member| self.members[member].overlaps(region));
        found
    }
}
