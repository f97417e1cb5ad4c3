//! Which bricks the arrivals and edits of a volume in host memory make stale.

use std::collections::BTreeSet;

use voxbench::glam::UVec2;
use voxbench::plugin::{AreaIndex, Region};
use voxbench::volume::Volume;

use super::pyramid::{Brick, Pyramid};

/// Watches a volume on behalf of the bricks that were read from it.
pub struct Watch {
    /// As last seen. It shares the voxels of every slice that has not changed since.
    volume: Volume,
    /// Resident bricks, and those of which only the range is kept.
    bricks: AreaIndex<Brick>,
    /// Bricks that have been read. They are indexed at the next change, which most volumes never have.
    pub newly_read: BTreeSet<Brick>,
}

impl Watch {
    pub fn new(volume: &Volume) -> Self {
        let bricks = AreaIndex::new(volume.header().grid.dims);
        Self { volume: volume.clone(), bricks, newly_read: BTreeSet::new() }
    }

    /// The bricks that the changes since the last call touch.
    pub fn touched(&mut self, now: &Volume, pyramid: &Pyramid) -> BTreeSet<Brick> {
        if now.revision() == self.volume.revision() {
            return BTreeSet::new();
        }
        for brick in std::mem::take(&mut self.newly_read) {
            self.bricks.insert(brick, pyramid.footprint(brick));
        }
        let before = std::mem::replace(&mut self.volume, now.clone());
        let is_newer = |&z: &u32| now.last_change(z as usize..z as usize + 1) > before.revision();
        let slices = (0..now.header().grid.dims.z).filter(is_newer);
        let regions = slices.filter_map(|z| difference(&before, now, z));
        regions.flat_map(|region| self.bricks.touching(region)).collect()
    }
}

/// The box around the voxels of slice `z` that differ, if any do.
fn difference(before: &Volume, now: &Volume, z: u32) -> Option<Region> {
    let (size, voxel_bytes) = (now.header().grid.dims.truncate(), now.header().scalar.size());
    let region = |start: UVec2, end: UVec2| Region { start: start.extend(z), end: end.extend(z + 1) };
    let (Some(old), Some(new)) = (before.slice(z), now.slice(z)) else {
        return Some(region(UVec2::ZERO, size));
    };
    let (old, new, row_bytes) = (old.at_size(size), new.at_size(size), size.x as usize * voxel_bytes);
    let rows = (0..).zip(old.bytes().chunks(row_bytes).zip(new.bytes().chunks(row_bytes)));
    let spans = rows.filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
        let differing = || old.iter().zip(new).map(|(old, new)| old != new);
        let [first, last] = [differing().position(|is| is)?, differing().rposition(|is| is)?]
            .map(|byte| UVec2::new((byte / voxel_bytes) as u32, y));
        Some(region(first, last + 1))
    });
    spans.reduce(Region::hull)
}
