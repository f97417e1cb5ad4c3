//! The books of the atlas: which slots hold the bricks of which bake. A bake stays until its slots are needed.

use voxbench::glam::UVec3;
use voxbench::plugin::Region;

use super::lattice::{BRICK, Lattice};

pub const SLOT_BYTES: u64 = 4 * (BRICK as u64).pow(3);
/// A page has 10 bits for each axis of its slot.
const MAX_SLOTS_PER_EDGE: u32 = 1 << 10;

/// What a bake holds: a number that covers all that the field's distances depend on, and where they are taken.
pub type Key = (u64, Lattice);

/// Why a bake is needed. One may take the slots of those that are needed less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    StandIn,
    Wanted,
    Backstop,
}

pub struct Bake {
    key: Key,
    /// The slot of each brick, x fastest.
    pub pages: Vec<u32>,
    /// How many layers of texels have been baked.
    layers: u32,
    /// The last frame that needed it, and why.
    needed: (u64, Use),
}

pub struct Atlas {
    free: Vec<u32>,
    bakes: Vec<Bake>,
    frame: u64,
}

/// Slots per axis: nearly as many as `affordable` but at least `least`, whatever the limit on an edge.
pub fn layout(affordable: u64, least: u64, max_edge: u32) -> UVec3 {
    let longest = u64::from((max_edge / BRICK).clamp(1, MAX_SLOTS_PER_EDGE));
    let count = affordable.min(longest.pow(3)).max(least);
    let side = ((count as f64).cbrt().ceil() as u64).min(longest);
    let rows = (count / side).clamp(1, side);
    let layers = (count / (side * rows)).max(least.div_ceil(side * rows));
    UVec3::new(side as u32, rows as u32, layers as u32)
}

impl Bake {
    fn is_done(&self) -> bool {
        self.layers == self.key.1.texels().z
    }
}

impl Atlas {
    pub fn new(slots: UVec3) -> Self {
        let free = Region::whole(slots).points().map(|slot| slot.x | slot.y << 10 | slot.z << 20).collect();
        Self { free, bakes: Vec::new(), frame: 0 }
    }

    /// Starts a frame, with all that it needs, so that none of it gives way to something needed less.
    pub fn start_frame(&mut self, needs: impl Iterator<Item = (Key, Use)>) {
        self.frame += 1;
        for (key, why) in needs {
            if let Some(bake) = self.bakes.iter_mut().find(|bake| bake.key == key) {
                bake.needed = bake.needed.max((self.frame, why));
            }
        }
    }

    /// A bake, if all of it is there.
    pub fn done(&self, key: Key) -> Option<&Bake> {
        self.bakes.iter().find(|bake| bake.key == key && bake.is_done())
    }

    /// Books the next part of a bake, of about `texels` and at least a layer. Gives its pages and that
    /// part, unless it is done or finds no room.
    pub fn advance(&mut self, key: Key, why: Use, texels: u64) -> Option<(&[u32], Region)> {
        let index = self.bakes.iter().position(|bake| bake.key == key).or_else(|| self.admit(key, why))?;
        let (bake, size) = (&mut self.bakes[index], key.1.texels());
        let affordable = (texels / (u64::from(size.x) * u64::from(size.y))).max(1);
        let start = bake.layers;
        bake.layers += u64::from(size.z - start).min(affordable) as u32;
        (bake.layers > start)
            .then_some((&bake.pages, Region { start: UVec3::Z * start, end: size.with_z(bake.layers) }))
    }

    fn admit(&mut self, key: Key, why: Use) -> Option<usize> {
        let (count, needed) = (key.1.brick_count() as usize, (self.frame, why));
        while self.free.len() < count {
            let least = (0..self.bakes.len()).min_by_key(|&index| self.bakes[index].needed);
            let evicted = self.bakes.remove(least.filter(|&index| self.bakes[index].needed < needed)?);
            self.free.extend(evicted.pages);
        }
        let pages = self.free.split_off(self.free.len() - count);
        self.bakes.push(Bake { key, pages, layers: 0, needed });
        Some(self.bakes.len() - 1)
    }
}
