//! What a format supplies, and the checks and messages that all formats share.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use glam::{DVec3, UVec3};
use rayon::prelude::*;

use super::space;
use crate::Error;
use crate::volume::{Deliver, Header, Lattice, Pieces, Reader, Voxels};

/// The most voxels along an axis.
pub const MAX_EDGE: u64 = 1 << 20;

/// The most bytes that a header can make a reader set aside before any have been seen.
pub const MAX_BUFFER: u64 = 1 << 31;

/// The voxels behind a header. Frames and lattices are checked before they get here.
pub trait Source: Send + Sync {
    /// Delivers every slice of a frame.
    fn read(&self, header: &Header, frame: u32, deliver: &Deliver) -> Result<()>;

    /// The sizes that `read_lattice` serves, finest first; none if the data must be read whole.
    fn levels(&self, _header: &Header) -> Vec<UVec3> {
        Vec::new()
    }

    /// The voxels of a lattice of one of the `levels`.
    fn read_lattice(
        &self,
        _header: &Header,
        _frame: u32,
        _level: usize,
        _lattice: Lattice,
    ) -> Result<Voxels> {
        Err(anyhow!("it cannot be read in pieces"))
    }
}

/// A source in which any part of any slice can be had by itself.
pub trait Planes: Send + Sync {
    /// The voxels of a lattice that is one voxel deep.
    fn plane(&self, frame: u32, plane: Lattice) -> Result<Voxels>;

    /// Runs before the planes of a frame are asked for in parallel.
    fn prepare(&self, _frame: u32) -> Result<()> {
        Ok(())
    }
}

impl<P: Planes> Source for P {
    fn read(&self, header: &Header, frame: u32, deliver: &Deliver) -> Result<()> {
        self.prepare(frame)?;
        let dims = header.grid.dims;
        deliver_in_parallel(dims.z, deliver, |z| self.plane(frame, whole_slice(dims, z)))
    }

    fn levels(&self, header: &Header) -> Vec<UVec3> {
        vec![header.grid.dims]
    }

    fn read_lattice(&self, header: &Header, frame: u32, _level: usize, lattice: Lattice) -> Result<Voxels> {
        self.prepare(frame)?;
        let Lattice { origin, size, stride } = lattice;
        let area = size.x as usize * size.y as usize;
        let mut voxels = Voxels::zeroed(header.scalar, area * size.z as usize);
        let planes = voxels.bytes_mut().par_chunks_mut(area * header.scalar.size());
        planes.zip(0..size.z).try_for_each(|(bytes, z)| {
            let plane = Lattice { origin: origin + UVec3::Z * z * stride.z, size: size.with_z(1), stride };
            self.plane(frame, plane).map(|plane| bytes.copy_from_slice(plane.bytes()))
        })?;
        Ok(voxels)
    }
}

/// Slice `z` as a lattice.
pub fn whole_slice(dims: UVec3, z: u32) -> Lattice {
    Lattice::solid(UVec3::Z * z, dims.with_z(1))
}

/// Decodes and delivers `depth` slices on all cores.
pub fn deliver_in_parallel(
    depth: u32,
    deliver: &Deliver,
    decode: impl Fn(u32) -> Result<Voxels> + Sync,
) -> Result<()> {
    (0..depth).into_par_iter().try_for_each(|z| Ok(deliver(z, decode(z)?)?))
}

/// The sizes of three axes, if a volume can have them.
pub fn dims(sizes: [u64; 3]) -> Result<UVec3> {
    let [x, y, z] = sizes;
    ensure!(
        sizes.iter().all(|size| (1..=MAX_EDGE).contains(size)),
        "{x} x {y} x {z} voxels is not a usable size: each axis needs 1 to {MAX_EDGE}"
    );
    Ok(sizes.map(|size| size as u32).into())
}

/// The product of `factors` as the byte length of a buffer for `what`, unless it is absurd.
pub fn buffer_size(what: &str, factors: &[u64]) -> Result<usize> {
    let bytes = factors.iter().copied().fold(1, u64::saturating_mul);
    ensure!(bytes <= MAX_BUFFER, "{what} would take {bytes} bytes, and the limit is {MAX_BUFFER}");
    Ok(bytes as usize)
}

/// Does work on a file and names the file in any failure, even one where a library panics.
pub fn blame<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> crate::Result<T> {
    let outcome =
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("its decoder crashed")));
    outcome
        .map_err(|cause| cause.downcast().unwrap_or_else(|cause| Error::in_file(path, format!("{cause:#}"))))
}

/// A header that has been parsed but not checked, and its voxels.
pub struct Opened {
    pub header: Header,
    source: Box<dyn Source>,
}

impl Opened {
    pub fn new(header: Header, source: impl Source + 'static) -> Self {
        Self { header, source: Box::new(source) }
    }

    /// See [`Header::seen_from_above`].
    pub fn seen_from_above(self) -> Self {
        Self { header: Header { seen_from_above: true, ..self.header }, ..self }
    }

    /// See [`Header::weather`].
    #[cfg(feature = "netcdf")]
    pub fn with_weather(self, weather: crate::volume::weather::Weather) -> Self {
        Self { header: Header { weather: Some(weather.into()), ..self.header }, ..self }
    }

    /// Applies the user's spacing and checks the header. Errors, now and later, carry `name`.
    pub fn into_reader(mut self, name: &Path, spacing: Option<[f64; 3]>) -> crate::Result<Arc<dyn Reader>> {
        blame(name, || {
            let Header { grid, scalar, rescale, frames, .. } = &mut self.header;
            let sizes = dims(grid.dims.as_u64vec3().into())?.as_u64vec3();
            buffer_size("one slice", &[sizes.x, sizes.y, scalar.size() as u64])?;
            ensure!(*frames > 0, "there must be at least one frame");
            ensure!(
                rescale.slope.is_finite() && rescale.intercept.is_finite(),
                "its value scaling is not finite"
            );
            if let Some(spacing) = spacing {
                space::set_spacing(grid, DVec3::from(spacing))?;
            }
            space::check(grid)
        })?;
        let levels = self.source.levels(&self.header);
        Ok(Arc::new(Checked { name: name.into(), opened: self, levels }))
    }
}

struct Checked {
    name: PathBuf,
    opened: Opened,
    levels: Vec<UVec3>,
}

impl Checked {
    fn in_frame<T>(&self, frame: u32, work: impl FnOnce(&dyn Source) -> Result<T>) -> crate::Result<T> {
        blame(&self.name, || {
            let frames = self.header().frames;
            ensure!(frame < frames, "there is no frame {frame}: it has {frames}, counted from 0");
            work(&*self.opened.source)
        })
    }
}

impl Reader for Checked {
    fn header(&self) -> &Header {
        &self.opened.header
    }

    fn read(&self, frame: u32, deliver: &Deliver) -> crate::Result<()> {
        self.in_frame(frame, |source| source.read(self.header(), frame, deliver))
    }

    fn pieces(&self) -> Option<&dyn Pieces> {
        (!self.levels.is_empty()).then_some(self)
    }
}

impl Pieces for Checked {
    fn levels(&self) -> Vec<UVec3> {
        self.levels.clone()
    }

    fn read_lattice(&self, frame: u32, level: usize, lattice: Lattice) -> crate::Result<Voxels> {
        self.in_frame(frame, |source| {
            let Lattice { origin, size, stride } = lattice;
            if size.min_element() == 0 {
                return Ok(Voxels::zeroed(self.header().scalar, 0));
            }
            let last = origin.saturating_add((size - 1).saturating_mul(stride));
            let inside = self.levels.get(level).is_some_and(|&dims| last.cmplt(dims).all());
            ensure!(inside && stride.min_element() > 0, "{lattice:?} does not lie inside level {level}");
            source.read_lattice(self.header(), frame, level, lattice)
        })
    }
}
