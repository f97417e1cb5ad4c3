//! The `slab` strategy: full-resolution voxels about the plane, in a front and a back texture.

use std::sync::Arc;

use rayon::prelude::*;
use voxbench::Result;
use voxbench::glam::UVec3;
use voxbench::plugin::{
    Driver, Outcome, QualityRecord, Region, Request, Role, SetSpec, Source, Strategy, Update, View, Write,
    finest_grid,
};
use voxbench::volume::Voxels;

use super::plane::Plane;
use super::shear::Shear;

const BUFFERS: [&str; 2] = ["slab_a", "slab_b"];

/// Two slabs, and in what they leave of the share a base grid of at most half the resolution.
pub fn strategy(request: &Request) -> Strategy {
    let (source, view) = (request.source(), &request.view);
    let (full, thickness) =
        (source.header().grid.dims, view.params.number("thickness").unwrap_or(8.0) as u32);
    // A slab is folded into a cube, since a long edge is often why the full grid does not fit.
    let texels = Shear::capacity(full, thickness);
    let edge = (texels as f64).cbrt().ceil() as u64;
    let dims = UVec3::splat(edge as u32).with_z(texels.div_ceil(edge * edge) as u32);
    let slabs = BUFFERS
        .map(|name| SetSpec::driven(view, &format!("{name}-{thickness}"), dims, request.encoding().format));

    let room = request.share.saturating_sub(2 * slabs[0].bytes());
    let base = |dims| SetSpec::voxels(source, dims, view.profile);
    let half = full.map(|voxels| voxels.div_ceil(2));
    let mut base = base(finest_grid(half, view.profile.max_edge, |dims| base(dims).bytes() <= room));
    base.backstop = true;

    let follower = Follower { dims, thickness, base_dims: base.dims, front: None, back: None };
    let strategy =
        Strategy { driver: Some(Arc::new(move || Box::new(follower.clone()))), ..Strategy::new("slab") };
    let strategy = strategy.bind("voxels", Role::Base, base).define("SLAB");
    BUFFERS
        .into_iter()
        .zip(slabs)
        .fold(strategy, |strategy, (name, set)| strategy.bind(name, Role::Refinement, set))
}

/// The content of one of the two textures.
#[derive(Clone)]
struct Slab {
    buffer: usize,
    shear: Shear,
    /// The volume's revision, and what had arrived, when the filling began.
    revision: u64,
    quality: QualityRecord,
    filled_layers: u32,
}

/// Fills the back texture while the front one draws, and swaps them when it is whole.
#[derive(Clone)]
struct Follower {
    /// Of each texture.
    dims: UVec3,
    thickness: u32,
    base_dims: UVec3,
    front: Option<Slab>,
    back: Option<Slab>,
}

impl Slab {
    fn is_current(&self, plane: Plane, source: &Source) -> bool {
        self.shear.covers(plane) && self.revision == source.volume.revision()
    }

    /// Fills some more layers of a texture of `dims`. Also says whether that was the last of them.
    fn fill(&mut self, view: &View, dims: UVec3) -> (Write, bool) {
        let (source, texels) = (view.sources[0], self.shear.texels());
        let encoding = view.encoding();
        let ((scalar, one), area) = (encoding.storage(), Region::whole(dims.with_z(1)).count());
        let limit = view.params.number("refill_limit").unwrap_or_default() * f64::from(1 << 20);
        let (first, all) = (self.filled_layers, texels.count().div_ceil(area) as u32);
        let layers = ((limit / (area * scalar.size()) as f64) as u32).clamp(1, all - first);
        let layer = |z: u32| {
            let mut voxels = Voxels::zeroed(scalar, area);
            for (at, offset) in (0..area).zip(z as usize * area..texels.count()) {
                let value =
                    self.shear.voxel(texels.point(offset)).and_then(|voxel| source.volume.value(voxel));
                let texel = value.filter(|value| value.is_finite()).map(|value| encoding.texel(value));
                voxels.set(at, texel.unwrap_or(encoding.blank()) * one);
            }
            voxels.bytes().to_vec()
        };
        let bytes = (first..first + layers).into_par_iter().map(layer).collect::<Vec<_>>().concat();
        self.filled_layers += layers;
        let write = Write {
            binding: BUFFERS[self.buffer].into(),
            origin: UVec3::Z * first,
            size: dims.with_z(layers),
            bytes,
        };
        (write, self.filled_layers == all)
    }
}

impl Driver for Follower {
    fn prepare(&mut self, view: &View) -> Result<Update> {
        let (source, plane) = (view.sources[0], Plane::in_grid(view));
        let (full, mut update) = (source.header().grid.dims, Update::default());
        let front_will_do = self.front.as_ref().is_some_and(|front| front.is_current(plane, source));
        // New voxels do not restart the back, or a stream would keep it from ever being published.
        self.back.take_if(|back| front_will_do || !back.shear.covers(plane));
        if !front_will_do {
            let back = self.back.get_or_insert_with(|| Slab {
                buffer: self.front.as_ref().map_or(0, |front| 1 - front.buffer),
                shear: Shear::about(plane, full, self.thickness),
                revision: source.volume.revision(),
                quality: QualityRecord::available(source, full, source.statistic.name()),
                filled_layers: 0,
            });
            let (write, is_whole) = back.fill(view, self.dims);
            update.writes.push(write);
            if is_whole {
                self.front = self.back.take();
            }
        }
        // With no front, a thickness of 0 sends every sample to the base.
        let (rows, thickness) = self
            .front
            .as_ref()
            .map_or(([[1; 4]; 3], 0), |front| (front.shear.uniform(front.buffer as u32), self.thickness));
        update.state = [bytemuck::bytes_of(&rows), bytemuck::bytes_of(&[thickness, 0, 0, 0])].concat();
        Ok(update)
    }

    fn finish(&mut self, view: &View, _feedback: &[u32]) -> Outcome {
        let (source, plane) = (view.sources[0], Plane::in_grid(view));
        let base = QualityRecord::available(source, self.base_dims, source.statistic.name());
        let front = self.front.as_ref().filter(|front| front.shear.covers(plane));
        let loading = base.loading || !front.is_some_and(|front| front.is_current(plane, source));
        Outcome {
            quality: Some(QualityRecord { loading, ..front.map_or(base, |front| front.quality.clone()) }),
        }
    }
}
