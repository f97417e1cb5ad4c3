//! What is known of each brick, which bricks have slots, and which give theirs up.

use rayon::prelude::*;
use voxbench::glam::UVec3;
use voxbench::plugin::Write;

use super::distance::chebyshev;
use super::layout::Layout;
use super::pages::packed;
use super::pyramid::{Brick, PerBrick};
use super::ranges::{Range, Visible};
use super::read::Content;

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
    /// Whether there is a set that says which texels of each slot are real voxels.
    has_extents: bool,
    visible: Visible,
    known: PerBrick<Option<Known>>,
    /// Those in use, which are the first.
    slots: Vec<Slot>,
}

/// A write to the cube of texels that a slot has in a set.
fn slot_write(layout: &Layout, binding: &str, slot: usize, edge: u32, bytes: Vec<u8>) -> Write {
    Write {
        binding: binding.into(),
        origin: layout.places().point(slot) * edge,
        size: UVec3::splat(edge),
        bytes,
    }
}

impl Slot {
    fn update_distances(&mut self, index: usize, layout: &Layout, visible: &Visible) -> Option<Write> {
        let edge = layout.pyramid.blocks_per_edge();
        let matters = self.blocks.iter().map(|&range| visible.meets(range));
        let distances = chebyshev(UVec3::splat(edge), matters, edge as u8);
        (distances != self.distances).then(|| {
            self.distances.clone_from(&distances);
            slot_write(layout, "pool_distances", index, edge, distances)
        })
    }
}

impl Pool {
    pub fn new(layout: Layout, has_extents: bool) -> Self {
        let known = PerBrick::new(&layout.pyramid, None);
        Self { layout, has_extents, visible: Visible::default(), known, slots: Vec::new() }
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

    /// Follows the transfer function. `None` if it shows the same values as before.
    pub fn show(&mut self, visible: Visible) -> Option<Vec<Write>> {
        (visible != self.visible).then(|| {
            self.visible = visible;
            let slots = self.slots.par_iter_mut().enumerate();
            slots
                .filter_map(|(index, slot)| slot.update_distances(index, &self.layout, &self.visible))
                .collect()
        })
    }

    /// Notes the ranges of bricks that were read, and gives a slot to each that shows and is `wanted`, as
    /// far as there is room. A brick that has a slot is refilled in it.
    pub fn admit(&mut self, contents: Vec<Content>, wanted: &PerBrick<bool>, frame: u64) -> Vec<Write> {
        let (top, capacity) = (self.layout.pyramid.top, self.layout.places().count());
        for content in &contents {
            let slot = self.known[content.brick].and_then(|known| known.slot);
            self.known[content.brick] =
                Some(Known { range: Range::union(content.blocks.iter().copied()), slot });
        }
        let (mut writes, mut newcomers) = (Vec::new(), Vec::new());
        for content in contents {
            let brick = content.brick;
            if let Some(slot) = self.known[brick].and_then(|known| known.slot) {
                writes.extend(self.fill(slot as usize, content, frame));
            } else if brick.level == top || (wanted[brick] && self.shows(brick) == Some(true)) {
                newcomers.push(content);
            }
        }
        let free = self.slots.len()..capacity;
        let victims = if free.len() < newcomers.len() { self.victims(wanted) } else { Vec::new() };
        let placed = free.chain(victims).zip(newcomers);
        writes.extend(placed.flat_map(|(index, content)| self.fill(index, content, frame)));
        writes
    }

    /// The slots that may be taken: first those of bricks that have become empty, then the longest undrawn.
    fn victims(&self, wanted: &PerBrick<bool>) -> Vec<usize> {
        let unpinned =
            self.slots.iter().zip(0..).filter(|(slot, _)| slot.brick.level < self.layout.pyramid.top);
        let ranked = unpinned.filter_map(|(slot, index)| {
            let shows = self.shows(slot.brick) == Some(true);
            (!shows || !wanted[slot.brick]).then_some((shows, slot.last_drawn, index))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., index)| index).collect()
    }

    fn fill(
        &mut self,
        index: usize,
        Content { brick, texels, blocks, .. }: Content,
        frame: u64,
    ) -> Vec<Write> {
        let (layout, pyramid) = (self.layout, self.layout.pyramid);
        let mut slot = Slot { brick, blocks, distances: Vec::new(), last_drawn: frame };
        let mut writes =
            vec![slot_write(&layout, "voxels", index, pyramid.padded_edge(), texels.bytes().into())];
        writes.extend(slot.update_distances(index, &layout, &self.visible));
        if self.has_extents {
            let held = pyramid.held(brick);
            let ends = [held.start, held.end - 1]
                .map(|end| packed((end.as_ivec3() - pyramid.corner(brick)).as_uvec3()));
            writes.push(slot_write(&layout, "extents", index, 1, bytemuck::bytes_of(&ends).into()));
        }
        match self.slots.get_mut(index) {
            Some(taken) => {
                let evicted = std::mem::replace(taken, slot).brick;
                self.known[evicted].iter_mut().for_each(|known| known.slot = None);
            }
            None => self.slots.push(slot),
        }
        self.known[brick].iter_mut().for_each(|known| known.slot = Some(index as u32));
        writes
    }
}
