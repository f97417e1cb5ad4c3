//! What the test binaries share: volumes on disk, sessions, and the public test data.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::path::{Path, PathBuf};

use npyz::WriterBuilder;
use voxbench::Picture;
use voxbench::glam::UVec3;
use voxbench::scene::{Command, Document};
use voxbench::session::{Draw, Frame, Options, Session};

/// A temporary folder for scenes and their volumes.
pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Writes a `.npy` volume from a function of the voxel index.
    pub fn volume<T: npyz::AutoSerialize>(
        &self,
        name: &str,
        dims: [u32; 3],
        value: impl Fn(UVec3) -> T,
    ) -> &Self {
        let [width, height, depth] = dims;
        let file = std::io::BufWriter::new(std::fs::File::create(self.path(name)).unwrap());
        let shape = [depth, height, width].map(u64::from);
        let mut writer =
            npyz::WriteOptions::new().default_dtype().shape(&shape).writer(file).begin_nd().unwrap();
        let indices = (0..depth)
            .flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| UVec3::new(x, y, z))));
        writer.extend(indices.map(value)).unwrap();
        writer.finish().unwrap();
        self
    }

    /// A scene that lies in this folder.
    pub fn document(&self, yaml: &str) -> voxbench::Result<Document> {
        Document::parse(yaml, &self.path("scene.yaml"))
    }

    /// Unless the session is interactive, it has read its files by the end, so the folder may go.
    pub fn open_with(&self, yaml: &str, options: Options) -> Session {
        let waits = !options.interactive;
        let opened = self.document(yaml).and_then(|document| Session::open(&document, options));
        let mut session = opened.unwrap_or_else(|error| panic!("{error}"));
        _ = waits.then(|| session.wait_for_files());
        session
    }

    pub fn open(&self, yaml: &str) -> Session {
        self.open_with(yaml, Options::default())
    }
}

/// Shorthands that panic with the error's message.
pub trait Drive {
    /// Sets a dotted key to a YAML value.
    fn set(&mut self, key: &str, yaml: &str) -> &mut Self;
    /// Draws every viewport once.
    fn frame(&mut self) -> Frame;
    /// The final picture of the viewport `main`.
    fn main(&mut self) -> Picture;
}

impl Drive for Session {
    fn set(&mut self, key: &str, yaml: &str) -> &mut Self {
        let value = Document::parse(yaml, Path::new("value")).unwrap().tree().clone();
        self.apply(&Command::set(key, value)).unwrap_or_else(|error| panic!("{error}"));
        self
    }

    fn frame(&mut self) -> Frame {
        self.draw(Draw::All).unwrap_or_else(|error| panic!("{error}"))
    }

    fn main(&mut self) -> Picture {
        self.render("main").unwrap_or_else(|error| panic!("{error}"))
    }
}

/// Orbits for some frames, and counts those in which a set was filled.
pub fn fills_in_orbit(session: &mut Session, frames: u32) -> usize {
    let fills = |_: &u32| {
        session.apply(&Command::Orbit(3.6)).unwrap();
        session.frame().rows[0].fill_ms > 0.0
    };
    (0..frames).filter(fills).count()
}

/// The largest difference in any channel.
pub fn max_difference(a: &Picture, b: &Picture) -> f32 {
    assert_eq!(a.size, b.size);
    let differences = a.pixels.as_flattened().iter().zip(b.pixels.as_flattened()).map(|(a, b)| (a - b).abs());
    differences.max_by(f32::total_cmp).unwrap()
}

/// A file of the public test data, or `None`, with a note, where `VOXBENCH_TEST_DATA` is not set.
pub fn test_data(name: &str) -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("VOXBENCH_TEST_DATA") else {
        // Written past the test harness, which would hide it for a test that passes.
        std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: {name} needs VOXBENCH_TEST_DATA\n").as_bytes(),
        )
        .unwrap();
        return None;
    };
    let path = Path::new(&folder).join(name);
    assert!(path.exists(), "{} is missing", path.display());
    Some(path)
}
