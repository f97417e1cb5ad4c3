//! Volume files and generators, one reader a file; transfer-function presets; label tables.

mod array;
mod binary;
#[cfg(any(feature = "netcdf", feature = "zarr"))]
mod chunked;
mod color;
#[cfg(any(feature = "grib", feature = "netcdf"))]
mod coordinates;
mod dat;
#[cfg(feature = "dicom")]
mod dicom;
mod enlarge;
mod generators;
#[cfg(feature = "grib")]
mod grib;
#[cfg(any(feature = "dicom", feature = "tiff"))]
mod jpeg;
pub mod labels;
mod metaimage;
mod mrc;
#[cfg(feature = "netcdf")]
mod netcdf;
mod nifti;
mod nrrd;
mod numpy;
mod options;
#[cfg(any(feature = "dicom", feature = "tiff"))]
mod packbits;
pub mod presets;
mod raw;
mod registry;
mod source;
mod space;
mod text;
#[cfg(feature = "tiff")]
mod tiff;
mod vrdf;
mod vti;
mod xml;
#[cfg(feature = "zarr")]
mod zarr;

pub use enlarge::enlarge;
pub use generators::{Generator, Recipe, generate};
pub use options::{Options, RawLayout};
pub use registry::{extensions, open};
