//! The page table, and the marks that rays leave. `pages.wgsl` is the other half.

use voxbench::glam::UVec3;
use voxbench::plugin::{Region, Write};

use super::distance::chebyshev;
use super::pool::Pool;
use super::pyramid::{Brick, PerBrick, Pyramid};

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
    /// Unlike any page that a brick gets.
    const UNSET: Self = Self(!RESIDENT);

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

/// A page per brick. Those of the cells are as the GPU has them.
pub struct Table(PerBrick<Page>);

/// The boxes around the cells whose pages have changed, and around those that became or ceased to be surely empty.
#[derive(Default)]
struct Changed {
    pages: Option<Region>,
    emptiness: Option<Region>,
}

fn include(all: &mut Option<Region>, part: Region) {
    *all = Some(all.map_or(part, |all| all.hull(part)));
}

/// The offsets of the cells in each row of a box.
fn rows(cells: Region, part: Region) -> impl Iterator<Item = std::ops::Range<usize>> {
    let firsts = Region { end: part.end.with_x(part.start.x + 1), ..part }.points();
    firsts.map(move |first| cells.offset(first)).map(move |start| start..start + part.size().x as usize)
}

impl Table {
    pub fn new(pyramid: &Pyramid) -> Self {
        Self(PerBrick::new(pyramid, Page::UNSET))
    }

    pub fn cells(&self) -> &[Page] {
        self.0.cells()
    }

    /// Points each cell under some bricks to the finest brick over it that is ready. The write covers what changed.
    pub fn update(&mut self, pool: &Pool, bricks: impl IntoIterator<Item = Brick>) -> Option<Write> {
        let (cells, mut changed) = (pool.layout.pyramid.cells(), Changed::default());
        bricks.into_iter().for_each(|brick| self.repoint(pool, brick, &mut changed));
        if let Some(part) = changed.emptiness {
            include(&mut changed.pages, self.measure_around(cells, part));
        }
        let part = changed.pages?;
        let rows: Vec<&[u8]> =
            rows(cells, part).map(|row| bytemuck::cast_slice(&self.cells()[row])).collect();
        Some(Write { binding: "pages".into(), origin: part.start, size: part.size(), bytes: rows.concat() })
    }

    fn repoint(&mut self, pool: &Pool, brick: Brick, changed: &mut Changed) {
        let page = match (pool.shows(brick), pool.place(brick)) {
            (Some(false), _) => Page::empty(brick.level, 1),
            (_, Some(place)) => Page::resident(brick.level, place),
            _ => self.0[brick.parent()],
        };
        let before = self.0[brick];
        if page == before || page.is_surely_empty() && before.is_surely_empty() {
            return;
        }
        self.0[brick] = page;
        if brick.level > 0 {
            return pool.layout.pyramid.children(brick).for_each(|child| self.repoint(pool, child, changed));
        }
        let cell = Region { start: brick.at, end: brick.at + 1 };
        include(&mut changed.pages, cell);
        if page.is_surely_empty() != before.is_surely_empty() {
            include(&mut changed.emptiness, cell);
        }
    }

    /// Renews the distances that the cells of a box bear on, and returns the box of those.
    fn measure_around(&mut self, cells: Region, part: Region) -> Region {
        let reach = UVec3::splat(u32::from(FARTHEST) - 1);
        let grown = |part: Region| Region {
            start: part.start.saturating_sub(reach),
            end: (part.end + reach).min(cells.end),
        };
        let (renewed, seen) = (grown(part), grown(grown(part)));
        let mut matters = Vec::with_capacity(seen.count());
        rows(cells, seen)
            .for_each(|row| matters.extend(self.cells()[row].iter().map(|page| !page.is_surely_empty())));
        let distances = chebyshev(seen.size(), &matters, FARTHEST);
        for (row, measured) in rows(cells, renewed).zip(rows(seen, renewed)) {
            for (page, &distance) in self.0.cells_mut()[row].iter_mut().zip(&distances[measured]) {
                *page = if distance > 0 { Page::empty(0, distance) } else { *page };
            }
        }
        renewed
    }
}

/// How many cells share a word of `feedback`.
pub const CELLS_PER_WORD: usize = 32;

/// The cells that rays marked, in order.
pub fn marked(feedback: &[u32]) -> impl Iterator<Item = usize> {
    feedback.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| index * CELLS_PER_WORD + rest.trailing_zeros() as usize)
    })
}
