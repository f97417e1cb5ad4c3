//! Volume files and generators, one reader a file.

mod array;
mod binary;
mod dat;
mod enlarge;
mod generators;
mod nifti;
mod nrrd;
mod numpy;
mod options;
mod raw;
mod registry;
mod source;
mod space;
mod text;

pub use enlarge::enlarge;
pub use generators::{Generator, Recipe, generate};
pub use options::{Options, RawLayout};
pub use registry::{extensions, open};
