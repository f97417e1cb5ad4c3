//! The scene: its YAML, cameras, transfer functions and timeline.

mod built_in;
mod camera;
mod document;
mod dotted;
mod emit;
mod layer;
mod model;
mod motion;
mod pacing;
mod params;
mod patch;
mod preset;
mod save;
mod timeline;
mod timeline_event;
mod transfer;
mod typed;
mod units;
mod volume_spec;
mod weather;
mod yaml;

pub use built_in::{DEFAULT_SCENE, built_in_picture, built_in_scenes};
pub use camera::{Camera, CameraSpec, Projection};
pub use document::Document;
pub use emit::to_yaml;
pub use layer::{LayerSpec, Surface};
pub use model::{
    Clip, ClipBox, ClipPlane, Device, Eviction, MAX_IMAGE_EDGE, ProfileName, Refill, Scene, Viewport,
};
pub use motion::Motion;
pub use pacing::{Adapt, Balance, Pacing, Target};
pub use params::{Param, ParamKind, Params, Record};
pub use preset::LoadedPreset;
pub use timeline::{Command, Paint, Timeline};
pub use transfer::{GradientPoint, Look, Point, Transfer, TransferSpec, check_color};
pub(crate) use typed::in_plain_words;
use typed::or_default;
pub use typed::read_value;
pub use units::{Bytes, Milliseconds};
pub use volume_spec::{Order, Stream, VolumeSpec};
pub use weather::{Hybrid, Temperature, WeatherSpec};

/// Something wrong with a part of the scene: the dotted key below that part, and the cause.
pub type Flaw = (String, String);

/// A [`Flaw`] at `key`, unless `sound`.
pub fn require(sound: bool, key: impl Into<String>, cause: impl Into<String>) -> Result<(), Flaw> {
    if sound { Ok(()) } else { Err((key.into(), cause.into())) }
}

/// A [`Flaw`] at `key` that names the limit, if there are more than that.
fn at_most(limit: usize, count: usize, key: &str) -> Result<(), Flaw> {
    require(count <= limit, key, format!("there are {count}, and the limit is {limit}"))
}

/// Moves a [`Flaw`] below `parent`.
pub fn below(parent: &str) -> impl Fn(Flaw) -> Flaw {
    move |(key, cause)| (dotted::join(parent, &key), cause)
}
