//! The transfer function that a bare volume gets.

use glam::{DVec3, UVec3};
use voxbench::scene::{Look, TransferSpec};
use voxbench::volume::{Grid, Header, Scalar, Volume};

/// The opacities of the values 0, 1 and 7.
fn opacities(value: impl Fn(UVec3) -> u32 + Sync) -> [f32; 3] {
    let grid = Grid::with_spacing(UVec3::splat(32), DVec3::ONE);
    let volume = Volume::from_fn(Header::new("test", grid, Scalar::U8), |at| value(at).into());
    let transfer = TransferSpec::default().complete(None, Look::Solid, &grid, volume.landmarks());
    [0.0, 1.0, 7.0].map(|value| transfer.opacity(value))
}

#[test]
fn every_label_of_a_patchy_volume_shows_but_low_noise_does_not() {
    let [background, lowest, highest] = opacities(|at| (at / 16).dot(UVec3::new(1, 2, 4)));
    assert!(background == 0.0 && lowest > 0.0 && lowest == highest);
    let [background, lowest, highest] = opacities(|at| at.element_sum() % 8);
    assert!(background == 0.0 && lowest == 0.0 && highest > 0.0);
}
