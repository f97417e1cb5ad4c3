//! Volumes that are computed, not stored.

mod clouds;
mod marschner_lobb;
mod noise;
mod phantom;
pub(super) mod phantom_labels;
mod shapes;
mod storm;

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DVec3, UVec3, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::source::{Opened, Planes, blame};
use crate::volume::{Grid, Header, Lattice, Reader, Rescale, Scalar, Voxel, Voxels};
use crate::{Result, with_voxels};

/// A volume that is computed, not stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Generator {
    /// A CT-like head in Hounsfield units.
    Phantom,
    /// The same head as a label map of its parts.
    PhantomLabels,
    /// The Marschner-Lobb test signal, from 0 to 1.
    MarschnerLobb,
    /// Noise clouds, from 0 to 1, with an empty border.
    Clouds,
    /// A cyclone on pressure levels, with the variables `clwc`, `ciwc`, `t`, `wind`, `pres` and `sp`.
    Storm,
    /// The same on hybrid sigma-pressure levels.
    StormHybrid,
    /// The same on levels whose pressure is the variable `pres`.
    StormAuxiliary,
}

impl Generator {
    /// Whether it makes several variables, as a weather file has.
    pub fn is_weather(self) -> bool {
        matches!(self, Self::Storm | Self::StormHybrid | Self::StormAuxiliary)
    }
}

/// Everything that decides a generated volume.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// What to compute.
    pub generator: Generator,
    /// Voxels per axis.
    pub dims: [u32; 3],
    /// Voxel spacing; 1 if not given.
    pub spacing: Option<[f64; 3]>,
    /// The number type; the generator's own if not given.
    pub scalar: Option<Scalar>,
    /// Selects the noise.
    pub seed: u64,
    /// Time steps, which make one loop of an animation.
    pub frames: u32,
    /// Which variable of a generator that has several.
    pub variable: Option<String>,
}

/// Opens a generated volume. Its physical values are the same in every number type.
pub fn generate(recipe: &Recipe) -> Result<Arc<dyn Reader>> {
    let (name, own_scalar, range, fill): (_, _, _, Fill) = match recipe.generator {
        Generator::Phantom => ("phantom", Scalar::I16, phantom::RANGE, phantom::fill),
        Generator::PhantomLabels => ("labelled phantom", Scalar::U16, [0.0; 2], phantom_labels::fill),
        Generator::MarschnerLobb => ("Marschner-Lobb", Scalar::F32, [0.0, 1.0], marschner_lobb::fill),
        Generator::Clouds => ("clouds", Scalar::F32, [0.0, 1.0], clouds::fill),
        Generator::Storm | Generator::StormHybrid | Generator::StormAuxiliary => {
            let name = "the storm".as_ref();
            return blame(name, || storm::open(recipe))?.into_reader(name, recipe.spacing);
        }
    };
    let scalar = recipe.scalar.unwrap_or(own_scalar);
    let labels = recipe.generator == Generator::PhantomLabels;
    let rescale = if labels {
        Rescale::NONE
    } else {
        rescale_to_fit(range, scalar, recipe.generator == Generator::Phantom)
    };
    let grid = Grid::with_spacing(recipe.dims.into(), recipe.spacing.map_or(DVec3::ONE, DVec3::from));
    let header = Header { rescale, labels, frames: recipe.frames, ..Header::new(name, grid, scalar) };
    let source = Generated { header: header.clone(), seed: noise::fold_seed(recipe.seed), fill };
    Opened::new(header, source).into_reader(name.as_ref(), recipe.spacing)
}

/// Spreads `range` over an integer type, unless the values are whole numbers that fit as they are.
fn rescale_to_fit([low, high]: [f64; 2], scalar: Scalar, whole_numbers: bool) -> Rescale {
    let (lowest, highest) = match scalar {
        Scalar::F32 | Scalar::F64 => return Rescale::NONE,
        Scalar::U8 => (0.0, 255.0),
        Scalar::I8 => (-128.0, 127.0),
        Scalar::I16 | Scalar::I32 | Scalar::I64 if whole_numbers => return Rescale::NONE,
        _ if whole_numbers => (0.0, high - low),
        Scalar::I16 => (0.0, 32_767.0),
        _ => (0.0, 65_535.0),
    };
    let slope = (high - low) / (highest - lowest);
    Rescale { slope, intercept: low - lowest * slope }
}

/// Computes the physical values of a row.
type Fill = fn(&Row, &mut [f32]);

/// Evenly spaced voxels along x.
struct Row {
    dims: UVec3,
    first: UVec3,
    stride: u32,
    seed: u32,
    /// The place in the animation's loop, in radians.
    phase: f32,
}

impl Row {
    /// The x indices of the row's voxels, without end.
    fn columns(&self) -> impl Iterator<Item = u32> {
        (0..).map(|step| self.first.x + step * self.stride)
    }

    /// A voxel's centre. The box spans -1 to 1 at every resolution.
    #[inline]
    fn position(&self, x: u32) -> Vec3 {
        (self.first.with_x(x).as_vec3() * 2.0 + 1.0) / self.dims.as_vec3() - 1.0
    }
}

struct Generated {
    header: Header,
    seed: u32,
    fill: Fill,
}

impl Planes for Generated {
    fn plane(&self, frame: u32, plane: Lattice) -> anyhow::Result<Voxels> {
        let Header { grid, scalar, rescale, frames, .. } = self.header;
        let width = plane.size.x as usize;
        let phase = TAU * frame as f32 / frames as f32;
        let mut physical = vec![0.0; width];
        let mut voxels = Voxels::zeroed(scalar, width * plane.size.y as usize);
        for y in 0..plane.size.y {
            let first = plane.origin + UVec3::Y * y * plane.stride.y;
            let row = Row { dims: grid.dims, first, stride: plane.stride.x, seed: self.seed, phase };
            (self.fill)(&row, &mut physical);
            with_voxels!(&mut voxels, values => store(&physical, rescale, &mut values[y as usize * width..]));
        }
        Ok(voxels)
    }
}

fn store<T: Voxel>(physical: &[f32], rescale: Rescale, stored: &mut [T]) {
    let steps_per_unit = rescale.slope.recip();
    for (stored, &physical) in stored.iter_mut().zip(physical) {
        *stored = T::from_f64((f64::from(physical) - rescale.intercept) * steps_per_unit);
    }
}
