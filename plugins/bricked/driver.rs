//! The work of each frame: before it, read what the last one asked for; after it, decide what to ask for.

use std::collections::BTreeSet;

use voxbench::Result;
use voxbench::glam::UVec2;
use voxbench::plugin::{Driver, Encoding, Load, Outcome, QualityRecord, Update, View};
use voxbench::scene::{Camera, Clip, Params, Transfer};

use super::changes::Watch;
use super::cut::Cut;
use super::frustum::Frustum;
use super::layout::Layout;
use super::pages::{self, Table};
use super::pool::Pool;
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
    visited: Vec<bool>,
    fresh_starts: u32,
}

/// The driver of a brick pool.
pub struct Loader {
    pool: Pool,
    table: Table,
    cut: Cut,
    /// Bricks to read whatever the rays say: at first the pinned ones, later those whose voxels changed.
    stale: BTreeSet<Brick>,
    watch: Option<Watch>,
    still: Option<Still>,
    exact_values: bool,
    frame: u64,
}

impl Loader {
    pub fn new(layout: Layout, has_extents: bool) -> Self {
        Self {
            pool: Pool::new(layout, has_extents),
            table: Table::default(),
            cut: Cut::none(&layout.pyramid),
            stale: layout.pyramid.bricks_of(layout.pyramid.top).collect(),
            watch: None,
            still: None,
            exact_values: true,
            frame: 0,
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

    fn choose_cut(&mut self, view: &View, marked: &[usize]) {
        let View { camera, size, clip, transfer, params, sources, .. } = *view;
        let subject =
            (*camera, size, clip.clone(), transfer.clone(), params.clone(), sources[0].volume.revision());
        self.still.take_if(|still| still.subject != subject);
        let visited = vec![false; self.table.0.len()];
        let still = self.still.get_or_insert(Still { subject, visited, fresh_starts: FRESH_STARTS });
        loop {
            marked.iter().for_each(|&cell| still.visited[cell] = true);
            let visited = || (0..still.visited.len()).filter(|&cell| still.visited[cell]);
            self.cut = Cut::new(&self.pool, view, visited());
            if !self.cut.missing.is_empty() || still.fresh_starts == 0 || visited().count() == marked.len() {
                return;
            }
            still.fresh_starts -= 1;
            still.visited.fill(false);
        }
    }
}

impl Driver for Loader {
    fn prepare(&mut self, view: &View) -> Result<Update> {
        let (source, Layout { pyramid, slots }) = (view.sources[0], self.pool.layout);
        let encoding = Encoding::new(source.header(), &view.profile.abilities);
        if source.load != Load::Piecewise {
            let watch = self.watch.get_or_insert_with(|| Watch::new(&source.volume));
            self.stale.extend(watch.touched(&source.volume));
        }
        let batch = self.batch(view, &encoding);
        // The books change only after the one step that can fail.
        let contents = read::bricks(source, &encoding, &pyramid, &batch)?;
        self.frame += 1;
        self.exact_values &= contents.iter().all(|content| content.exact);
        self.cut.missing.retain(|brick| batch.binary_search(brick).is_err());
        for &brick in &batch {
            self.stale.remove(&brick);
            self.watch.iter_mut().for_each(|watch| watch.bricks.insert(brick, pyramid.footprint(brick)));
        }

        let reclassified = self.pool.show(Visible::new(view, &encoding));
        let changed = reclassified.is_some() || !batch.is_empty();
        let mut writes = reclassified.unwrap_or_default();
        if changed {
            writes.extend(self.pool.admit(contents, &self.cut.wanted, self.frame));
            writes.extend(self.table.update(&self.pool));
        }
        let per_texel = (slots * pyramid.padded_edge()).as_vec3().recip().to_array().map(f32::to_bits);
        let rows = [per_texel, pyramid.cells().size().into()].map(|[x, y, z]| [x, y, z, 0]);
        Ok(Update { writes, state: bytemuck::bytes_of(&rows).into(), ..Update::default() })
    }

    /// Rays are taken to visit every cell in view, as if nothing hid one.
    fn guess_feedback(&self, view: &View, feedback: &mut [u32]) {
        let (pyramid, frustum) = (&self.pool.layout.pyramid, Frustum::new(view));
        for (cell, page) in self.table.0.iter().enumerate() {
            let is_visited =
                !page.is_surely_empty() && frustum.may_reach(pyramid.cells().point(cell), pyramid.edge);
            feedback[cell / pages::CELLS_PER_WORD] |= u32::from(is_visited) << (cell % pages::CELLS_PER_WORD);
        }
    }

    fn finish(&mut self, view: &View, feedback: &[u32]) -> Outcome {
        let marked = pages::marked(feedback);
        let drawn = || marked.iter().map(|&cell| self.table.0[cell]);
        drawn().filter_map(|page| page.place()).for_each(|place| self.pool.mark_drawn(place, self.frame));
        let coarsest = drawn().map(|page| page.level()).max().unwrap_or(0);
        match coarsest {
            0 => self.cut.missing.clear(),
            _ => self.choose_cut(view, &marked),
        }
        let (source, dims) = (view.sources[0], self.pool.layout.pyramid.level_dims(coarsest));
        let mut quality = QualityRecord::available(source, dims, Sampling::new(source, coarsest).reduction());
        quality.loading |= !self.cut.missing.is_empty() || !self.stale.is_empty();
        quality.exact_values &= self.exact_values;
        Outcome { quality: Some(quality) }
    }
}
