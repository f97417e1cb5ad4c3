//! OME-Zarr up to 0.5, and plain Zarr arrays, in a local folder.

mod level;
mod multiscale;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::UVec3;
use rayon::prelude::*;
use zarrs::filesystem::FilesystemStore;

use super::Options;
use super::array::Axis;
use super::source::{Opened, Source};
use crate::volume::{Deliver, Grid, Header, Lattice, Voxels};
use level::Level;
use multiscale::Multiscale;

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let path = std::path::absolute(path)?;
    let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
    let image = Multiscale::find(folder, options)?;
    let store = Arc::new(FilesystemStore::new(&image.folder)?);
    let open_level = |name: &String| Level::open(store.clone(), name, image.axes.as_deref(), options);
    let levels: Vec<Level> = image.levels.iter().map(open_level).collect::<Result<_>>()?;
    ensure!(!levels.is_empty(), "its `multiscales` names no arrays");
    let finest = &levels[0];
    let (scalar, frames) = (finest.sample.scalar, finest.count(Axis::Time));
    let agrees = |level: &Level| level.sample == finest.sample && level.count(Axis::Time) == frames;
    ensure!(levels.iter().all(agrees), "its resolution levels differ in type or in time steps");
    let grid = Grid { dims: finest.dims, index_to_world: image.index_to_world };
    let header = Header {
        frames: frames.try_into()?,
        labels: image.labels,
        ..Header::new(image.format, grid, scalar)
    };
    Ok(Opened::new(header, Pyramid(levels)))
}

struct Pyramid(Vec<Level>);

impl Source for Pyramid {
    /// Goes by layers of chunks, so that each chunk is decoded once and straight into its slices.
    fn read(&self, header: &Header, frame: u32, deliver: &Deliver) -> Result<()> {
        let Level { dims, chunk, .. } = self.0[0];
        (0..dims.z).into_par_iter().step_by(chunk.z as usize).try_for_each(|first| {
            let layer = Lattice::solid(UVec3::Z * first, dims.with_z(chunk.z.min(dims.z - first)));
            let blank = |_| Voxels::zeroed(header.scalar, dims.x as usize * dims.y as usize);
            let mut slices: Vec<Voxels> = (0..layer.size.z).map(blank).collect();
            self.0[0].fill(frame, layer, slices.iter_mut().map(Voxels::bytes_mut))?;
            (first..).zip(slices).try_for_each(|(z, slice)| Ok(deliver(z, slice)?))
        })
    }

    fn levels(&self, _header: &Header) -> Vec<UVec3> {
        self.0.iter().map(|level| level.dims).collect()
    }

    fn read_lattice(&self, header: &Header, frame: u32, level: usize, lattice: Lattice) -> Result<Voxels> {
        let area = lattice.size.x as usize * lattice.size.y as usize;
        let mut voxels = Voxels::zeroed(header.scalar, area * lattice.size.z as usize);
        self.0[level].fill(frame, lattice, voxels.bytes_mut().chunks_mut(area * header.scalar.size()))?;
        Ok(voxels)
    }
}
