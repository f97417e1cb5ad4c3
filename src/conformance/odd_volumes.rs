//! Volumes that break arithmetic: no extent, no range of values, or values that are missing.

use std::io::Write;

use glam::UVec3;
use serde_json::json;

use super::trial::{Trial, during};
use crate::plugin::Reads;
use crate::{Error, Result};

pub fn one_voxel(trial: &mut Trial) -> Result<String> {
    // The automatic transfer function could hide the voxel, and with it the arithmetic.
    trial.set("viewports.main.transfer.points", json!([{"value": 0, "opacity": 0.5}]))?;
    draw(trial, UVec3::ONE, |_| 7.0)?;
    Ok("every pixel is a number".into())
}

pub fn nan(trial: &mut Trial) -> Result<String> {
    let dims = UVec3::splat(13);
    let holed_ball = |voxel: UVec3| match voxel.x == 6 || voxel.element_sum().is_multiple_of(17) {
        true => f32::NAN,
        false => 8.0 - voxel.as_vec3().distance(dims.as_vec3() / 2.0),
    };
    draw(trial, dims, holed_ball).map_err(during("where some voxels are NaN"))?;
    draw(trial, dims, |_| f32::NAN).map_err(during("where all voxels are NaN"))?;
    Ok("every pixel is a number, with some voxels NaN and with all".into())
}

fn draw(trial: &mut Trial, dims: UVec3, value: impl Fn(UVec3) -> f32) -> Result<()> {
    let voxel = |index| UVec3::new(index, index / dims.x, index / dims.x / dims.y) % dims;
    let value = |voxel| match trial.plugin.manifest.reads {
        Reads::Intensities => value(voxel),
        Reads::Labels => value(voxel).floor().clamp(0.0, f32::MAX),
    };
    let bytes: Vec<u8> =
        (0..dims.element_product()).flat_map(|index| value(voxel(index)).to_le_bytes()).collect();
    let written = tempfile::NamedTempFile::new().and_then(|mut file| file.write_all(&bytes).map(|()| file));
    let file = written.map_err(|cause| Error::input(format!("the volume cannot be written: {cause}")))?;
    trial.set("volumes.trial", json!({"path": file.path(), "raw": {"dims": dims, "type": "float32"}}))?;
    trial.picture().map(drop)
}
