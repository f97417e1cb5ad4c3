//! The bricks of a volume at every level. A voxel of level `n` spans `2^n` voxels of the volume per
//! axis, so each brick lies in one brick of the next level. The bricks of level 0 are the cells.

use voxbench::glam::{IVec3, UVec3};
pub use voxbench::plugin::BLOCK;
use voxbench::plugin::Region;

/// Voxels kept around a brick: one for interpolation and one for central differences.
pub const APRON: u32 = 2;

/// One brick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brick {
    pub level: u32,
    /// Its place among the bricks of its level.
    pub at: UVec3,
}

impl Brick {
    pub fn parent(self) -> Self {
        Self { level: self.level + 1, at: self.at / 2 }
    }
}

/// The levels from 0 to `top`.
#[derive(Clone, Copy, Debug)]
pub struct Pyramid {
    /// The volume's voxels per axis.
    pub dims: UVec3,
    /// Voxels along the edge of a brick.
    pub edge: u32,
    /// The coarsest level, which is pinned.
    pub top: u32,
}

impl Pyramid {
    pub fn padded_edge(&self) -> u32 {
        self.edge + 2 * APRON
    }

    /// Blocks tile a brick together with its apron.
    pub fn blocks_per_edge(&self) -> u32 {
        self.padded_edge() / BLOCK
    }

    pub fn level_dims(&self, level: u32) -> UVec3 {
        self.dims.map(|voxels| voxels.div_ceil(1 << level))
    }

    /// The places of a level's bricks.
    pub fn level(&self, level: u32) -> Region {
        Region::whole(self.dims.map(|voxels| voxels.div_ceil(self.edge << level)))
    }

    pub fn cells(&self) -> Region {
        self.level(0)
    }

    pub fn bricks_of(&self, level: u32) -> impl Iterator<Item = Brick> + use<> {
        self.level(level).points().map(move |at| Brick { level, at })
    }

    pub fn children(&self, brick: Brick) -> impl Iterator<Item = Brick> + use<> {
        let level = brick.level - 1;
        let places = Region { start: brick.at * 2, end: (brick.at * 2 + 2).min(self.level(level).end) };
        places.points().map(move |at| Brick { level, at })
    }

    /// The first voxel of a brick's apron, in its level.
    pub fn corner(&self, brick: Brick) -> IVec3 {
        (brick.at * self.edge).as_ivec3() - APRON as i32
    }

    /// The voxels of its level that a brick and its apron hold. Beyond them, the outer ones repeat.
    pub fn held(&self, brick: Brick) -> Region {
        let corner = self.corner(brick);
        let end = (corner + self.padded_edge() as i32).as_uvec3().min(self.level_dims(brick.level));
        Region { start: corner.max(IVec3::ZERO).as_uvec3(), end }
    }

    /// The voxels of the volume that those stand for.
    pub fn footprint(&self, brick: Brick) -> Region {
        let Region { start, end } = self.held(brick);
        Region { start: start << brick.level, end: (end << brick.level).min(self.dims) }
    }
}

/// A value for every brick of a pyramid.
pub struct PerBrick<T>(Vec<(Region, Vec<T>)>);

impl<T: Clone> PerBrick<T> {
    pub fn new(pyramid: &Pyramid, value: T) -> Self {
        let levels = (0..=pyramid.top).map(|level| pyramid.level(level));
        Self(levels.map(|places| (places, vec![value.clone(); places.count()])).collect())
    }

    /// The values of the cells, x fastest.
    pub fn cells(&self) -> &[T] {
        &self.0[0].1
    }

    pub fn cells_mut(&mut self) -> &mut [T] {
        &mut self.0[0].1
    }
}

impl PerBrick<bool> {
    /// The bricks for which it is true, in the order of reading.
    pub fn chosen(&self) -> impl Iterator<Item = Brick> {
        self.0.iter().enumerate().rev().flat_map(|(level, (places, values))| {
            let offsets = values.iter().enumerate().filter(|(_, is)| **is);
            offsets.map(move |(offset, _)| Brick { level: level as u32, at: places.point(offset) })
        })
    }
}

impl<T> std::ops::Index<Brick> for PerBrick<T> {
    type Output = T;

    fn index(&self, brick: Brick) -> &T {
        let (places, values) = &self.0[brick.level as usize];
        &values[places.offset(brick.at)]
    }
}

impl<T> std::ops::IndexMut<Brick> for PerBrick<T> {
    fn index_mut(&mut self, brick: Brick) -> &mut T {
        let (places, values) = &mut self.0[brick.level as usize];
        &mut values[places.offset(brick.at)]
    }
}

/// The order of reading: coarse levels first, then as voxels lie in a file.
impl Ord for Brick {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let place = |brick: &Self| [brick.at.z, brick.at.y, brick.at.x];
        other.level.cmp(&self.level).then(place(self).cmp(&place(other)))
    }
}

impl PartialOrd for Brick {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}
