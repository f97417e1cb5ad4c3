//! The values that a brick's blocks hold, and those that the transfer function shows.

use voxbench::glam::UVec3;
use voxbench::plugin::{Encoding, Ramps, Region, View};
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
    let (edge, blocks) = (pyramid.padded_edge() as usize, pyramid.blocks_per_edge());
    let span = |block: u32| {
        let first = (block * BLOCK).max(APRON) - 1;
        first as usize..((block + 1) * BLOCK).min(APRON + pyramid.edge) as usize + 1
    };
    let values: Vec<f32> = values.iter().map(|value| value.to_f64() as f32).collect();
    let (mut lows, mut highs, mut ranges) = (vec![0.0; edge], vec![0.0; edge], Vec::new());
    for row_of_blocks in Region::whole(UVec3::new(1, blocks, blocks)).points() {
        lows.fill(Range::NOTHING.0);
        highs.fill(Range::NOTHING.1);
        for row in span(row_of_blocks.z).flat_map(|z| span(row_of_blocks.y).map(move |y| z * edge + y)) {
            for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(&values[row * edge..]) {
                *low = if value < *low { value } else { *low };
                *high = if value > *high { value } else { *high };
            }
        }
        ranges.extend((0..blocks).map(|x| Range::union(span(x).map(|x| Range(lows[x], highs[x])))));
    }
    ranges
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
