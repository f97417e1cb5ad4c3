//! Direct volume rendering from a pool of bricks, for volumes larger than memory.

mod changes;
mod cut;
mod distance;
mod driver;
mod frustum;
mod gradients;
mod layout;
mod pages;
mod pool;
mod pyramid;
mod ranges;
mod read;
mod writes;

use std::sync::Arc;

use voxbench::glam::UVec3;
use voxbench::plugin::{Load, RenderType, Request, Role, SetSpec, Strategy, TextureFormat, stored_gradients};

use driver::Loader;
use layout::Layout;
use pyramid::{APRON, BLOCK};

/// The `bricked` render type.
pub struct Type;

impl RenderType for Type {
    /// Gradients take several times the room of the voxels, so they are stored unasked only where that
    /// costs no resolution in any view: where every brick fits.
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        let (with, holds_all) = fitted(request, true);
        // While slices arrive, the range that scales the gradients is still changing.
        let useful = request.view.params.is_on("lighting") && request.source().load != Load::Arriving;
        let preferred = useful && holds_all;
        vec![
            Strategy { on_request: !preferred, ..with },
            Strategy { on_request: preferred, ..fitted(request, false).0 },
        ]
    }
}

/// The strategy with the largest useful pool in the share, and whether that holds every brick.
fn fitted(request: &Request, gradients: bool) -> (Strategy, bool) {
    let edge = (request.view.params.number("brick").unwrap_or(32.0) as u32).next_multiple_of(BLOCK);
    let (dims, max_edge) = (request.source().header().grid.dims, request.view.profile.max_edge);
    let bytes = |slots| {
        let layout = Layout { slots, ..Layout::new(dims, edge, 1, max_edge) };
        SetSpec::total_bytes(strategy(request, layout, gradients).sets())
    };
    let (with_one, with_two) = (bytes(UVec3::ONE), bytes(UVec3::ONE.with_z(2)));
    let affordable = 1 + request.share.saturating_sub(with_one) / (with_two - with_one).max(1);
    let layout = Layout::new(dims, edge, affordable, max_edge);
    (strategy(request, layout, gradients), layout.holds_all() && bytes(layout.slots) <= request.share)
}

fn strategy(request: &Request, layout: Layout, gradients: bool) -> Strategy {
    let Layout { pyramid, slots } = layout;
    let driven = |name: &str, dims, format| {
        Arc::new(SetSpec::driven(&request.view, &format!("bricks-{}/{name}", pyramid.edge), dims, format))
    };
    let pool = driven("pool", slots * pyramid.padded_edge(), request.encoding().format);
    let distances = driven("distances", slots * pyramid.blocks_per_edge(), TextureFormat::R8Uint);
    let gradients = gradients.then(|| stored_gradients(&pool, request.source().range, &request.encoding()));
    let (cells, define) = (pyramid.cells(), gradients.as_ref().map(|&(_, define)| define));
    let mut strategy = Strategy {
        grid: Some(pyramid.dims),
        feedback_words: cells.count().div_ceil(pages::CELLS_PER_WORD) as u32,
        driver: Some(Arc::new(move || Box::new(Loader::new(layout, define)))),
        ..Strategy::new(if gradients.is_some() { "pool+gradients" } else { "pool" })
    }
    .bind("voxels", Role::Base, pool)
    .bind("pages", Role::Guide, driven("pages", cells.size(), TextureFormat::R32Uint))
    .bind("pool_distances", Role::Guide, distances);
    let sizes = [("BRICK_EDGE", pyramid.edge), ("BRICK_APRON", APRON), ("BRICK_BLOCK", BLOCK)];
    strategy.defines.extend(sizes.map(|(name, size)| (name.into(), size as i32)));
    let Some((like, define)) = gradients else { return strategy };
    strategy.bind("gradients", Role::Guide, driven("gradients", like.dims, like.format)).define(define)
}
