//! The area index against brute force.

use std::collections::{BTreeMap, HashSet};

use voxbench::glam::UVec3;
use voxbench::plugin::{AreaIndex, Region};

#[test]
fn the_index_finds_exactly_the_members_that_share_a_voxel_with_a_region() {
    let mut hits = 0;
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let dims = UVec3::new(random.u32(1..100), random.u32(1..12), random.u32(1..8));
        // Some are empty, and some reach past the volume.
        let region = |random: &mut fastrand::Rng| {
            let start = UVec3::from(dims.to_array().map(|edge| random.u32(..edge)));
            Region { start, end: start + UVec3::from(dims.to_array().map(|edge| random.u32(..edge / 2 + 3))) }
        };
        let voxels =
            |region: Region| -> HashSet<_> { region.points().filter(|at| at.cmplt(dims).all()).collect() };
        let (mut index, mut members) = (AreaIndex::new(dims), BTreeMap::new());
        for _ in 0..60 {
            // Every eighth seed keeps to a set of one member.
            let (member, place) = (random.u64(..=seed % 8 * 3), region(&mut random));
            if random.u32(..4) == 0 {
                index.remove(member);
                members.remove(&member);
            } else {
                index.insert(member, place);
                members.insert(member, voxels(place));
            }
            let asked = region(&mut random);
            let inside = voxels(asked);
            let expected: Vec<_> =
                members.keys().copied().filter(|key| !members[key].is_disjoint(&inside)).collect();
            assert_eq!(index.touching(asked), expected, "seed {seed}, {asked:?}");
            hits += expected.len();
        }
    }
    assert!(hits > 500, "only {hits} overlaps were tried");
}
