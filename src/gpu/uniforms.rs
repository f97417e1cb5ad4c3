//! The bytes of the shared shaders' uniforms. Geometry is worked out in f64 and handed over in scene
//! space, so that neither tiny nor huge coordinates lose precision.

use glam::{DAffine3, DMat3, DVec2, DVec3, UVec2, UVec3};

use crate::scene::{Camera, Clip, Point, Transfer};
use crate::strategy::{Defines, Encoding, Ramp, Ramps, View};
use crate::volume::Grid;

/// The most ramps that `shaders/transfer.wgsl` chains.
const CHAINED_RAMPS: usize = 8;

pub(crate) fn row(xyz: DVec3, w: f64) -> [u32; 4] {
    xyz.extend(w).as_vec4().to_array().map(f32::to_bits)
}

pub(crate) fn bytes(rows: impl IntoIterator<Item = [u32; 4]>) -> Vec<u8> {
    rows.into_iter().flatten().flat_map(u32::to_ne_bytes).collect()
}

pub(crate) fn scene_to_world(grid: &Grid) -> DAffine3 {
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
    ];
    let planes = planes.chain(std::iter::repeat([0; 4])).take(Clip::MAX_HALF_SPACES);
    bytes(columns.map(|column| row(column, 0.0)).into_iter().chain(rest).chain(planes))
}

/// `Volume` of `shaders/volume.wgsl`, for `grid`'s box sampled at `dims`.
fn volume(grid: &Grid, dims: UVec3, encoding: &Encoding, range: [f64; 2]) -> Vec<u8> {
    let to_unit = grid.unit_to_world().inverse() * scene_to_world(grid);
    let gradient = (DMat3::from_diagonal(dims.as_dvec3()) * to_unit.matrix3).transpose();
    let columns = to_unit.to_cols_array_2d().into_iter().chain(gradient.to_cols_array_2d());
    let values = [
        row(dims.as_dvec3(), encoding.scale),
        row(DVec3::new(encoding.offset, range[0], range[1]), encoding.contrast(range).into()),
    ];
    bytes(columns.map(|column| row(column.into(), 0.0)).chain(values))
}

/// `Layer` of `shaders/layers.wgsl`, for a view of that layer alone.
fn layer(view: &View) -> impl Iterator<Item = [u32; 4]> + use<> {
    let (space, source, encoding) = (view.staged.space, view.sources[0], view.encoding());
    let grid = source.header().grid;
    let to_own = grid.unit_to_world().inverse() * space.unit_to_world();
    let voxel = (space.unit_to_world().inverse() * grid.index_to_world).matrix3.abs() * DVec3::ONE;
    let surface = view.layers[0].isosurface;
    let color = surface.map_or(DVec3::ZERO, |surface| glam::Vec3::from(surface.color).as_dvec3());
    let spread = Some(source.range[1] - source.range[0]).filter(|&spread| spread > 0.0).unwrap_or(1.0);
    to_own.to_cols_array_2d().map(|column| row(column.into(), 0.0)).into_iter().chain([
        row(voxel, space.spacing().min_element() / view.transfer.unit),
        row(color, surface.map_or(0.0, |surface| surface.value)),
        row(DVec3::new(encoding.scale, encoding.offset, spread), 0.0),
    ])
}

fn ramp_rows(ramps: impl Iterator<Item = Ramp>, count: usize) -> impl Iterator<Item = [u32; 4]> {
    let never = Ramp { start: f32::MAX, slope: 0.0, to: [0.0; 4] };
    let padded = ramps.chain(std::iter::repeat(never)).take(count);
    padded.flat_map(|ramp| [[ramp.start, ramp.slope, 0.0, 0.0], ramp.to].map(|row| row.map(f32::to_bits)))
}

/// A view's gradient opacity as a transfer function whose red is the factor.
fn factor_ramps(view: &View) -> Ramps {
    let point = |value, factor| Point { value, color: [factor; 3], opacity: 1.0 };
    let stated = view.transfer.gradient_opacity.iter().map(|stated| point(stated.magnitude, stated.opacity));
    let points = stated.chain(view.transfer.gradient_opacity.is_empty().then(|| point(0.0, 1.0))).collect();
    Ramps::new(&Transfer::new(1.0, points), &Encoding::floats(&view.profile.abilities))
}

/// What the shared shaders are told of a view's volumes and transfer functions.
pub(crate) struct Described {
    pub defines: Defines,
    /// `volume`, `layers` and `ramps`.
    pub buffers: Vec<(&'static str, Vec<u8>)>,
    tables: Vec<Ramps>,
    /// How many opacity units the smallest spacing is long.
    units_per_spacing: f64,
}

impl Described {
    /// For the view's box, sampled at `dims`.
    pub fn new(view: &View, dims: UVec3) -> Self {
        let mut layers: Vec<View> = (0..view.layers.len()).map(|index| view.of_layer(index)).collect();
        let layer_rows = bytes(layers.iter().flat_map(layer));
        layers.extend(layers.is_empty().then_some(*view));
        let mut tables: Vec<_> =
            layers.iter().map(|layer| Ramps::new(layer.transfer, &layer.encoding())).collect();
        let has_factors = layers.iter().any(|layer| !layer.transfer.gradient_opacity.is_empty());
        tables.extend(layers.iter().filter(|_| has_factors).map(factor_ramps));
        let count = match tables.iter().map(|table| table.ramps.len()).max().unwrap_or(0) {
            few @ ..=CHAINED_RAMPS => few,
            many => (many + 1).next_power_of_two(),
        };
        let listed = |table: &Ramps| {
            let first = Ramp { start: f32::MIN, slope: 0.0, to: table.first };
            ramp_rows([first].into_iter().chain(table.ramps.clone()), count.max(1))
        };

        let encodings =
            || view.sources.iter().map(|source| Encoding::new(source.header(), &view.profile.abilities));
        let axes = view.staged.space.index_to_world.matrix3;
        let switches = [
            ("FLOAT_VOXELS", encodings().any(|encoding| encoding.is_float())),
            ("FILTER_IN_SHADER", encodings().any(|encoding| !encoding.filterable)),
            ("GRADIENT_OPACITY", has_factors),
            ("ALONG_AXES", axes == DMat3::from_diagonal(axes.diagonal())),
        ];
        let surfaces = view
            .layers
            .iter()
            .rev()
            .fold(0, |bits, layer| bits * 2 + usize::from(layer.isosurface.is_some()));
        let numbers = [
            ("RAMPS", count),
            ("TABLES", tables.len()),
            ("LAYERS", layers.len()),
            ("SURFACE_LAYERS", surfaces),
        ];
        let defines = switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| (name, 1)).chain(numbers);
        let (space, range) =
            (view.staged.space, view.sources.first().map_or([0.0; 2], |source| source.range));
        Self {
            defines: defines.map(|(name, value)| (name.into(), value as i32)).collect(),
            buffers: vec![
                ("volume", volume(&space, dims, &view.encoding(), range)),
                ("layers", layer_rows),
                ("ramps", bytes(tables.iter().flat_map(listed))),
            ],
            tables,
            units_per_spacing: space.spacing().min_element() / view.transfer.unit,
        }
    }

    /// `Transfer` of `shaders/transfer.wgsl`, for a step in smallest spacings.
    pub fn transfer(&self, step: f64) -> Vec<u8> {
        let table = |table: &Ramps| {
            [table.first.map(f32::to_bits)]
                .into_iter()
                .chain(ramp_rows(table.ramps.clone().into_iter(), CHAINED_RAMPS))
        };
        bytes(
            [row(DVec3::X * step * self.units_per_spacing, 0.0)]
                .into_iter()
                .chain(self.tables.iter().flat_map(table)),
        )
    }
}
