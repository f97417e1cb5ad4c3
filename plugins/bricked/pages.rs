//! The page table, and the marks that rays leave. `pages.wgsl` is the other half.

use voxbench::glam::UVec3;
use voxbench::plugin::Write;

use super::distance::chebyshev;
use super::pool::Pool;
use super::pyramid::PerBrick;

const RESIDENT: u32 = 1 << 31;
const LEVEL_SHIFT: u32 = 24;
/// The longest jump over empty cells.
const FARTHEST: u8 = 8;

/// Three bytes in a word.
pub fn packed(bytes: UVec3) -> u32 {
    bytes.x | bytes.y << 8 | bytes.z << 16
}

/// What a cell is drawn from: a level, and either a slot or the distance to the next cell that needs a visit.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Page(u32);

impl Page {
    fn resident(level: u32, place: UVec3) -> Self {
        Self(RESIDENT | level << LEVEL_SHIFT | packed(place))
    }

    fn empty(level: u32, distance: u8) -> Self {
        Self(level << LEVEL_SHIFT | u32::from(distance))
    }

    pub fn level(self) -> u32 {
        (self.0 & !RESIDENT) >> LEVEL_SHIFT
    }

    /// The place of its slot, unless it is empty.
    pub fn place(self) -> Option<UVec3> {
        (self.0 & RESIDENT != 0).then(|| UVec3::new(0, 8, 16).map(|shift| self.0 >> shift & 0xff))
    }

    /// Only full resolution proves a cell empty. Rays must visit and mark all others.
    pub fn is_surely_empty(self) -> bool {
        self.level() == 0 && self.place().is_none()
    }
}

/// A page per cell, as the GPU has them.
#[derive(Default)]
pub struct Table(pub Vec<Page>);

impl Table {
    /// Points each cell to the finest brick over it that is ready. The write covers the layers that changed.
    pub fn update(&mut self, pool: &Pool) -> Option<Write> {
        let pyramid = &pool.layout.pyramid;
        let mut pages = PerBrick::new(pyramid, Page::empty(0, 1));
        for brick in (0..=pyramid.top).rev().flat_map(|level| pyramid.bricks_of(level)) {
            pages[brick] = match (pool.shows(brick), pool.place(brick)) {
                (Some(false), _) => Page::empty(brick.level, 1),
                (_, Some(place)) => Page::resident(brick.level, place),
                _ => pages[brick.parent()],
            };
        }
        let (mut pages, dims) = (pages.into_cells(), pyramid.cells().size());
        let distances = chebyshev(dims, pages.iter().map(|page| !page.is_surely_empty()), FARTHEST);
        for (page, distance) in pages.iter_mut().zip(distances).filter(|(_, distance)| *distance > 0) {
            *page = Page::empty(0, distance);
        }

        let before = std::mem::replace(&mut self.0, pages);
        let area = dims.x as usize * dims.y as usize;
        let differing =
            || self.0.chunks(area).enumerate().map(|(z, layer)| before.chunks(area).nth(z) != Some(layer));
        let (first, last) = (differing().position(|is| is)?, differing().rposition(|is| is)?);
        Some(Write {
            binding: "pages".into(),
            origin: UVec3::Z * first as u32,
            size: dims.with_z((last + 1 - first) as u32),
            bytes: bytemuck::cast_slice(&self.0[first * area..(last + 1) * area]).into(),
        })
    }
}

/// How many cells share a word of `feedback`.
pub const CELLS_PER_WORD: usize = 32;

/// The cells that rays marked, in order.
pub fn marked(feedback: &[u32]) -> Vec<usize> {
    let words = feedback.iter().enumerate().filter(|(_, word)| **word != 0);
    let bits = words.flat_map(|(index, word)| {
        (0..CELLS_PER_WORD)
            .filter(move |bit| word >> bit & 1 != 0)
            .map(move |bit| index * CELLS_PER_WORD + bit)
    });
    bits.collect()
}
