//! The volume readers, generators, presets and label tables, through the public API.

mod arrays;
mod automatic_look;
mod bad_input;
#[cfg(feature = "dicom")]
mod dicom;
mod generators;
mod labels;
mod mutation;
mod presets;
#[cfg(all(feature = "dicom", feature = "grib", feature = "netcdf", feature = "tiff", feature = "zarr"))]
mod reference;
mod samples;
mod support;
#[cfg(all(feature = "grib", feature = "netcdf"))]
mod weather;
