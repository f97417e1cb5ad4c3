//! What is known of each brick, which bricks have slots, and which give theirs up.

use std::collections::BTreeMap;

use rayon::prelude::*;
use voxbench::glam::UVec3;
use voxbench::plugin::Write;

use super::distance::chebyshev;
use super::layout::Layout;
use super::pyramid::{Brick, PerBrick};
use super::ranges::{Range, Visible};
use super::read::Content;
use super::writes;

/// What stays of a brick that has been read. The range outlives the slot, so that no transfer function
/// has an empty brick read twice.
#[derive(Clone, Copy)]
struct Known {
    range: Range,
    slot: Option<u32>,
}

struct Slot {
    brick: Brick,
    blocks: Vec<Range>,
    /// As the GPU has them.
    distances: Vec<u8>,
    last_drawn: u64,
}

/// The books of the pool. Each change gives the writes that make the textures follow.
pub struct Pool {
    pub layout: Layout,
    visible: Visible,
    known: PerBrick<Option<Known>>,
    /// Those in use, which are the first.
    slots: Vec<Slot>,
}

/// What follows from a change to the books.
#[derive(Default)]
pub struct Change {
    pub writes: Vec<Write>,
    /// The bricks that may now be drawn otherwise.
    pub bricks: Vec<Brick>,
    /// The slots that have new voxels.
    pub filled: Vec<usize>,
}

impl Slot {
    /// Returns whether they changed.
    fn update_distances(&mut self, edge: u32, visible: &Visible) -> bool {
        let matters: Vec<bool> = self.blocks.iter().map(|&range| visible.meets(range)).collect();
        let differs = !self.distances.iter().map(|&distance| distance == 0).eq(matters.iter().copied());
        if differs {
            self.distances = chebyshev(UVec3::splat(edge), &matters, edge as u8);
        }
        differs
    }
}

impl Pool {
    pub fn new(layout: Layout) -> Self {
        let known = PerBrick::new(&layout.pyramid, None);
        Self { layout, visible: Visible::default(), known, slots: Vec::new() }
    }

    pub fn slots_in_use(&self) -> usize {
        self.slots.len()
    }

    pub fn brick_in(&self, slot: usize) -> Brick {
        self.slots[slot].brick
    }

    /// Whether anything in a brick shows, once it has been read.
    pub fn shows(&self, brick: Brick) -> Option<bool> {
        self.known[brick].map(|known| self.visible.meets(known.range))
    }

    /// The place of a resident brick's slot.
    pub fn place(&self, brick: Brick) -> Option<UVec3> {
        Some(self.layout.places().point(self.known[brick]?.slot? as usize))
    }

    /// Whether a brick can be drawn, from its slot or as empty space.
    pub fn is_ready(&self, brick: Brick) -> bool {
        self.known[brick].is_some_and(|known| known.slot.is_some() || !self.visible.meets(known.range))
    }

    pub fn mark_drawn(&mut self, place: UVec3, frame: u64) {
        self.slots[self.layout.places().offset(place)].last_drawn = frame;
    }

    /// Follows the transfer function.
    pub fn show(&mut self, visible: Visible, change: &mut Change) {
        if visible == self.visible {
            return;
        }
        let (pyramid, before) = (self.layout.pyramid, std::mem::replace(&mut self.visible, visible));
        let flips = |known: Known| before.meets(known.range) != self.visible.meets(known.range);
        let bricks = (0..=pyramid.top).flat_map(|level| pyramid.bricks_of(level));
        change.bricks.extend(bricks.filter(|&brick| self.known[brick].is_some_and(flips)));
        let slots = self.slots.par_iter_mut().enumerate();
        let changed = slots.filter_map(|(index, slot)| {
            slot.update_distances(pyramid.blocks_per_edge(), &self.visible).then_some(index)
        });
        let changed: Vec<_> = changed.collect();
        change.writes.extend(self.distance_writes(&changed));
    }

    /// Notes the ranges of bricks that were read, and gives a slot to each that shows and is `wanted`, as
    /// far as there is room. A brick that has a slot is refilled in it.
    pub fn admit(
        &mut self,
        contents: Vec<Content>,
        wanted: &PerBrick<bool>,
        frame: u64,
        change: &mut Change,
    ) {
        let (pyramid, capacity) = (self.layout.pyramid, self.layout.places().count());
        let (mut placed, mut newcomers) = (BTreeMap::new(), Vec::new());
        for content in contents {
            let brick = content.brick;
            let slot = self.known[brick].and_then(|known| known.slot);
            self.known[brick] = Some(Known { range: content.range, slot });
            change.bricks.push(brick);
            if let Some(slot) = slot {
                self.slots[slot as usize].last_drawn = frame;
                placed.insert(slot as usize, content);
            } else if brick.level == pyramid.top || (wanted[brick] && self.shows(brick) == Some(true)) {
                newcomers.push(content);
            }
        }
        let free = self.slots.len()..capacity;
        let victims = self.victims(wanted, newcomers.len().saturating_sub(free.len()));
        placed.extend(free.chain(victims).zip(newcomers));

        let voxels: Vec<_> = placed.iter().map(|(&index, content)| (index, content.texels.bytes())).collect();
        change.writes.extend(writes::of_slots(&self.layout, "voxels", pyramid.padded_edge(), &voxels));
        let slots = placed.into_par_iter().map(|(index, Content { brick, blocks, .. })| {
            let mut slot = Slot { brick, blocks, distances: Vec::new(), last_drawn: frame };
            slot.update_distances(pyramid.blocks_per_edge(), &self.visible);
            (index, slot)
        });
        for (index, slot) in slots.collect::<Vec<_>>() {
            change.bricks.extend(self.occupy(index, slot));
            change.filled.push(index);
        }
        change.writes.extend(self.distance_writes(&change.filled));
    }

    /// Distances are small, so one write per row of slots takes in those between the changed ones.
    fn distance_writes(&self, changed: &[usize]) -> Vec<Write> {
        let rows = changed.chunk_by(|&a, &b| self.layout.row_of(a) == self.layout.row_of(b));
        let indices = rows.flat_map(|row| row[0]..=row[row.len() - 1]);
        let cubes: Vec<_> = indices.map(|index| (index, self.slots[index].distances.as_slice())).collect();
        writes::of_slots(&self.layout, "pool_distances", self.layout.pyramid.blocks_per_edge(), &cubes)
    }

    /// Up to `count` slots that may be taken: first those of bricks that have become empty, then the longest undrawn.
    fn victims(&self, wanted: &PerBrick<bool>, count: usize) -> Vec<usize> {
        if count == 0 {
            return Vec::new();
        }
        let unpinned =
            self.slots.iter().zip(0..).filter(|(slot, _)| slot.brick.level < self.layout.pyramid.top);
        let ranked = unpinned.filter_map(|(slot, index)| {
            let shows = self.shows(slot.brick) == Some(true);
            (!shows || !wanted[slot.brick]).then_some((shows, slot.last_drawn, index))
        });
        let mut ranked: Vec<_> = ranked.collect();
        if count < ranked.len() {
            ranked.select_nth_unstable(count);
            ranked.truncate(count);
        }
        // In the order of the slots, so that neighbours in the volume become neighbours here and leave together.
        ranked.sort_unstable_by_key(|&(.., index)| index);
        ranked.into_iter().map(|(.., index)| index).collect()
    }

    /// Returns the brick that had the slot.
    fn occupy(&mut self, index: usize, slot: Slot) -> Option<Brick> {
        let (brick, earlier) = (slot.brick, self.slots.get(index).map(|taken| taken.brick));
        match earlier {
            Some(earlier) => {
                self.known[earlier].iter_mut().for_each(|known| known.slot = None);
                self.slots[index] = slot;
            }
            None => self.slots.push(slot),
        }
        self.known[brick].iter_mut().for_each(|known| known.slot = Some(index as u32));
        earlier
    }
}
