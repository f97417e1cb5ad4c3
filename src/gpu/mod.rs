//! The device, and everything that lives on it.

mod adapter;
mod blue_noise;
mod canvas;
mod compose;
mod device;
mod driven;
mod fill;
mod fill_shader;
mod inspect;
mod losses;
mod march;
mod readback;
mod shaders;
mod software;
mod store;
mod team;
mod tiles;
mod timing;
pub(crate) mod uniforms;
mod upload;

pub use adapter::{AdapterReport, adapters, new_instance};
pub use canvas::Canvas;
pub use compose::{ShaderFile, ShaderFiles};
pub use device::{Gpu, GpuOptions};
pub use fill::{Filled, RefillLimit};
pub use inspect::{INSPECTED, RayRecord, RaySample, RayStatistics, SampleOrigin};
pub use losses::Losses;
pub use march::{March, MarchInputs};
pub use shaders::{Shaders, Variant};
pub use store::Store;
pub use team::Team;
use upload::Piece;
