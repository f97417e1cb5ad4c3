//! How voxels are held in a texture without losing values.

use std::borrow::Cow;

use wgpu::TextureFormat;

use super::Abilities;
use crate::volume::{Header, Scalar, Voxel, Voxels};
use crate::with_voxels;

/// A texture format for a volume, and the way back from its texels to physical values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoding {
    /// 8-bit and 16-bit integers keep their size where the device allows; all else is 32-bit float.
    pub format: TextureFormat,
    /// Physical value = texel x `scale` + `offset`.
    pub scale: f64,
    /// See `scale`.
    pub offset: f64,
    /// Whether the device interpolates the format. If not, the shader does.
    pub filterable: bool,
}

impl Encoding {
    /// The encoding of a volume on a device.
    pub fn new(header: &Header, abilities: &Abilities) -> Self {
        let (format, levels, lowest) = match header.scalar {
            Scalar::U8 => (TextureFormat::R8Unorm, 255.0, 0.0),
            Scalar::I8 => (TextureFormat::R8Unorm, 255.0, -128.0),
            Scalar::U16 if abilities.filters_16_bit => (TextureFormat::R16Unorm, 65535.0, 0.0),
            Scalar::I16 if abilities.filters_16_bit => (TextureFormat::R16Unorm, 65535.0, -32768.0),
            _ => (TextureFormat::R32Float, 1.0, 0.0),
        };
        Self {
            format,
            scale: levels * header.rescale.slope,
            offset: header.rescale.apply(lowest),
            filterable: format != TextureFormat::R32Float || abilities.filters_f32,
        }
    }

    /// Physical values as 32-bit floats.
    pub fn floats(abilities: &Abilities) -> Self {
        Self { format: TextureFormat::R32Float, scale: 1.0, offset: 0.0, filterable: abilities.filters_f32 }
    }

    /// Whether texels can be NaN.
    pub fn is_float(&self) -> bool {
        self.format == TextureFormat::R32Float
    }

    /// The number type of encoded voxels, and the number in it that a shader reads as 1.
    pub fn storage(&self) -> (Scalar, f64) {
        match self.format {
            TextureFormat::R8Unorm => (Scalar::U8, 255.0),
            TextureFormat::R16Unorm => (Scalar::U16, 65535.0),
            _ => (Scalar::F32, 1.0),
        }
    }

    /// The texel of a voxel that has not arrived.
    pub fn blank(&self) -> f64 {
        if self.is_float() { f64::NAN } else { 0.0 }
    }

    /// What is done differently because the device lacks a feature, if anything.
    pub fn fallback(&self) -> Option<&'static str> {
        (!self.filterable)
            .then_some("the device cannot filter these voxels, so the shader interpolates 32-bit floats")
    }

    /// The texel of a physical value.
    pub fn texel(&self, physical: f64) -> f64 {
        (physical - self.offset) / self.scale
    }

    /// Takes a difference of texels to a share of a range of physical values.
    pub fn contrast(&self, [low, high]: [f64; 2]) -> f32 {
        if high > low { (self.scale / (high - low)) as f32 } else { 0.0 }
    }

    /// How far rounding in a shader can move a voxel's physical value.
    pub fn rounding(&self) -> f64 {
        let exact = self.is_float() && (self.scale, self.offset) == (1.0, 0.0);
        if exact { 0.0 } else { self.scale.abs().max(self.offset.abs()) * 2_f64.powi(-22) }
    }

    /// The narrowest open interval of physical values that surely holds one, after rounding.
    pub fn around(&self, value: f64) -> [f64; 2] {
        let margin = self.rounding().max(value.abs() * 1e-6).max(1e-30);
        [value - margin, value + margin]
    }

    /// The texels of some voxels. Values that are not finite become NaN.
    pub fn encode<'a>(&self, voxels: Cow<'a, Voxels>) -> Cow<'a, Voxels> {
        let finite_or_nan = |value: f32| if value.is_finite() { value } else { f32::NAN };
        Cow::Owned(match (&*voxels, self.is_float()) {
            (Voxels::I8(values), false) => {
                Voxels::U8(values.iter().map(|v| v.cast_unsigned() ^ 0x80).collect())
            }
            (Voxels::I16(values), false) => {
                Voxels::U16(values.iter().map(|v| v.cast_unsigned() ^ 0x8000).collect())
            }
            (_, false) => return voxels,
            (any, true) => Voxels::F32(
                with_voxels!(any, values => values.iter().map(|v| finite_or_nan(v.to_f64() as f32)).collect()),
            ),
        })
    }
}
