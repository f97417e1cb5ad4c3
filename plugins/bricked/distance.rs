//! Chebyshev distances on a small grid.

use voxbench::glam::UVec3;
use voxbench::plugin::Region;

/// The distance from each point of a grid to the nearest that `matters`, and at most `farthest`.
///
/// The marked points are grown by one per round. Whole rows are combined at once, which vectorises;
/// a point of padding after each row and a row after each layer keep the growth from wrapping round.
pub fn chebyshev(dims: UVec3, matters: impl Iterator<Item = bool>, farthest: u8) -> Vec<u8> {
    let padded = Region::whole(dims + UVec3::new(1, 1, 0));
    let offsets = || Region::whole(dims).points().map(|point| padded.offset(point));
    let [mut inside, mut reached, mut before, mut distances] = [(); 4].map(|()| vec![0_u8; padded.count()]);
    for (offset, matters) in offsets().zip(matters) {
        (inside[offset], reached[offset]) = (1, matters.into());
    }
    for _ in 0..farthest {
        if reached == inside {
            break;
        }
        distances.iter_mut().zip(&reached).for_each(|(distance, reached)| *distance += 1 - reached);
        for stride in UVec3::AXES.map(|axis| padded.offset(axis)) {
            before.copy_from_slice(&reached);
            reached.iter_mut().zip(&before[stride..]).for_each(|(own, next)| *own |= next);
            reached[stride..].iter_mut().zip(&before).for_each(|(own, previous)| *own |= previous);
            reached.iter_mut().zip(&inside).for_each(|(own, inside)| *own &= inside);
        }
    }
    offsets().map(|offset| distances[offset]).collect()
}
