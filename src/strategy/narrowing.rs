//! Voxels in a texture format that a render type chooses, whatever their file stores.

use wgpu::TextureFormat;

use crate::volume::{Rescale, Voxel, Voxels};
use crate::with_voxels;

/// A format whose texels are physical values. Each becomes the nearest that it holds, and a missing one 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Narrowing {
    /// 0 to 255, in a `texture_3d<u32>`.
    Whole8,
    /// 0 to 65,535, in a `texture_3d<u32>`.
    Whole16,
    /// 0 to 1 in steps of 1/255.
    Share8,
}

impl Narrowing {
    /// The texture's format.
    pub fn format(self) -> TextureFormat {
        match self {
            Self::Whole8 => TextureFormat::R8Uint,
            Self::Whole16 => TextureFormat::R16Uint,
            Self::Share8 => TextureFormat::R8Unorm,
        }
    }

    /// The texels of some stored values.
    pub fn encode(self, voxels: &Voxels, rescale: Rescale) -> Voxels {
        match self {
            Self::Whole8 => converted(voxels, rescale, u8::from_f64),
            Self::Whole16 => converted(voxels, rescale, u16::from_f64),
            Self::Share8 => converted(voxels, rescale, |value| u8::from_f64(value * 255.0)),
        }
    }
}

fn converted<T: Voxel>(voxels: &Voxels, rescale: Rescale, texel: impl Fn(f64) -> T) -> Voxels {
    let of_stored = |stored: f64| texel(if stored.is_finite() { rescale.apply(stored) } else { 0.0 });
    T::wrap(with_voxels!(voxels, values => values.iter().map(|value| of_stored(value.to_f64())).collect()))
}
