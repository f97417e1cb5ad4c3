//! The lattices that a view wants of its fields, fitted into the atlas.

use voxbench::plugin::View;

use super::lattice::{CellLaw, Lattice};
use super::model::{Field, Model};

/// Cells along a field's longest edge, where the scene gives no size.
const DEFAULT_CELLS: f64 = 128.0;
const MAX_BACKSTOP_BRICKS: u32 = 3;
/// A dispatch and 32-bit positions both allow this many cells along an edge.
const MAX_CELLS: u32 = 1 << 16;
/// Cells grow by such steps until they fit, so that a small edit seldom changes those of other fields.
const COARSENING_STEP: f64 = 1.1;
/// The least that a field takes: a brick for its backstop, and one for what is in view.
pub const SLOTS_PER_FIELD: u64 = 2;

pub struct Plan {
    /// Per field that is shown.
    pub backstops: Vec<Lattice>,
    /// The same; `None` for one that is out of view.
    pub wanted: Vec<Option<Lattice>>,
    /// How many times as large as asked the cells are, for lack of room.
    pub coarsening: f64,
}

impl Plan {
    /// There must be [`SLOTS_PER_FIELD`] for each field.
    pub fn new(view: &View, slots: u64) -> Self {
        let (model, number) = (Model::of(view), |name| view.params.number(name).unwrap_or_default());
        let leaves_room = |bricks: &u32| u64::from(bricks.pow(3)) * model.fields.len() as u64 <= slots / 4;
        let bricks = (1..=MAX_BACKSTOP_BRICKS).rfind(leaves_room).unwrap_or(1);
        let backstops: Vec<_> = model.shown().map(|field| Lattice::backstop(field.bounds, bricks)).collect();
        let room = slots - backstops.iter().map(Lattice::brick_count).sum::<u64>();

        let ask = |field: &Field| {
            let seen = field.bounds.seen_by(view.camera, view.size)?;
            let automatic = field.bounds.size().max_element() / DEFAULT_CELLS;
            let law = CellLaw {
                base: Some(number("cell"))
                    .filter(|&cell| cell > 0.0)
                    .map_or(automatic, |cell| cell.max(automatic * 1e-6)),
                pixels: number("cell_pixels"),
                exponent: number("lod_exponent"),
                cap: number("lod_cap"),
            };
            Some((
                field.bounds,
                seen,
                law.cell(view.camera, view.size.y, field.bounds.center(), seen.size().max_element()),
            ))
        };
        let asked: Vec<_> = model.shown().map(ask).collect();
        let mut coarsening = 1.0;
        loop {
            let lattice = |(field, seen, cell)| Lattice::over(field, seen, cell * coarsening);
            let wanted: Vec<_> = asked.iter().map(|asked| asked.map(lattice)).collect();
            let fits = wanted.iter().flatten().all(|lattice| lattice.cells.max_element() <= MAX_CELLS)
                && wanted.iter().flatten().map(Lattice::brick_count).sum::<u64>() <= room;
            if fits {
                return Self { backstops, wanted, coarsening };
            }
            coarsening *= COARSENING_STEP;
        }
    }
}
