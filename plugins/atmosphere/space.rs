//! The box that is drawn: a part of the map, with the logarithm of pressure upwards.

use serde::Deserialize;
use voxbench::glam::{DAffine3, DVec2, UVec3};
use voxbench::plugin::Stage;
use voxbench::scene::{Flaw, require};
use voxbench::volume::Grid;
use voxbench::volume::weather::METRES_PER_DEGREE;

use super::mesh::Mesh;

/// The pressures at which z is 0 and `height`, in pascals.
const GROUND: f64 = 105_000.0;
const CEILING: f64 = 2_000.0;
/// The most that `height` is by default on a map in degrees.
const GLOBAL_HEIGHT: f64 = 36.0;
/// By default the box is at most this high for its longer side.
const SLENDERNESS: f64 = 0.16;
const FEWEST_SLICES: u32 = 32;
const MOST_CELLS: f64 = 16_384.0;

/// The parameter `region`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Region {
    longitude: Option<[f64; 2]>,
    latitude: Option<[f64; 2]>,
    pressure: Option<[f64; 2]>,
}

pub struct Space {
    /// The world's x and y at the south-west and the north-east corner.
    pub corners: [DVec2; 2],
    /// At the bottom and the top, in pascals.
    pub pressures: [f64; 2],
    pub is_projected: bool,
    pub grid: Grid,
}

fn sorted([a, b]: [f64; 2]) -> [f64; 2] {
    [a.min(b), a.max(b)]
}

/// The whole turns, in degrees, that bring a mesh nearest to a longitude.
pub fn turns_towards(mesh: &Mesh, longitude: f64) -> f64 {
    let [first, last] = mesh.ends(0);
    if mesh.is_projected { 0.0 } else { 360.0 * ((longitude - first.midpoint(last)) / 360.0).round() }
}

/// The lowest and highest x or y of some meshes.
fn extent(meshes: &[&Mesh], axis: usize) -> [f64; 2] {
    if axis == 0 && meshes.iter().any(|mesh| mesh.wraps()) {
        return [-180.0, 180.0];
    }
    let westmost =
        meshes.iter().map(|mesh| mesh.ends(0)[0].midpoint(mesh.ends(0)[1])).fold(f64::MAX, f64::min);
    let ends = meshes.iter().flat_map(|mesh| {
        mesh.ends(axis).map(|end| match axis {
            0 => end + turns_towards(mesh, westmost),
            _ if mesh.is_projected => end,
            _ => end.clamp(-90.0, 90.0),
        })
    });
    ends.fold([f64::MAX, f64::MIN], |[low, high], end| [low.min(end), high.max(end)])
}

impl Space {
    /// The box around some meshes of one kind, of which the deepest has `levels`.
    pub fn new(stage: &Stage, meshes: &[&Mesh], levels: u32) -> Result<Self, Flaw> {
        let (region, is_projected) = (stage.read::<Region>("region")?, meshes[0].is_projected);
        let stated = |key: &str, ends: Option<[f64; 2]>, [least, most]: [f64; 2]| {
            let (ends, key) = (ends.map(sorted), format!("params.region.{key}"));
            let is_sound = ends.is_none_or(|[low, high]| least <= low && low + 1e-6 < high && high <= most);
            require(is_sound, key, format!("state two different ends from {least} to {most}")).map(|()| ends)
        };
        let cuts_map = region.longitude.or(region.latitude).is_some();
        require(
            !(cuts_map && is_projected),
            "params.region",
            "a projected grid is cut by `clip`, in kilometres",
        )?;
        let x = stated("longitude", region.longitude, [-720.0, 720.0])?.unwrap_or(extent(meshes, 0));
        let y = stated("latitude", region.latitude, [-90.0, 90.0])?.unwrap_or(extent(meshes, 1));
        let highest = meshes.iter().map(|mesh| mesh.top().unwrap_or(CEILING)).fold(GROUND, f64::min);
        // Levels that follow the ground rise with it.
        let top = highest * if meshes.iter().all(|mesh| mesh.pressures().is_none()) { 1.0 } else { 0.95 };
        let [top, bottom] = stated("pressure", region.pressure, [0.001, 1200.0])?
            .map_or([top.clamp(CEILING, 0.99 * GROUND), GROUND], |ends| {
                ends.map(|hectopascals| hectopascals * 100.0)
            });

        let corners = [DVec2::new(x[0], y[0]), DVec2::new(x[1], y[1])];
        let rise = |pressure: f64| (pressure / GROUND).ln() / (CEILING / GROUND).ln();
        let suiting = SLENDERNESS * (corners[1] - corners[0]).max_element() / (rise(top) - rise(bottom));
        let suiting = if is_projected { suiting } else { suiting.min(GLOBAL_HEIGHT) };
        let height = stage.params.number("height").filter(|&height| height > 0.0).unwrap_or(suiting);

        let low = corners[0].extend(height * rise(bottom));
        let size = corners[1].extend(height * rise(top)) - low;
        let cells = |axis: usize| {
            let finest = meshes.iter().map(|mesh| mesh.step(axis).abs()).fold(f64::MAX, f64::min);
            (size[axis] / finest).round().clamp(2.0, MOST_CELLS) as u32
        };
        let dims = UVec3::new(cells(0), cells(1), levels.max(FEWEST_SLICES));
        let spacing = size / dims.as_dvec3();
        let index_to_world = DAffine3::from_translation(low + spacing / 2.0) * DAffine3::from_scale(spacing);
        Ok(Self { corners, pressures: [bottom, top], is_projected, grid: Grid { dims, index_to_world } })
    }

    /// Along the world's x and y.
    pub fn size(&self) -> DVec2 {
        self.corners[1] - self.corners[0]
    }

    /// Whether its east face is its west face.
    pub fn wraps(&self) -> bool {
        !self.is_projected && (self.size().x - 360.0).abs() < 1e-6
    }

    /// [`Self::size`] in kilometres, along a meridian and the equator.
    pub fn kilometres(&self) -> DVec2 {
        self.size() * if self.is_projected { 1.0 } else { METRES_PER_DEGREE / 1000.0 }
    }

    /// The logarithm of pressure at the bottom, and its change up to the top.
    pub fn log_pressure(&self) -> [f64; 2] {
        [self.pressures[0].ln(), (self.pressures[1] / self.pressures[0]).ln()]
    }
}
