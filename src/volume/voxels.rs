//! Voxel values in the type that the file stores.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A number type that voxels can have.
pub trait Voxel: bytemuck::Pod + PartialOrd + Send + Sync {
    /// The value as a float.
    fn to_f64(self) -> f64;
    /// The nearest value that the type holds.
    fn from_f64(value: f64) -> Self;
    /// Wraps values of this type.
    fn wrap(values: Vec<Self>) -> Voxels;
}

macro_rules! scalar_types {
    ($($variant:ident $type:ident $name:literal $round:expr),* $(,)?) => {
        /// The number type of a volume's voxels.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum Scalar {
            $(#[doc = $name] #[serde(rename = $name)] $variant),*
        }

        /// A run of voxel values, x fastest.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Voxels {
            $(#[doc = $name] $variant(Vec<$type>)),*
        }

        impl Scalar {
            /// Bytes per voxel.
            pub fn size(self) -> usize {
                match self { $(Self::$variant => size_of::<$type>()),* }
            }

            /// The type's name, as NumPy spells it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }

        impl Voxels {
            /// `count` zeros.
            pub fn zeroed(scalar: Scalar, count: usize) -> Self {
                Self::try_zeroed(scalar, count).expect("there is memory for the voxels")
            }

            /// The same for a count that a file claims.
            pub(crate) fn try_zeroed(scalar: Scalar, count: usize) -> anyhow::Result<Self> {
                let zeros = match scalar {
                    $(Scalar::$variant => bytemuck::try_zeroed_vec(count).map(Self::$variant)),*
                };
                zeros.map_err(|()| anyhow::anyhow!("there is no memory for {count} more voxels"))
            }

            /// The type of the values.
            pub fn scalar(&self) -> Scalar {
                match self { $(Self::$variant(_) => Scalar::$variant),* }
            }
        }

        $(impl Voxel for $type {
            #[inline]
            fn to_f64(self) -> f64 { self as f64 }
            #[inline]
            fn from_f64(value: f64) -> Self { $round(value) as Self }
            fn wrap(values: Vec<Self>) -> Voxels { Voxels::$variant(values) }
        })*
    };
}

/// Makes a cast, which truncates, round instead. Unlike `round`, this needs no library call.
#[inline]
fn half_away(value: f64) -> f64 {
    value + 0.5_f64.copysign(value)
}

scalar_types! {
    U8 u8 "uint8" half_away,
    I8 i8 "int8" half_away,
    U16 u16 "uint16" half_away,
    I16 i16 "int16" half_away,
    U32 u32 "uint32" half_away,
    I32 i32 "int32" half_away,
    U64 u64 "uint64" half_away,
    I64 i64 "int64" half_away,
    F32 f32 "float32" std::convert::identity,
    F64 f64 "float64" std::convert::identity,
}

/// Evaluates an expression on the typed vector inside a [`Voxels`].
#[macro_export]
macro_rules! with_voxels {
    ($voxels:expr, $values:ident => $body:expr) => {{
        use $crate::volume::Voxels;
        match $voxels {
            Voxels::U8($values) => $body,
            Voxels::I8($values) => $body,
            Voxels::U16($values) => $body,
            Voxels::I16($values) => $body,
            Voxels::U32($values) => $body,
            Voxels::I32($values) => $body,
            Voxels::U64($values) => $body,
            Voxels::I64($values) => $body,
            Voxels::F32($values) => $body,
            Voxels::F64($values) => $body,
        }
    }};
}

impl Voxels {
    /// How many values there are.
    pub fn len(&self) -> usize {
        with_voxels!(self, values => values.len())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One stored value, before any rescale.
    pub fn get(&self, index: usize) -> f64 {
        with_voxels!(self, values => values[index].to_f64())
    }

    /// Sets one stored value to the nearest that the type holds.
    pub fn set(&mut self, index: usize, value: f64) {
        with_voxels!(self, values => values[index] = Voxel::from_f64(value));
    }

    /// The values' bytes, in this machine's order.
    pub fn bytes(&self) -> &[u8] {
        with_voxels!(self, values => bytemuck::cast_slice(values))
    }

    /// The values' bytes, for a reader to fill.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        with_voxels!(self, values => bytemuck::cast_slice_mut(values))
    }
}

impl<T: Voxel> From<Vec<T>> for Voxels {
    fn from(values: Vec<T>) -> Self {
        T::wrap(values)
    }
}
