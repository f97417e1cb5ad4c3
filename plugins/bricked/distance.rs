//! Chebyshev distances on a small grid.

use voxbench::glam::UVec3;

/// The distance from each point of a grid to the nearest that `matters`, and at most `farthest`.
///
/// The marked points are grown by one per round. Whole rows are combined at once, which vectorises;
/// a point of padding after each row and a row after each layer keep the growth from wrapping round.
pub fn chebyshev(dims: UVec3, matters: &[bool], farthest: u8) -> Vec<u8> {
    let [width, height, depth] = dims.to_array().map(|edge| edge as usize);
    let strides = [1, width + 1, (width + 1) * (height + 1)];
    let rows = || (0..height * depth).map(|row| (row + row / height) * strides[1]);
    let [mut inside, mut reached, mut before, mut distances] =
        [(); 4].map(|()| vec![0_u8; strides[2] * depth]);
    for (start, matters) in rows().zip(matters.chunks(width)) {
        inside[start..][..width].fill(1);
        reached[start..][..width].copy_from_slice(bytemuck::cast_slice(matters));
    }
    for _ in 0..farthest {
        if reached == inside {
            break;
        }
        distances.iter_mut().zip(&reached).for_each(|(distance, reached)| *distance += 1 - reached);
        for stride in strides {
            before.copy_from_slice(&reached);
            reached.iter_mut().zip(&before[stride..]).for_each(|(own, next)| *own |= next);
            reached[stride..].iter_mut().zip(&before).for_each(|(own, previous)| *own |= previous);
            reached.iter_mut().zip(&inside).for_each(|(own, inside)| *own &= inside);
        }
    }
    rows().map(|start| &distances[start..][..width]).collect::<Vec<_>>().concat()
}
