//! The work of each frame: before it, read what the last one asked for; after it, decide what to ask for.

use std::collections::BTreeSet;

use voxbench::Result;
use voxbench::glam::UVec2;
use voxbench::plugin::{Driver, Encoding, Load, Moment, Outcome, QualityRecord, Update, View};
use voxbench::scene::{Camera, Clip, Params, Transfer};

use super::changes::Watch;
use super::cut::Cut;
use super::frustum::Frustum;
use super::gradients::Gradients;
use super::layout::Layout;
use super::pages::{self, Table};
use super::pool::{Change, Pool};
use super::pyramid::Brick;
use super::ranges::Visible;
use super::read::{self, Sampling};

/// How often a still view may forget the cells that finer data has since hidden.
const FRESH_STARTS: u32 = 2;

/// Everything but the pool that decides which cells the rays visit.
type Subject = (Camera, UVec2, Clip, Transfer, Params, u64);

/// The cells visited while the subject stays the same. Finer data can hide a cell that coarser data
/// showed and the reverse, so following each frame's cells alone could go round in circles.
struct Still {
    subject: Subject,
    /// As in `feedback`.
    visited: Vec<u32>,
    /// Whether the cut was chosen for these cells and for the pool as it is.
    is_cut: bool,
    fresh_starts: u32,
}

/// The driver of a brick pool.
pub struct Loader {
    pool: Pool,
    table: Table,
    cut: Cut,
    gradients: Option<Gradients>,
    /// Bricks to read whatever the rays say: at first the pinned ones, later those whose voxels changed.
    stale: BTreeSet<Brick>,
    watch: Option<Watch>,
    still: Option<Still>,
    exact_values: bool,
    frame: u64,
    shaders: u64,
}

impl Loader {
    /// `gradients` is the define of stored gradients, if the strategy has them.
    pub fn new(layout: Layout, gradients: Option<&'static str>) -> Self {
        Self {
            pool: Pool::new(layout),
            table: Table::new(&layout.pyramid),
            gradients: gradients.map(Gradients::new),
            cut: Cut::none(&layout.pyramid),
            stale: layout.pyramid.bricks_of(layout.pyramid.top).collect(),
            watch: None,
            still: None,
            exact_values: true,
            frame: 0,
            shaders: 0,
        }
    }

    /// The bricks that this frame reads. The pinned level is never put off.
    fn batch(&self, view: &View, encoding: &Encoding) -> Vec<Brick> {
        let pyramid = &self.pool.layout.pyramid;
        let brick_bytes = pyramid.padded_edge().pow(3) as usize * encoding.storage().0.size();
        let limit = (view.params.number("read_limit").unwrap_or_default() * f64::from(1 << 20)) as usize;
        let pinned = self.stale.iter().take_while(|brick| brick.level == pyramid.top).count();
        let batch = self.stale.iter().chain(&self.cut.missing).take(pinned + (limit / brick_bytes).max(1));
        batch.copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn choose_cut(&mut self, view: &View, feedback: &[u32]) {
        let View { camera, size, clip, transfer, params, sources, .. } = *view;
        let subject =
            (*camera, size, clip.clone(), transfer.clone(), params.clone(), sources[0].volume.revision());
        self.still.take_if(|still| still.subject != subject);
        let fresh = || Still { subject, visited: feedback.into(), is_cut: false, fresh_starts: FRESH_STARTS };
        let still = self.still.get_or_insert_with(fresh);
        for (visited, marked) in still.visited.iter_mut().zip(feedback) {
            still.is_cut &= marked & !*visited == 0;
            *visited |= marked;
        }
        if !std::mem::replace(&mut still.is_cut, true) {
            self.cut = Cut::new(&self.pool, view, pages::marked(&still.visited));
        }
        if self.cut.missing.is_empty() && still.fresh_starts > 0 && still.visited != feedback {
            still.fresh_starts -= 1;
            still.visited = feedback.into();
            self.cut = Cut::new(&self.pool, view, pages::marked(feedback));
        }
    }

    fn outdate_cut(&mut self) {
        self.still.iter_mut().for_each(|still| still.is_cut = false);
    }
}

impl Driver for Loader {
    fn begin(&mut self, moment: Moment) {
        self.shaders = moment.shaders;
    }

    fn prepare(&mut self, view: &View) -> Result<Update> {
        let (source, Layout { pyramid, slots }) = (view.sources[0], self.pool.layout);
        let encoding = view.encoding();
        if source.load != Load::Piecewise {
            let watch = self.watch.get_or_insert_with(|| Watch::new(&source.volume));
            self.stale.extend(watch.touched(&source.volume, &pyramid));
        }
        let batch = self.batch(view, &encoding);
        // The books change only after the one step that can fail.
        let contents = read::bricks(source, &encoding, &pyramid, &batch)?;
        self.frame += 1;
        self.exact_values &= contents.iter().all(|content| content.exact);
        self.cut.missing.retain(|brick| batch.binary_search(brick).is_err());
        batch.iter().for_each(|brick| _ = self.stale.remove(brick));
        self.watch.iter_mut().for_each(|watch| watch.newly_read.extend(&batch));

        let mut change = Change::default();
        self.pool.show(Visible::new(view, &encoding), &mut change);
        self.pool.admit(contents, &self.cut.wanted, self.frame, &mut change);
        let Change { mut writes, bricks, filled } = change;
        if !bricks.is_empty() {
            self.outdate_cut();
        }
        writes.extend(self.table.update(&self.pool, bricks));
        let dispatches = self.gradients.iter_mut().filter_map(|gradients| {
            gradients.due.extend(&filled);
            gradients.dispatch(&self.pool, view, self.shaders)
        });
        let dispatches = dispatches.collect();
        let per_texel = (slots * pyramid.padded_edge()).as_vec3().recip().to_array().map(f32::to_bits);
        let rows = [per_texel, pyramid.cells().size().into()].map(|[x, y, z]| [x, y, z, 0]);
        Ok(Update { writes, dispatches, state: bytemuck::bytes_of(&rows).into(), picture: None })
    }

    /// Rays are taken to visit every cell in view, as if nothing hid one.
    fn guess_feedback(&self, view: &View, feedback: &mut [u32]) {
        let (pyramid, frustum) = (&self.pool.layout.pyramid, Frustum::new(view));
        for (cell, page) in self.table.cells().iter().enumerate() {
            let is_visited =
                !page.is_surely_empty() && frustum.may_reach(pyramid.cells().point(cell), pyramid.edge);
            feedback[cell / pages::CELLS_PER_WORD] |= u32::from(is_visited) << (cell % pages::CELLS_PER_WORD);
        }
    }

    fn finish(&mut self, view: &View, feedback: &[u32]) -> Outcome {
        self.gradients.iter_mut().for_each(|gradients| gradients.due.clear());
        let mut coarsest = 0;
        for page in pages::marked(feedback).map(|cell| self.table.cells()[cell]) {
            page.place().into_iter().for_each(|place| self.pool.mark_drawn(place, self.frame));
            coarsest = coarsest.max(page.level());
        }
        if coarsest > 0 {
            self.choose_cut(view, feedback);
        } else {
            self.cut.missing.clear();
            self.outdate_cut();
        }
        let (source, dims) = (view.sources[0], self.pool.layout.pyramid.level_dims(coarsest));
        let mut quality = QualityRecord::available(source, dims, Sampling::new(source, coarsest).reduction());
        quality.loading |= !self.cut.missing.is_empty() || !self.stale.is_empty();
        quality.exact_values &= self.exact_values;
        Outcome { quality: Some(quality) }
    }
}
