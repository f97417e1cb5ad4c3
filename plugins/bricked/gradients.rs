//! The stored gradients of the pool, worked out only for the slots that were filled.

use std::collections::BTreeSet;

use voxbench::glam::UVec3;
use voxbench::plugin::{Dispatch, Pass, Region, View};

use super::pages::packed;
use super::pool::Pool;

/// The books of the set `gradients`.
pub struct Gradients {
    /// The one that came with the set's format.
    define: &'static str,
    /// The contrast that scales them, and the number of the shaders that wrote them.
    made_with: Option<(f32, u64)>,
    /// Slots stay here until a frame that wrote them has finished.
    pub due: BTreeSet<usize>,
}

impl Gradients {
    pub fn new(define: &'static str) -> Self {
        Self { define, made_with: None, due: BTreeSet::new() }
    }

    /// One dispatch for all that are due.
    pub fn dispatch(&mut self, pool: &Pool, view: &View, shaders: u64) -> Option<Dispatch> {
        let contrast = view.encoding().contrast(view.sources[0].range);
        if self.made_with.replace((contrast, shaders)) != Some((contrast, shaders)) {
            self.due.extend(0..pool.slots_in_use());
        }
        let (pyramid, places) = (&pool.layout.pyramid, pool.layout.places());
        // The jobs are laid out as the first slots of the pool are.
        let last = places.point(self.due.len().checked_sub(1)?);
        let spanned =
            UVec3::select(UVec3::new(last.y + last.z, last.z, 0).cmpgt(UVec3::ZERO), places.end, last + 1);
        let job = |&slot: &usize| {
            let brick = pool.brick_in(slot);
            let held = pyramid.held(brick);
            let within = |voxel: UVec3| (voxel.as_ivec3() - pyramid.corner(brick)).as_uvec3();
            [places.point(slot), within(held.start), within(held.end - 1)].map(packed)
        };
        let jobs: Vec<_> = self.due.iter().map(job).collect();
        let edge = pyramid.padded_edge();
        Some(Dispatch {
            binding: "gradients".into(),
            region: Region::whole(spanned * edge),
            pass: Pass::new("bricked::fill_gradients", [(self.define, 1), ("PADDED_EDGE", edge as i32)]),
            params_module: String::new(),
            buffers: vec![
                ("jobs", bytemuck::cast_slice(&jobs).into()),
                ("data", contrast.to_ne_bytes().into()),
            ],
        })
    }
}
