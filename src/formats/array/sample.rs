//! From stored bytes to voxel values.

use anyhow::{Context, Result};
use half::f16;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::volume::{Scalar, Voxels};

/// The type that NumPy spells this way, in any case.
pub fn scalar_named(name: &str) -> Option<Scalar> {
    Scalar::deserialize(StrDeserializer::<Error>::new(&name.to_lowercase())).ok()
}

/// How one value is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// The type that is delivered.
    pub scalar: Scalar,
    big_endian: bool,
    half_float: bool,
}

impl Sample {
    pub fn new(scalar: Scalar, big_endian: bool) -> Self {
        Self { scalar, big_endian, half_float: false }
    }

    /// In this machine's byte order.
    pub fn native(scalar: Scalar) -> Self {
        Self::new(scalar, false).in_native_order()
    }

    /// The same type in this machine's byte order.
    pub fn in_native_order(self) -> Self {
        self.in_order(cfg!(target_endian = "big"))
    }

    /// The same type in a given byte order.
    pub fn in_order(self, big_endian: bool) -> Self {
        Self { big_endian, ..self }
    }

    /// Puts stored values, aligned for their type, into this machine's byte order.
    pub fn to_native_order(self, bytes: &mut [u8]) {
        match self.size() {
            _ if self == self.in_native_order() => {}
            2 => swap_each(bytes, u16::swap_bytes),
            4 => swap_each(bytes, u32::swap_bytes),
            8 => swap_each(bytes, u64::swap_bytes),
            _ => {}
        }
    }

    /// A 16-bit float, which is delivered as a 32-bit one.
    pub fn half_float(big_endian: bool) -> Self {
        Self { scalar: Scalar::F32, big_endian, half_float: true }
    }

    /// Reads a NumPy type code such as `<u2`.
    pub fn from_type_code(code: &str) -> Result<Self> {
        let big_endian = code.starts_with('>');
        let scalar = match code.trim_start_matches(['<', '>', '|']).split_at_checked(1) {
            Some(("f", "2")) => return Ok(Self::half_float(big_endian)),
            Some(("b", "1")) => Some(Scalar::U8),
            Some((kind @ ("u" | "i" | "f"), bytes)) => {
                let kind = ["uint", "int", "float"].into_iter().find(|name| name.starts_with(kind));
                kind.zip(bytes.parse::<u8>().ok())
                    .and_then(|(kind, bytes)| scalar_named(&format!("{kind}{}", u32::from(bytes) * 8)))
            }
            _ => None,
        };
        Ok(Self::new(scalar.with_context(|| format!("the type `{code}` is not supported"))?, big_endian))
    }

    /// Stored bytes per value.
    pub fn size(self) -> u64 {
        if self.half_float { 2 } else { self.scalar.size() as u64 }
    }

    /// The whole values that `stored` holds.
    pub fn values(self, stored: &[u8]) -> Voxels {
        let copied = self.decode(stored.len() / self.size() as usize, |bytes| {
            bytes.copy_from_slice(&stored[..bytes.len()]);
            Ok(())
        });
        copied.expect("copying cannot fail")
    }

    /// `count` values, whose stored bytes `fill` writes in place.
    pub fn decode(self, count: usize, fill: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<Voxels> {
        let mut voxels = Voxels::try_zeroed(if self.half_float { Scalar::U16 } else { self.scalar }, count)?;
        let bytes = voxels.bytes_mut();
        fill(bytes)?;
        self.to_native_order(bytes);
        Ok(match voxels {
            Voxels::U16(bits) if self.half_float => {
                Voxels::F32(bits.into_iter().map(|bits| f16::from_bits(bits).to_f32()).collect())
            }
            voxels => voxels,
        })
    }
}

fn swap_each<T: bytemuck::Pod>(bytes: &mut [u8], swap: impl Fn(T) -> T) {
    bytemuck::cast_slice_mut(bytes).iter_mut().for_each(|value| *value = swap(*value));
}
