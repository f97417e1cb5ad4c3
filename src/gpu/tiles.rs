//! The order in which a picture's tiles are drawn. `shaders/tiles.wgsl` is the other half.

use glam::{UVec2, uvec2};

use crate::pacing::Work;

pub(super) const TILES_PER_GROUP: u32 = 32;
const TILE_EDGE: u32 = 8;
const GROUP_SIZE: UVec2 = uvec2(64, 32);
const COUNTERS: usize = 4;

/// The groups of tiles that cover a picture.
#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    pub size: UVec2,
    /// Column, row and probe tile of each, packed for the shader.
    pub packed: Vec<u32>,
    /// The pixels in all probe tiles.
    pub probe_rays: u32,
}

impl Groups {
    fn count(size: UVec2) -> UVec2 {
        (size + GROUP_SIZE - 1) / GROUP_SIZE
    }

    /// The words in the list of groups, and in the counts, for pictures up to `size`.
    pub fn words(size: UVec2) -> [u32; 2] {
        let groups = Self::count(size).element_product();
        [groups, 1 + groups * 2 * COUNTERS as u32]
    }

    /// A GPU starts workgroups in order, so the middle, where rays are longest, goes first. A software
    /// driver gives each thread one contiguous run, so there the order is shuffled.
    pub fn new(size: UVec2, shuffled: bool) -> Self {
        let count = Self::count(size);
        let mut places: Vec<UVec2> =
            (0..count.y).flat_map(|y| (0..count.x).map(move |x| uvec2(x, y))).collect();
        if shuffled {
            fastrand::Rng::with_seed(0).shuffle(&mut places);
        } else {
            places.sort_by_key(|&place| {
                ((place * 2 + 1) * GROUP_SIZE).as_ivec2().distance_squared(size.as_ivec2())
            });
        }
        let mut probe_rays = 0;
        let pack = |place: UVec2| {
            // Steps that share no factor with 32 spread the probes over all places in a group.
            let probe = (place.x * 13 + place.y * 21 + 12) % TILES_PER_GROUP;
            let z_order = uvec2(probe, probe >> 1).map(|bits| bits & 1 | bits >> 1 & 2 | bits >> 2 & 4);
            probe_rays += size
                .saturating_sub(place * GROUP_SIZE + z_order * TILE_EDGE)
                .min(UVec2::splat(TILE_EDGE))
                .element_product();
            place.x | place.y << 10 | probe << 20
        };
        let packed = places.into_iter().map(pack).collect();
        Self { size, packed, probe_rays }
    }

    /// The work of the probe tiles and of the others, from the words of the counts after their flag.
    pub fn work(&self, counts: &[u32]) -> [Work; 2] {
        let mut sums = [0_u64; 2 * COUNTERS];
        for group in counts.chunks_exact(2 * COUNTERS).take(self.packed.len()) {
            sums.iter_mut().zip(group).for_each(|(sum, &count)| *sum += u64::from(count));
        }
        let rays = [self.probe_rays, self.size.element_product() - self.probe_rays];
        [0, 1].map(|part| {
            let [samples, shaded, skips, longest] =
                std::array::from_fn(|counter| sums[part * COUNTERS + counter] as f64);
            Work { rays: rays[part].into(), samples, shaded, skips, longest }
        })
    }
}
