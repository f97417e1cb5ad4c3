//! Times the reading of volumes.
//!
//! With paths, reads each once and prints a line of JSON. `formats.py` starts it anew for every run,
//! because a second read would find the first one's memory ready.
//! Without, times the generators, enlargement and strided reads.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, Result};
use glam::UVec3;
use voxbench::formats::{self, Generator, Options, Recipe};
use voxbench::volume::{Lattice, Reader, Statistics, Volume, Voxels};

/// The program's own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const RUNS: usize = 5;

fn main() -> Result<()> {
    let paths: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if paths.is_empty() {
        return computed_volumes();
    }
    for path in paths {
        let open = || formats::open(Path::new(&path), &Options::default());
        let (seconds, slices) = timed(|| slices(&*open()?))?;
        let dims = open()?.header().grid.dims;
        let mean = slices.iter().map(Statistics::of).fold(Statistics::EMPTY, Statistics::merge).mean();
        println!(
            "{}",
            serde_json::json!({"seconds": seconds, "dims": dims, "mean": mean, "peak_bytes": peak_bytes()})
        );
    }
    Ok(())
}

/// The voxels alone, without the range and mean that [`load`] adds, since the peers find none either.
fn slices(reader: &dyn Reader) -> Result<Vec<Voxels>> {
    let slices = Mutex::new(Vec::new());
    reader.read(0, &|_, voxels| {
        slices.lock().expect("pushing does not panic").push(voxels);
        Ok(())
    })?;
    Ok(slices.into_inner()?)
}

fn load(reader: &dyn Reader) -> Result<Volume> {
    Ok(Volume::read(reader, 0, &|| Ok(()))?)
}

/// The seconds that some work takes, and its result.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    work().map(|result| (start.elapsed().as_secs_f64(), result))
}

/// The most memory that this process has held, where the system says.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024)
}

fn generated(generator: Generator, dims: [u32; 3]) -> Result<Arc<dyn Reader>> {
    Ok(formats::generate(&Recipe {
        generator,
        dims,
        spacing: None,
        scalar: None,
        seed: 1,
        frames: 1,
        variable: None,
    })?)
}

fn report<T>(name: &str, work: impl Fn() -> Result<T>) -> Result<()> {
    let fastest =
        (0..RUNS).try_fold(f64::MAX, |best, _| timed(&work).map(|(seconds, _)| seconds.min(best)))?;
    println!("{name}: {:.1} ms", fastest * 1e3);
    Ok(())
}

fn computed_volumes() -> Result<()> {
    for generator in [Generator::Phantom, Generator::MarschnerLobb, Generator::Clouds] {
        for edge in [256, 512] {
            report(&format!("{generator:?}, {edge} cubed"), || load(&*generated(generator, [edge; 3])?))?;
        }
    }

    let folder = tempfile::tempdir()?;
    let bytes = |name: &str, count: usize| {
        let (path, mut bytes) = (folder.path().join(name), vec![0; count]);
        fastrand::Rng::with_seed(1).fill(&mut bytes);
        std::fs::write(&path, bytes)?;
        anyhow::Ok(formats::open(&path, &Options::default())?)
    };
    let small = bytes("301x370x316_uint8.raw", 301 * 370 * 316)?;
    report("Enlarging 301 x 370 x 316 bytes three times", || {
        load(&*formats::enlarge(small.clone(), [3.0; 3])?)
    })?;

    let large = bytes("1024x1024x512_uint8.raw", 1 << 29)?;
    let pieces = large.pieces().context("a raw file has pieces")?;
    let coarse = Lattice { origin: UVec3::ZERO, size: UVec3::new(128, 128, 64), stride: UVec3::splat(8) };
    report("Every eighth voxel of 1024 x 1024 x 512 bytes", || Ok(pieces.read_lattice(0, 0, coarse)?))?;
    let brick = Lattice::solid(UVec3::splat(200), UVec3::splat(64));
    report("A brick of 64 cubed from it", || Ok(pieces.read_lattice(0, 0, brick)?))
}
