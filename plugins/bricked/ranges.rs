//! The values that a brick's blocks hold, and those that the transfer function shows.

use voxbench::plugin::{Encoding, Ramps, View};
use voxbench::volume::{Voxel, Voxels};
use voxbench::with_voxels;

use super::pyramid::{APRON, BLOCK, Pyramid};

/// The lowest and highest of some encoded voxels. It is the wrong way round if all are NaN.
#[derive(Clone, Copy, Debug)]
pub struct Range(f32, f32);

impl Range {
    const NOTHING: Self = Self(f32::INFINITY, f32::NEG_INFINITY);

    pub fn union(ranges: impl IntoIterator<Item = Self>) -> Self {
        ranges.into_iter().fold(Self::NOTHING, |all, one| Self(all.0.min(one.0), all.1.max(one.1)))
    }
}

/// The range of each block of a brick with its border of one voxel, which is all that a sample in
/// the block can be made from. The outer layer of the apron only serves gradients, and is left out.
pub fn of_blocks(pyramid: &Pyramid, texels: &Voxels) -> Vec<Range> {
    with_voxels!(texels, values => of_typed_blocks(pyramid, values))
}

fn of_typed_blocks<T: Voxel>(pyramid: &Pyramid, values: &[T]) -> Vec<Range> {
    let lows = extremes(pyramid, values, f64::INFINITY, T::lt);
    let highs = extremes(pyramid, values, f64::NEG_INFINITY, T::gt);
    lows.into_iter().zip(highs).map(|(low, high)| Range(low.to_f64() as f32, high.to_f64() as f32)).collect()
}

/// The value of each block that `beats` its others, which NaN never does. It goes along z, y and then x,
/// so that most of the work is on long runs, which vectorise.
fn extremes<T: Voxel>(pyramid: &Pyramid, values: &[T], worst: f64, beats: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let (edge, blocks) = (pyramid.padded_edge() as usize, pyramid.blocks_per_edge() as usize);
    let span =
        |block: u32| (block * BLOCK).max(APRON) - 1..((block + 1) * BLOCK).min(APRON + pyramid.edge) + 1;
    let along = |stride: usize, values: &[T]| {
        let mut reduced = vec![T::from_f64(worst); values.len() / edge * blocks];
        for (from, to) in values.chunks(stride * edge).zip(reduced.chunks_mut(stride * blocks)) {
            for (block, bests) in (0..).zip(to.chunks_mut(stride)) {
                for at in span(block) {
                    for (best, value) in bests.iter_mut().zip(&from[at as usize * stride..]) {
                        *best = if beats(value, best) { *value } else { *best };
                    }
                }
            }
        }
        reduced
    };
    along(1, &along(edge, &along(edge * edge, values)))
}

/// Open intervals of encoded voxels, outside which nothing shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Visible(Vec<[f64; 2]>);

impl Visible {
    pub fn new(view: &View, encoding: &Encoding) -> Self {
        if !view.params.is_on("skip") {
            return Self(vec![[f64::NEG_INFINITY, f64::INFINITY]]);
        }
        let encoded = |interval: [f64; 2]| {
            let [a, b] = interval.map(|end| encoding.texel(end) * encoding.storage().1);
            [a.min(b), a.max(b)]
        };
        Self(Ramps::new(view.transfer, encoding).visible.into_iter().map(encoded).collect())
    }

    /// Whether any value of a range shows.
    pub fn meets(&self, Range(low, high): Range) -> bool {
        self.0.iter().any(|&[from, to]| f64::from(high) > from && f64::from(low) < to)
    }
}
