//! Reduced grids, without a GPU.

use proptest::prelude::*;
use voxbench::glam::{DVec3, UVec2, UVec3, uvec3};
use voxbench::plugin::finest_grid;
use voxbench::volume::{
    Grid, Header, Provenance, Quality, Reducer, Rescale, Scalar, Slice, Statistic, Volume,
};

fn header(dims: UVec3) -> Header {
    Header::new("test", Grid::with_spacing(dims, DVec3::ONE), Scalar::F32)
}

fn volume(dims: UVec3, values: &[f64]) -> Volume {
    Volume::from_fn(header(dims), |at| values[(at.x + dims.x * (at.y + dims.y * at.z)) as usize])
}

fn reduce(volume: &Volume, to: UVec3, statistic: Statistic) -> Vec<f64> {
    let reducer = Reducer::new(volume.header().grid.dims, to, statistic);
    let layers = (0..to.z).map(|z| reducer.slice(volume, z).0.unwrap());
    layers.flat_map(|layer| (0..layer.len()).map(move |at| layer.get(at))).collect()
}

#[test]
fn only_the_axes_that_need_it_are_reduced() {
    for (dims, max_edge, voxels, reduced) in [
        ([2049, 512, 512], 2048, u64::MAX, [1025, 512, 512]),
        ([3072, 512, 512], 2048, u64::MAX, [1536, 512, 512]),
        ([512, 512, 2464], 2048, u64::MAX, [512, 512, 1232]),
        ([512, 512, 2464], 256, u64::MAX, [256, 256, 256]),
        ([65, 4, 4], 64, u64::MAX, [64, 4, 4]),
        ([512, 512, 16], 2048, 270 * 270 * 16, [256, 256, 16]),
        ([100, 100, 3], 2048, 1, [8, 8, 3]),
    ] {
        assert_eq!(
            finest_grid(dims.into(), max_edge, |dims| dims.as_u64vec3().element_product() <= voxels),
            reduced.into()
        );
    }
}

#[test]
fn a_cut_voxel_counts_by_the_part_that_is_inside_the_box() {
    for axis in 0..3 {
        let [mut from, mut to] = [UVec3::ONE; 2];
        (from[axis], to[axis]) = (3, 2);
        assert_eq!(reduce(&volume(from, &[0.0, 3.0, 9.0]), to, Statistic::Average), [1.0, 7.0]);
    }
}

#[test]
fn a_majority_keeps_sparse_labels_and_invents_none() {
    let majority = |labels: &[f64]| {
        reduce(&volume(uvec3(2, 2, labels.len() as u32 / 4), labels), UVec3::ONE, Statistic::Majority)[0]
    };
    assert_eq!(majority(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 7.0]), 7.0);
    assert_eq!(majority(&[3.0, 1.0, 1.0, 3.0, 3.0, 1.0, 1.0, 3.0]), 1.0, "1 reaches four votes first");
    assert_eq!(
        [[1.0, 2.0, 2.0, 1.0], [1.0, 2.0, 1.0, 2.0], [0.0; 4]].map(|labels| majority(&labels)),
        [2.0, 1.0, 0.0]
    );
}

#[test]
fn the_maximum_is_of_physical_values_and_ignores_nan() {
    let values = [4.0, f64::NAN, -2.0, 1.0];
    assert_eq!(reduce(&volume(uvec3(4, 1, 1), &values), UVec3::ONE, Statistic::Maximum), [4.0]);
    assert_eq!(reduce(&volume(uvec3(4, 1, 1), &values), UVec3::ONE, Statistic::Average), [1.0]);
    let inverted = Header { rescale: Rescale { slope: -1.0, intercept: 0.0 }, ..header(uvec3(4, 1, 1)) };
    assert_eq!(
        reduce(&Volume::from_fn(inverted, |at| values[at.x as usize]), UVec3::ONE, Statistic::Maximum),
        [-2.0]
    );
}

#[test]
fn a_box_is_made_of_the_best_that_has_arrived() {
    let dims = uvec3(2, 2, 4);
    let (mut volume, reducer) =
        (Volume::empty(header(dims)), Reducer::new(dims, UVec3::ONE, Statistic::Average));
    assert_eq!(reducer.slice(&volume, 0), (None, Provenance::NOTHING));
    let mut deliver = |z, value: f32, edge: u32, quality| {
        let taken = volume
            .deliver(z, Slice::new(vec![value; (edge * edge) as usize].into(), UVec2::splat(edge), quality));
        let (voxels, provenance) = reducer.slice(&volume, 0);
        (taken, voxels.unwrap().get(0), provenance.missing, provenance.qualities.unwrap()[0])
    };
    assert_eq!(deliver(0, 99.0, 2, Quality::FarReplicate), (true, 99.0, 0.75, Quality::FarReplicate));
    assert_eq!(
        deliver(1, 8.0, 2, Quality::Full),
        (true, 8.0, 0.75, Quality::Full),
        "neither gaps nor the replicate count"
    );
    assert_eq!(
        deliver(2, 4.0, 1, Quality::Subresolution),
        (true, 6.0, 0.5, Quality::Subresolution),
        "a small slice is scaled"
    );
    assert_eq!(
        deliver(1, 0.0, 2, Quality::Lossy),
        (false, 6.0, 0.5, Quality::Subresolution),
        "a lower quality replaces nothing"
    );
    assert_eq!(deliver(2, 2.0, 2, Quality::Full), (true, 5.0, 0.5, Quality::Full));
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn any_reduction_keeps_the_mean_and_the_maximum(sizes in [(1..9_u32, 1..9_u32), (1..9, 1..9), (1..9, 1..9)], values in prop::collection::vec(-99.0..99.0, 512)) {
        let [from, to] = [u32::max, u32::min].map(|pick| UVec3::from_array(sizes.map(|(a, b)| pick(a, b))));
        let volume = volume(from, &values);
        let (averages, whole) = (reduce(&volume, to, Statistic::Average), volume.statistics());
        prop_assert!((averages.iter().sum::<f64>() / averages.len() as f64 - whole.mean().unwrap()).abs() < 1e-4);
        prop_assert_eq!(reduce(&volume, to, Statistic::Maximum).into_iter().fold(f64::MIN, f64::max), whole.range().unwrap()[1]);
    }
}
