//! The order in which a picture's tiles are drawn. `shaders/tiles.wgsl` is the other half.

use glam::{UVec2, uvec2};

use crate::pacing::{CostMap, PixelBox, TILE_EDGE, Work};

pub(super) const TILES_PER_GROUP: u32 = 32;
const GROUP_SIZE: UVec2 = uvec2(64, 32);
const COUNTERS: usize = 4;

/// A group of 8 x 4 tiles.
#[derive(Clone, Copy, Debug)]
struct Group {
    place: UVec2,
    probe_tile: u32,
    /// The pixels that are drawn in its probe tile, and in its others.
    rays: [u32; 2],
}

/// The groups of tiles that cover a box of a picture.
#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    pub area: PixelBox,
    pub probe_share: f64,
    groups: Vec<Group>,
}

fn count(size: UVec2) -> UVec2 {
    (size + GROUP_SIZE - 1) / GROUP_SIZE
}

fn covering(area: PixelBox) -> impl Iterator<Item = Group> {
    let (first, end) = (area.start / GROUP_SIZE, count(area.end));
    let groups =
        (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| uvec2(x, y))).map(move |place| {
            // Steps that share no factor with 32 spread the probes over all places in a group.
            let probe_tile = (place.x * 13 + place.y * 21 + 12) % TILES_PER_GROUP;
            let z_order =
                uvec2(probe_tile, probe_tile >> 1).map(|bits| bits & 1 | bits >> 1 & 2 | bits >> 2 & 4);
            let in_probe = area.overlap(place * GROUP_SIZE + z_order * TILE_EDGE, UVec2::splat(TILE_EDGE));
            Group {
                place,
                probe_tile,
                rays: [in_probe, area.overlap(place * GROUP_SIZE, GROUP_SIZE) - in_probe],
            }
        });
    groups.filter(|group| group.rays != [0, 0])
}

/// The share of a box's pixels that are in probe tiles.
pub(super) fn probe_share(area: PixelBox) -> f64 {
    f64::from(covering(area).map(|group| group.rays[0]).sum::<u32>())
        / f64::from(area.size().element_product())
}

/// The cost of each group of a picture, from the work of groups.
pub(super) fn cost_map<'a>(size: UVec2, groups: impl Iterator<Item = &'a (UVec2, [Work; 2])>) -> CostMap {
    let cells = count(size);
    let mut costs = vec![0.0; cells.element_product() as usize];
    groups.for_each(|(place, [probe, rest])| {
        costs[(place.y * cells.x + place.x) as usize] += (*probe + *rest).cost()
    });
    CostMap { cells, cell_size: GROUP_SIZE.as_dvec2() / size.as_dvec2(), costs }
}

impl Groups {
    /// The words in the list of groups, and in the counts, for pictures up to `size`.
    pub fn words(size: UVec2) -> [u32; 2] {
        let groups = count(size).element_product();
        [groups, 1 + groups * 2 * COUNTERS as u32]
    }

    /// A GPU starts workgroups in order, so the middle, where rays are longest, goes first. On a software
    /// driver the order is shuffled, so that one submission tells the time of the next.
    pub fn new(area: PixelBox, shuffled: bool) -> Self {
        let mut groups: Vec<Group> = covering(area).collect();
        if shuffled {
            fastrand::Rng::with_seed(0).shuffle(&mut groups);
        } else {
            let twice_middle = (area.start + area.end).as_ivec2();
            groups.sort_by_key(|group| {
                ((group.place * 2 + 1) * GROUP_SIZE).as_ivec2().distance_squared(twice_middle)
            });
        }
        Self { area, probe_share: probe_share(area), groups }
    }

    pub fn len(&self) -> u32 {
        self.groups.len() as u32
    }

    /// The list as the shader reads it.
    pub fn packed(&self) -> Vec<u32> {
        self.groups.iter().map(|group| group.place.x | group.place.y << 10 | group.probe_tile << 20).collect()
    }

    /// Each group's place, and the work of its probe tile and of its others, from the words of the
    /// counts after their flag.
    pub fn work(&self, counts: &[u32], only_probes: bool) -> Vec<(UVec2, [Work; 2])> {
        let work = |(group, counts): (&Group, &[u32])| {
            let part = |part: usize| {
                let [samples, shaded, skips, longest] =
                    std::array::from_fn(|counter| counts[part * COUNTERS + counter].into());
                Work {
                    rays: if only_probes && part == 1 { 0.0 } else { group.rays[part].into() },
                    samples,
                    shaded,
                    skips,
                    longest,
                }
            };
            (group.place, [0, 1].map(part))
        };
        self.groups.iter().zip(counts.chunks_exact(2 * COUNTERS)).map(work).collect()
    }
}
