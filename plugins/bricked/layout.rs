//! How large the pool is, and which level is pinned in it.

use voxbench::glam::UVec3;
use voxbench::plugin::Region;

use super::pyramid::Pyramid;

/// The pinned level is read before the first picture, so it stays this small.
const MAX_PINNED_VOXELS: usize = 1 << 18;
/// The pinned level takes at most one slot in this many.
const SLOTS_PER_PINNED: u64 = 8;
/// A page gives each coordinate of a slot in a byte.
const MAX_SLOTS_PER_EDGE: u32 = 256;

/// A pyramid, and the pool for its bricks.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub pyramid: Pyramid,
    /// Slots per axis. Each holds a brick with its apron.
    pub slots: UVec3,
}

impl Layout {
    /// A pool of at least one slot and at most `affordable`, with no more than the volume can fill.
    pub fn new(dims: UVec3, edge: u32, affordable: u64, max_edge: u32) -> Self {
        let mut pyramid = Pyramid { dims, edge, top: 0 };
        let per_edge = (max_edge / pyramid.padded_edge()).clamp(1, MAX_SLOTS_PER_EDGE);
        let affordable = affordable.min(u64::from(per_edge).pow(3));
        let may_pin = affordable.min(pyramid.cells().count() as u64) / SLOTS_PER_PINNED;
        let suits = |level| {
            let bricks = pyramid.level(level).count() as u64;
            let voxels = Region::whole(pyramid.level_dims(level)).count();
            bricks == 1 || (bricks <= may_pin && voxels <= MAX_PINNED_VOXELS)
        };
        pyramid.top = (0..).find(|&level| suits(level)).expect("some level is one brick");
        let needed = slots_for_all(&pyramid) as u64;

        // Of the boxes that are roughly cubes, the smallest that holds all, or else the largest.
        let widest = (2 * (needed.min(affordable) as f64).cbrt().ceil() as u32).min(per_edge);
        let bases = Region { start: UVec3::ONE, end: UVec3::new(widest + 1, widest + 1, 2) }.points();
        let boxes = bases.map(|base| {
            let layer = u64::from(base.x * base.y);
            base.with_z(needed.div_ceil(layer).min(affordable / layer).min(widest.into()) as u32)
        });
        let rank = |slots: &UVec3| {
            let count = u64::from(slots.element_product());
            (count < needed, count.abs_diff(needed), slots.max_element())
        };
        Self { pyramid, slots: boxes.min_by_key(rank).expect("one slot is affordable") }
    }

    /// The places of the slots.
    pub fn places(&self) -> Region {
        Region::whole(self.slots)
    }

    /// The number of the row along x that a slot is in.
    pub fn row_of(&self, slot: usize) -> usize {
        slot / self.slots.x as usize
    }

    /// The slots that the pinned level leaves.
    pub fn unpinned_slots(&self) -> usize {
        self.places().count().saturating_sub(self.pyramid.level(self.pyramid.top).count())
    }

    /// Whether every cell can be resident at once.
    pub fn holds_all(&self) -> bool {
        self.places().count() >= slots_for_all(&self.pyramid)
    }
}

fn slots_for_all(pyramid: &Pyramid) -> usize {
    pyramid.cells().count() + if pyramid.top > 0 { pyramid.level(pyramid.top).count() } else { 0 }
}
