//! The bytes of the shared shaders' uniforms. Geometry is worked out in f64 and handed over in scene
//! space, so that neither tiny nor huge coordinates lose precision.

use glam::{DAffine3, DMat3, DVec2, DVec3, UVec2, UVec3};

use crate::scene::{Camera, Clip};
use crate::strategy::{Encoding, Ramp, Ramps};
use crate::volume::Grid;

/// The most ramps that `shaders/transfer.wgsl` chains.
const CHAINED_RAMPS: usize = 8;

fn row(xyz: DVec3, w: f64) -> [u32; 4] {
    xyz.extend(w).as_vec4().to_array().map(f32::to_bits)
}

fn bytes(rows: impl IntoIterator<Item = [u32; 4]>) -> Vec<u8> {
    rows.into_iter().flatten().flat_map(u32::to_ne_bytes).collect()
}

fn scene_to_world(grid: &Grid) -> DAffine3 {
    DAffine3::from_translation(grid.center())
        * DAffine3::from_scale(DVec3::splat(grid.spacing().min_element()))
}

/// `Frame` of `shaders/frame.wgsl`, for a picture of `size` pixels whose width over height is `aspect`.
pub(super) fn frame(
    grid: &Grid,
    camera: &Camera,
    clip: &Clip,
    size: UVec2,
    aspect: f64,
    step: f64,
) -> Vec<u8> {
    let to_scene = scene_to_world(grid).inverse();
    let ray = |pixel: DVec2| camera.ray((pixel / size.as_dvec2() - 0.5) * DVec2::new(aspect, -1.0));
    let [(origin, direction), right, down] = [DVec2::ZERO, DVec2::X, DVec2::Y].map(ray);
    let origins = [right.0, down.0].map(|aside| to_scene.transform_vector3(aside - origin));
    let columns = [
        origins[0],
        origins[1],
        to_scene.transform_point3(origin),
        right.1 - direction,
        down.1 - direction,
        direction,
    ];
    let planes = clip.half_spaces().map(|plane| {
        let normal = plane.normal.normalize();
        row(normal, -normal.dot(to_scene.transform_point3(plane.point)))
    });
    let scene_per_world = grid.spacing().min_element().recip() as f32;
    let rest = [
        row(to_scene.transform_point3(camera.target), step),
        [size.x, size.y, scene_per_world.to_bits(), clip.half_spaces().count() as u32],
        row(to_scene.translation, 0.0),
    ];
    let planes = planes.chain(std::iter::repeat([0; 4])).take(Clip::MAX_HALF_SPACES);
    bytes(columns.map(|column| row(column, 0.0)).into_iter().chain(rest).chain(planes))
}

/// `Volume` of `shaders/volume.wgsl`, for `grid`'s box sampled at `dims`.
pub(crate) fn volume(grid: &Grid, dims: UVec3, encoding: &Encoding, range: [f64; 2]) -> Vec<u8> {
    let to_unit = grid.unit_to_world().inverse() * scene_to_world(grid);
    let gradient = (DMat3::from_diagonal(dims.as_dvec3()) * to_unit.matrix3).transpose();
    let columns = to_unit.to_cols_array_2d().into_iter().chain(gradient.to_cols_array_2d());
    let values = [
        row(dims.as_dvec3(), encoding.scale),
        row(DVec3::new(encoding.offset, range[0], range[1]), encoding.contrast(range).into()),
    ];
    bytes(columns.map(|column| row(column.into(), 0.0)).chain(values))
}

/// The define `RAMPS`: their number, or for a long list its padded length.
pub(crate) fn ramp_count(ramps: &Ramps) -> usize {
    match ramps.ramps.len() {
        few @ ..=CHAINED_RAMPS => few,
        many => (many + 1).next_power_of_two(),
    }
}

fn ramp_rows(ramps: impl Iterator<Item = Ramp>, count: usize) -> impl Iterator<Item = [u32; 4]> {
    let never = Ramp { start: f32::MAX, slope: 0.0, to: [0.0; 4] };
    let padded = ramps.chain(std::iter::repeat(never)).take(count);
    padded.flat_map(|ramp| [[ramp.start, ramp.slope, 0.0, 0.0], ramp.to].map(|row| row.map(f32::to_bits)))
}

/// `Transfer` of `shaders/transfer.wgsl`.
pub(crate) fn transfer(ramps: &Ramps, units_per_step: f64) -> Vec<u8> {
    let head = [ramps.first.map(f32::to_bits), row(DVec3::X * units_per_step, 0.0)];
    bytes(head.into_iter().chain(ramp_rows(ramps.ramps.iter().copied(), CHAINED_RAMPS)))
}

/// `ramps` of `shaders/transfer.wgsl`.
pub(crate) fn ramp_list(ramps: &Ramps) -> Vec<u8> {
    let first = Ramp { start: f32::MIN, slope: 0.0, to: ramps.first };
    bytes(ramp_rows([first].into_iter().chain(ramps.ramps.iter().copied()), ramp_count(ramps).max(1)))
}

/// The defines by which shaders know how voxels are held.
pub(crate) fn encoding_defines(encoding: &Encoding) -> impl Iterator<Item = (String, i32)> + use<> {
    let switches = [("FLOAT_VOXELS", encoding.is_float()), ("FILTER_IN_SHADER", !encoding.filterable)];
    switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| (name.into(), 1))
}
