//! Chooses the bricks that should draw the cells that rays visit.

use std::collections::BinaryHeap;

use voxbench::plugin::View;

use super::pool::Pool;
use super::pyramid::{Brick, PerBrick, Pyramid};

/// Bricks that cover the visited cells once and fit the pool.
pub struct Cut {
    pub wanted: PerBrick<bool>,
    /// What must be read for it. Bricks that are likely to show come first: the others seldom change the picture.
    pub missing: Vec<Brick>,
}

/// How large a brick's voxels look, as a number that sorts.
fn urgency(view: &View, pyramid: &Pyramid, brick: Brick) -> u64 {
    let to_world = view.sources[0].header().grid.index_to_world;
    let edge = f64::from(pyramid.edge << brick.level);
    let center = to_world.transform_point3((brick.at.as_dvec3() + 0.5) * edge);
    // Positive floats sort as their bits do.
    (edge / center.distance(view.camera.position)).to_bits()
}

impl Cut {
    /// Starts from the pinned level, and splits the brick that looks coarsest until a split does not fit.
    /// The result depends on the view, the cells and the known ranges, and not on what is resident,
    /// so that loading it cannot change it back.
    pub fn new(pool: &Pool, view: &View, visited: impl Iterator<Item = usize>) -> Self {
        let pyramid = &pool.layout.pyramid;
        let mut needed = PerBrick::new(pyramid, false);
        let places = pyramid.cells();
        let cells = visited.map(|cell| Brick { level: 0, at: places.point(cell) });
        for mut brick in cells.filter(|&cell| pool.shows(cell) != Some(false)) {
            while brick.level <= pyramid.top && !std::mem::replace(&mut needed[brick], true) {
                brick = brick.parent();
            }
        }

        let (mut wanted, mut doubtful) = (PerBrick::new(pyramid, false), Vec::new());
        let mut likely_shows = PerBrick::new(pyramid, false);
        let entry = |brick, shows| (urgency(view, pyramid, brick), brick, shows);
        let roots = pyramid.bricks_of(pyramid.top).filter(|&root| needed[root] && root.level > 0);
        let mut queue: BinaryHeap<_> =
            roots.map(|root| entry(root, pool.shows(root) == Some(true))).collect();
        let mut room = pool.layout.unpinned_slots();
        while let Some((_, brick, shows)) = queue.pop() {
            // A brick that has not been read is taken to be like its parent.
            let children = pyramid.children(brick).filter(|&child| needed[child]);
            let children: Vec<_> =
                children.map(|child| (child, pool.shows(child).unwrap_or(shows))).collect();
            let freed = usize::from(shows && brick.level < pyramid.top);
            let Some(left) = (room + freed).checked_sub(children.iter().filter(|(_, shows)| *shows).count())
            else {
                // Their ranges may yet show that they fit.
                doubtful.extend(
                    children.iter().map(|&(child, _)| child).filter(|&child| pool.shows(child).is_none()),
                );
                break;
            };
            (room, wanted[brick]) = (left, false);
            for (child, shows) in children {
                (wanted[child], likely_shows[child]) = (true, shows);
                queue.extend((child.level > 0).then(|| entry(child, shows)));
            }
        }

        let unready = wanted.chosen().filter(|&brick| !pool.is_ready(brick)).chain(doubtful);
        let (mut missing, unlikely): (Vec<_>, Vec<_>) = unready.partition(|&brick| likely_shows[brick]);
        missing.extend(unlikely);
        Self { wanted, missing }
    }

    /// A cut that asks for nothing.
    pub fn none(pyramid: &Pyramid) -> Self {
        Self { wanted: PerBrick::new(pyramid, false), missing: Vec::new() }
    }
}
