//! Reads a time step through without keeping it.

use std::sync::Mutex;

use glam::UVec3;

use super::console;
use crate::Result;
use crate::volume::{Reader, Statistics};

/// What was found, in physical units.
pub struct Scan {
    pub statistics: Statistics,
    /// The value of the voxel that was asked for.
    pub probed: Option<f64>,
}

/// `probe` must lie inside the grid.
pub fn scan(name: &str, reader: &dyn Reader, time: u32, probe: Option<UVec3>) -> Result<Scan> {
    let (dims, rescale) = (reader.header().grid.dims, reader.header().rescale);
    let bar = console::progress_bar(name, dims.z, "slices");
    // Summed in the order of the slices, not of their arrival, so that the mean's last digit repeats.
    let found = Mutex::new((vec![Statistics::EMPTY; dims.z as usize], None));
    reader.read(time, &|z, voxels| {
        let statistics = Statistics::of(&voxels);
        let (slices, probed) = &mut *found.lock().expect("no delivery panics");
        slices[z as usize] = statistics;
        if let Some(at) = probe.filter(|at| at.z == z) {
            *probed = Some(rescale.apply(voxels.get(at.y as usize * dims.x as usize + at.x as usize)));
        }
        bar.inc(1);
        Ok(())
    })?;
    let (slices, probed) = found.into_inner().expect("no delivery panics");
    let statistics = slices.into_iter().fold(Statistics::EMPTY, Statistics::merge).rescaled(rescale);
    Ok(Scan { statistics, probed })
}
