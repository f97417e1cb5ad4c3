//! The provider and the driver of `bricked` with no GPU: the test plays the rays.

use std::sync::{Arc, Mutex};

use serde_json::json;
use voxbench::Result;
use voxbench::glam::{DVec3, UVec2, UVec3};
use voxbench::plugin::{
    Driver, Load, Locations, Profile, QualityRecord, Region, Registry, Request, SetSpec, Source, Strategy,
    Update, View,
};
use voxbench::scene::{Camera, Clip, Device, Params, Point, Projection, Transfer};
use voxbench::strategy::Abilities;
use voxbench::volume::{Deliver, Grid, Header, Lattice, Pieces, Reader, Scalar, Volume, Voxels};

/// A cube of 8-bit voxels with stored levels, which notes the reads that it gets.
struct Chunked {
    header: Header,
    levels: Vec<UVec3>,
    value: fn(UVec3) -> u8,
    reads: Mutex<Vec<(usize, Lattice)>>,
}

impl Reader for Chunked {
    fn header(&self) -> &Header {
        &self.header
    }

    fn read(&self, _frame: u32, _deliver: &Deliver) -> Result<()> {
        panic!("it must not be read whole")
    }

    fn pieces(&self) -> Option<&dyn Pieces> {
        Some(self)
    }
}

impl Pieces for Chunked {
    fn levels(&self) -> Vec<UVec3> {
        self.levels.clone()
    }

    fn read_lattice(&self, _frame: u32, level: usize, lattice: Lattice) -> Result<Voxels> {
        assert!((lattice.origin + (lattice.size - 1) * lattice.stride).cmplt(self.levels[level]).all());
        self.reads.lock().unwrap().push((level, lattice));
        let voxels = Region::whole(lattice.size)
            .points()
            .map(|at| (lattice.origin + at * lattice.stride) << level as u32);
        Ok(voxels.map(self.value).collect::<Vec<_>>().into())
    }
}

/// A viewport with bricks of 8 that shows values above 100, seen from low x.
struct Desk {
    file: Arc<Chunked>,
    source: Source,
    registry: Registry,
    params: Params,
    transfer: Transfer,
    camera: Camera,
    profile: Profile,
    clip: Clip,
}

/// The bytes of a slot: 12^3 voxels and 3^3 distances.
const SLOT: u64 = 1728 + 27;

/// What a driver did until it was no longer loading.
struct Settled {
    quality: QualityRecord,
    /// Bricks uploaded, per frame.
    uploads: Vec<usize>,
    updates: Vec<Update>,
}

impl Desk {
    fn new(edges: &[u32], value: fn(UVec3) -> u8) -> Self {
        let levels: Vec<_> = edges.iter().copied().map(UVec3::splat).collect();
        let header = Header::new("test", Grid::with_spacing(levels[0], DVec3::ONE), Scalar::U8);
        let file = Arc::new(Chunked { header, levels, value, reads: Mutex::default() });
        let registry = Registry::load(&Locations::default()).unwrap();
        let stated = [("brick", json!(8)), ("read_limit", json!(0.05)), ("lighting", json!(false))];
        let stated = stated.into_iter().map(|(name, value)| (name.into(), value)).collect();
        let point = |value, opacity| Point { value, color: [1.0; 3], opacity };
        let abilities =
            Abilities { max_edge: 2048, memory: 1 << 30, filters_16_bit: true, filters_f32: true };
        let (target, projection) = (file.header.grid.center(), Projection::Perspective { fov: 30.0 });
        Self {
            source: Source::new("data", file.clone(), 0, Load::Piecewise),
            params: Params::resolve(&registry.get("bricked").unwrap().manifest.params, &stated).unwrap(),
            transfer: Transfer::new(1.0, vec![point(100.0, 0.0), point(200.0, 1.0)]),
            camera: Camera { position: target.with_x(-1000.0), target, up: DVec3::Z, projection },
            profile: Profile::new(&Device::default(), abilities),
            clip: Clip::default(),
            file,
            registry,
        }
    }

    fn with_view<T>(&self, act: impl FnOnce(View) -> T) -> T {
        let Self { source, params, transfer, camera, clip, profile, .. } = self;
        act(View {
            name: "main",
            sources: &[source],
            layers: &[],
            staged: &voxbench::plugin::Staged::new(source.header().grid),
            params,
            transfer,
            camera,
            clip,
            size: UVec2::ONE,
            profile,
        })
    }

    fn strategy(&self, share: u64) -> Strategy {
        let offers = self
            .with_view(|view| self.registry.get("bricked").unwrap().code.provide(&Request { view, share }));
        offers.into_iter().find(|offer| !offer.on_request).unwrap()
    }

    fn cells(&self) -> Region {
        Region::whole(self.file.levels[0].map(|voxels| voxels.div_ceil(8)))
    }

    fn driver(&self, slots: u64) -> Box<dyn Driver> {
        self.strategy(slots * SLOT + 4 * self.cells().count() as u64).driver.unwrap()()
    }

    /// Runs frames in which rays visit the cells that `visits` accepts, given the frame's number.
    fn settle(&self, driver: &mut dyn Driver, visits: impl Fn(usize, UVec3) -> bool) -> Settled {
        let (mut uploads, mut updates) = (Vec::new(), Vec::new());
        for frame in 0..200 {
            let update = self.with_view(|view| driver.prepare(&view)).unwrap();
            let voxels = update.writes.iter().filter(|write| write.binding == "voxels");
            uploads.push(voxels.map(|write| write.size.x as usize / 12).sum());
            updates.push(update);
            let mut feedback = vec![0; self.cells().count().div_ceil(32)];
            for (cell, _) in self.cells().points().enumerate().filter(|&(_, at)| visits(frame, at)) {
                feedback[cell / 32] |= 1 << (cell % 32);
            }
            let quality = self.with_view(|view| driver.finish(&view, &feedback)).quality.unwrap();
            if !quality.loading {
                return Settled { quality, uploads, updates };
            }
        }
        panic!("it never settles: {uploads:?}");
    }
}

impl Settled {
    fn total(&self) -> usize {
        self.uploads.iter().sum()
    }
}

#[test]
fn the_pool_fits_its_share_is_no_larger_than_needed_and_keeps_its_names() {
    let desk = Desk::new(&[64], |_| 0);
    let names = |strategy: Strategy| strategy.sets().map(|set| set.name.clone()).collect::<Vec<_>>();
    for share in (4000..800_000).step_by(37_001) {
        let bytes = SetSpec::total_bytes(desk.strategy(share).sets());
        assert!(bytes <= share && bytes + SLOT > share * 9 / 10, "{bytes} of {share}");
        assert_eq!(names(desk.strategy(share)), names(desk.strategy(u64::MAX)));
    }
    // 8^3 cells and 4^3 pinned bricks, which make a box of 8 x 8 x 9.
    assert_eq!(SetSpec::total_bytes(desk.strategy(u64::MAX).sets()), 576 * SLOT + 512 * 4);
}

#[test]
fn only_visited_bricks_are_loaded_and_so_many_a_frame() {
    let desk = Desk::new(&[64], |_| 255);
    let settled = desk.settle(&mut *desk.driver(1000), |_, cell| cell.x == 0);
    // The pinned level, and then 64 cells at 0.05 MiB, or 30 bricks, a frame.
    assert_eq!(settled.uploads, [64, 30, 30, 4]);
    assert_eq!(settled.quality.dims, UVec3::splat(64));
}

#[test]
fn a_frame_writes_rows_of_slots_and_works_out_only_their_gradients() {
    let desk = Desk::new(&[64], |_| 255);
    let provide =
        |view: View| desk.registry.get("bricked").unwrap().code.provide(&Request { view, share: u64::MAX });
    let mut driver = desk.with_view(provide).remove(0).driver.unwrap()();
    let Settled { uploads, updates, .. } = desk.settle(&mut *driver, |_, _| true);
    for (bricks, update) in uploads.into_iter().zip(updates).skip(1) {
        // 30 slots lie in at most 5 rows of 8, each with voxels and distances; then there are the pages.
        assert!(update.writes.len() <= 2 * 5 + 1, "{}", update.writes.len());
        let [gradients] = &update.dispatches[..] else { panic!("{:?}", update.dispatches.len()) };
        assert!((bricks..bricks + 8).contains(&(gradients.region.count() / 1728)), "{:?}", gradients.region);
    }
    let at_rest = desk.settle(&mut *driver, |_, _| true).updates;
    assert!(matches!(&at_rest[..], [only] if only.writes.is_empty() && only.dispatches.is_empty()));
}

#[test]
fn the_pages_that_were_written_piece_by_piece_hold_the_true_distances() {
    // Two voxels, each in the middle of a cell, of which a higher threshold hides the first.
    let mut desk = Desk::new(&[160], |at| match at.to_array() {
        [20, 28, 12] => 150,
        [132, 100, 148] => 255,
        _ => 0,
    });
    let (mut driver, cells) = (desk.driver(100), desk.cells());
    let mut pages = vec![0_u32; cells.count()];
    let (first, second) = (UVec3::new(2, 3, 1), UVec3::new(16, 12, 18));
    for (threshold, shown) in
        [(100.0, vec![first, second]), (180.0, vec![second]), (100.0, vec![first, second])]
    {
        desk.transfer.points[0].value = threshold;
        // A slab of cells at a time, so that changes come in boxes smaller than the table.
        for z in (0..20).step_by(2) {
            desk.camera = desk.camera.orbited(1.0);
            let updates = desk.settle(&mut *driver, |_, cell| cell.z / 2 == z / 2).updates;
            for write in
                updates.iter().flat_map(|update| &update.writes).filter(|write| write.binding == "pages")
            {
                let points = Region { start: write.origin, end: write.origin + write.size }.points();
                for (point, page) in points.zip(write.bytes.chunks(4)) {
                    pages[cells.offset(point)] = u32::from_ne_bytes(page.try_into().unwrap());
                }
            }
        }
        for (cell, &page) in cells.points().zip(&pages) {
            match shown.iter().map(|&matter| cell.chebyshev_distance(matter)).min().unwrap() {
                0 => assert_eq!(page >> 24, 0x80, "{cell} is not resident at level 0"),
                distance => assert_eq!(page, distance.min(8), "{cell} above {threshold}"),
            }
        }
    }
}

#[test]
fn a_voxel_that_decimation_misses_is_found_and_empty_bricks_take_no_slot() {
    let desk = Desk::new(&[64], |at| if at == UVec3::splat(18) { 255 } else { 0 });
    // One slot is pinned, and the other must do.
    let settled = desk.settle(&mut *desk.driver(2), |_, _| true);
    assert_eq!((settled.total(), settled.quality.dims), (2, UVec3::splat(64)));
}

#[test]
fn matter_is_read_before_the_space_around_it_is_proved_empty() {
    // The last layer of 64 cells, and by its aprons the one before.
    let desk = Desk::new(&[64], |at| if at.z >= 56 { 255 } else { 0 });
    let Settled { uploads, .. } = desk.settle(&mut *desk.driver(1000), |_, _| true);
    assert_eq!(uploads.len(), 1 + 512_usize.div_ceil(30));
    assert_eq!(uploads[1..10].iter().sum::<usize>(), 128, "{uploads:?}");
}

#[test]
fn a_small_pool_settles_even_if_the_visited_cells_keep_changing() {
    let desk = Desk::new(&[64], |_| 255);
    let mut driver = desk.driver(100);
    let flickering = |frame: usize, cell: UVec3| cell.y as usize % 2 == frame % 2;
    let settled = desk.settle(&mut *driver, flickering);
    assert_eq!((settled.quality.dims, settled.quality.reduction), (UVec3::splat(32), "decimation"));
    (0..8).for_each(|start| _ = desk.settle(&mut *driver, |frame, cell| flickering(frame + start, cell)));
    assert_eq!(desk.settle(&mut *driver, flickering).uploads, [0]);
}

#[test]
fn the_nearest_bricks_are_the_finest() {
    let desk = Desk::new(&[64], |_| 255);
    desk.settle(&mut *desk.driver(150), |_, _| true);
    let reads = desk.file.reads.lock().unwrap();
    let finest = reads.iter().map(|(_, lattice)| lattice).filter(|lattice| lattice.stride == UVec3::ONE);
    let deepest = finest.map(|lattice| lattice.origin.x + lattice.size.x).max().unwrap();
    assert!(deepest <= 32 + 2, "full resolution reaches x = {deepest}");
}

#[test]
fn the_longest_undrawn_bricks_give_up_their_slots() {
    let mut desk = Desk::new(&[64], |_| 255);
    // One pinned brick, and room for three rows of 8 cells.
    let mut driver = desk.driver(25);
    let mut look_at_row = |z: u32| {
        desk.camera = desk.camera.orbited(1.0);
        desk.settle(&mut *driver, |_, cell| cell.y == 0 && cell.z == z).total()
    };
    assert_eq!([0, 1, 2, 0, 3, 0, 2, 1].map(&mut look_at_row), [9, 8, 8, 0, 8, 0, 0, 8]);
}

#[test]
fn stored_levels_are_used_and_missing_ones_are_strided() {
    let desk = Desk::new(&[64, 32], |_| 255);
    let settled = desk.settle(&mut *desk.driver(72), |_, _| true);
    assert_eq!(
        (settled.quality.dims, settled.quality.reduction),
        (UVec3::splat(32), "the file's own levels")
    );
    let reads = desk.file.reads.lock().unwrap();
    assert_eq!((reads[0].0, reads[0].1.stride), (1, UVec3::splat(2)));
    assert!(reads.iter().all(|(level, lattice)| *level == 1 || lattice.stride == UVec3::ONE));
}

#[test]
fn an_edit_refills_only_the_bricks_that_hold_it() {
    let mut desk = Desk::new(&[64], |_| 255);
    (desk.source.load, desk.source.volume) =
        (Load::Complete, Volume::from_fn(desk.file.header.clone(), |_| 255.0));
    let mut driver = desk.driver(1000);
    assert_eq!(desk.settle(&mut *driver, |_, _| true).total(), 64 + 512);
    // One cell and the pinned brick over it; then the voxel is in the apron of the next cell too.
    for (x, bricks) in [(20, 2), (23, 3)] {
        desk.source.volume.paint(UVec3::new(x, 20, 20), UVec3::ONE, 150.0);
        assert_eq!(desk.settle(&mut *driver, |_, _| true).total(), bricks);
    }
    assert!(desk.file.reads.lock().unwrap().is_empty());
}
