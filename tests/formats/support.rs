//! What the tests share.

use std::io::Write;
use std::path::{Path, PathBuf};

use glam::{DVec3, UVec3};
use voxbench::formats::{self, Options};
use voxbench::volume::{Lattice, Reader, Volume};

/// The folder of third-party test files. Without it a test reports itself as skipped.
pub fn test_data(test: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("VOXBENCH_TEST_DATA").map(PathBuf::from);
    if folder.is_none() {
        // Unlike `eprintln!`, this is not captured by the test harness.
        let line = format!("skipped {test}: VOXBENCH_TEST_DATA is not set\n");
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    folder
}

pub fn try_load(path: &Path, options: &Options, frame: u32) -> voxbench::Result<Volume> {
    Volume::read(&*formats::open(path, options)?, frame, &|| Ok(()))
}

pub fn load(path: &Path) -> Volume {
    try_load(path, &Options::default(), 0).unwrap()
}

pub fn whole(reader: &dyn Reader, frame: u32) -> Volume {
    Volume::read(reader, frame, &|| Ok(())).unwrap()
}

/// The message with which a file is refused. It must name the file.
pub fn refusal(path: &Path, options: &Options) -> String {
    let message = try_load(path, options, 0).map(drop).expect_err("the file must be refused").to_string();
    assert!(message.starts_with(path.to_str().unwrap()), "{message}");
    message
}

#[track_caller]
pub fn assert_mentions(message: &str, words: &str) {
    assert!(message.contains(words), "`{words}` is not in: {message}");
}

/// Every index of a box, x fastest.
pub fn indices(dims: UVec3) -> impl Iterator<Item = UVec3> {
    (0..dims.z)
        .flat_map(move |z| (0..dims.y).flat_map(move |y| (0..dims.x).map(move |x| UVec3::new(x, y, z))))
}

/// Every physical value, x fastest.
pub fn values(volume: &Volume) -> Vec<f64> {
    indices(volume.header().grid.dims).map(|index| volume.value(index).unwrap()).collect()
}

#[track_caller]
pub fn assert_lies_at(volume: &Volume, index: [f64; 3], world: [f64; 3]) {
    let found = volume.header().grid.index_to_world.transform_point3(index.into());
    assert!(found.abs_diff_eq(DVec3::from(world), 1e-3), "voxel {index:?} lies at {found}, not {world:?}");
}

/// Compares solid and strided lattices of the last frame with the same voxels of a whole read.
pub fn assert_pieces_match_whole(reader: &dyn Reader) {
    let header = reader.header();
    let (dims, frame) = (header.grid.dims, header.frames - 1);
    let volume = whole(reader, frame);
    let mut random = fastrand::Rng::with_seed(1);
    for greatest_stride in [1, 1, 2, 3, 5, 70] {
        let origin = dims.map(|size| size / 3);
        let stride = UVec3::from([(); 3].map(|()| random.u32(1..=greatest_stride)));
        let size = (dims - origin - 1) / stride + 1;
        let piece =
            reader.pieces().unwrap().read_lattice(frame, 0, Lattice { origin, size, stride }).unwrap();
        let found: Vec<f64> = (0..piece.len()).map(|at| header.rescale.apply(piece.get(at))).collect();
        let wanted: Vec<f64> =
            indices(size).map(|step| volume.value(origin + step * stride).unwrap()).collect();
        assert!(found == wanted, "stride {stride}");
    }
}

/// A temporary folder whose name has a space and letters beyond ASCII.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let mut folder = tempfile::TempDir::with_prefix("Müller 頭 ").unwrap();
        // The fuzzer starts from the files that the tests write.
        folder.disable_cleanup(std::env::var_os("VOXBENCH_KEEP_FILES").is_some());
        Self(folder)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}
