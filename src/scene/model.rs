//! What a scene says, apart from its timeline.

use glam::DVec3;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Bytes, CameraSpec, Document, Flaw, LayerSpec, Milliseconds, Pacing, TransferSpec, VolumeSpec, at_most,
    below, or_default, require,
};
use crate::{Result, suggest};

pub(super) const VERSION: u32 = 1;
const MAX_VIEWPORTS: usize = 64;
const MAX_VOLUMES: usize = 1024;
const MAX_CLIP_PLANES: usize = 6;
/// Of all viewports together. Their colours and depths then take 5 GiB, which no budget covers.
const MAX_PIXELS: u64 = 1 << 28;

/// The most pixels along an edge of a viewport.
pub const MAX_IMAGE_EDGE: u32 = 8192;

/// A scene whose keys, ranges and references have been checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// The version of the scene format.
    #[serde(default = "current_version")]
    pub version: u32,
    /// The device that the scene pretends to run on.
    #[serde(default, deserialize_with = "or_default")]
    pub device: Device,
    /// The volumes, by name.
    #[serde(default, deserialize_with = "or_default")]
    pub volumes: IndexMap<String, VolumeSpec>,
    /// The viewports, by name, in the order written.
    pub viewports: IndexMap<String, Viewport>,
    /// What happens on which frame of a replay. It is read apart from the rest.
    #[schemars(with = "Option<super::Timeline>")]
    #[serde(default, skip_serializing, rename = "timeline")]
    _timeline: IgnoredAny,
}

fn current_version() -> u32 {
    VERSION
}

/// Limits on texture size and memory.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Device {
    /// The class of device whose limits apply.
    pub profile: ProfileName,
    /// Replaces the profile's longest texture edge.
    pub max_edge: Option<u32>,
    /// Replaces the profile's texture memory.
    pub budget: Option<Bytes>,
    /// Which unclaimed set leaves first.
    pub eviction: Eviction,
    /// How much arriving or edited data one frame uploads.
    pub refill: Refill,
}

/// A class of device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProfileName {
    /// The adapter's own limits.
    #[default]
    Auto,
    /// Edge 256, 1 GiB.
    LowTablet,
    /// Edge 256, 2 GiB.
    Low,
    /// Edge 2048, 8 GiB.
    Medium,
    /// Edge 2048, 32 GiB.
    High,
    /// Edge 4096, 32 GiB.
    #[serde(rename = "high-texture-4096")]
    HighTexture4096,
}

/// An eviction policy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Eviction {
    /// The set that was last claimed longest ago.
    #[default]
    LeastRecentlyUsed,
    /// The set with the most bytes.
    LargestFirst,
    /// The set that is cheapest to fill again per byte freed, discounted by its age.
    CostAware,
}

/// A per-frame limit on refilling changed slices. A frame always refills at least one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Refill {
    /// The most slices per texture set.
    pub slices: u32,
    /// The most time. Without it the window allows 8 ms, and a replay any time, so that it repeats.
    pub time: Option<Milliseconds>,
}

impl Default for Refill {
    fn default() -> Self {
        Self { slices: 64, time: None }
    }
}

/// One picture of the scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Viewport {
    /// The render type.
    #[serde(rename = "type")]
    pub render_type: String,
    /// The volume's name. It may be left out where the scene has one volume.
    pub volume: Option<String>,
    /// Several volumes, in place of `volume` and `transfer`.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "or_default")]
    pub layers: Vec<LayerSpec>,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// What is stated of the camera.
    #[serde(deserialize_with = "or_default")]
    pub camera: CameraSpec,
    /// What is stated of the transfer function.
    #[serde(deserialize_with = "or_default")]
    pub transfer: TransferSpec,
    /// The render type's parameters.
    #[serde(deserialize_with = "or_default")]
    pub params: IndexMap<String, Value>,
    /// The strategy to draw with, in place of the type's own selection.
    pub strategy: Option<String>,
    /// How quality is traded for time.
    #[serde(deserialize_with = "or_default")]
    pub pacing: Pacing,
    /// What is cut away.
    #[serde(deserialize_with = "or_default")]
    pub clip: Clip,
    /// The colour behind the picture in the window and in PNG files.
    pub background: Option<[f32; 3]>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            render_type: "dvr".into(),
            volume: None,
            layers: Vec::new(),
            size: [512, 512],
            camera: CameraSpec::default(),
            transfer: TransferSpec::default(),
            params: IndexMap::new(),
            strategy: None,
            pacing: Pacing::default(),
            clip: Clip::default(),
            background: None,
        }
    }
}

impl Viewport {
    /// Its `layers`, or its `volume` and `transfer` as one.
    pub fn stated_layers(&self) -> Vec<LayerSpec> {
        let only = |volume: &String| LayerSpec { transfer: self.transfer.clone(), ..LayerSpec::of(volume) };
        self.volume.iter().map(only).chain(self.layers.iter().cloned()).collect()
    }

    /// Whether nothing but the camera differs.
    pub fn is_same_but_for_camera(&self, other: &Self) -> bool {
        *self == Self { camera: self.camera, ..other.clone() }
    }
}

/// The part of the world that is drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Clip {
    /// Only the inside of this box.
    #[serde(rename = "box")]
    pub inside: Option<ClipBox>,
    /// Only the side of each plane to which its normal points.
    pub planes: Vec<ClipPlane>,
}

/// A box along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClipBox {
    /// The lowest corner.
    #[schemars(with = "[f64; 3]")]
    pub min: DVec3,
    /// The highest corner.
    #[schemars(with = "[f64; 3]")]
    pub max: DVec3,
}

/// A half-space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClipPlane {
    /// A point on the plane.
    #[schemars(with = "[f64; 3]")]
    pub point: DVec3,
    /// Points to the side that is kept.
    #[schemars(with = "[f64; 3]")]
    pub normal: DVec3,
}

impl Clip {
    /// The most half-spaces: the planes and a box.
    pub const MAX_HALF_SPACES: usize = MAX_CLIP_PLANES + 6;

    /// The planes, and the box as six more.
    pub fn half_spaces(&self) -> impl Iterator<Item = ClipPlane> {
        let faces = self.inside.into_iter().flat_map(|ClipBox { min, max }| {
            DVec3::AXES.map(|axis| [(min, axis), (max, -axis)]).into_iter().flatten()
        });
        faces.map(|(point, normal)| ClipPlane { point, normal }).chain(self.planes.iter().copied())
    }

    fn check(&self) -> Result<(), Flaw> {
        let ordered = self.inside.is_none_or(|inside| inside.min.cmplt(inside.max).all());
        require(ordered, "box", "`min` must be below `max` on every axis")?;
        at_most(MAX_CLIP_PLANES, self.planes.len(), "planes")?;
        self.planes.iter().enumerate().try_for_each(|(index, plane)| {
            require(
                plane.normal.try_normalize().is_some(),
                format!("planes.{index}.normal"),
                "it has no length",
            )
        })
    }
}

impl Scene {
    /// Reads and checks a document.
    pub fn read(document: &Document) -> Result<Self> {
        // A newer scene may have keys that are unknown here, and its version is the better message.
        if let Some(version) = document.tree().get("version").filter(|&version| version != VERSION) {
            let cause = format!("this voxbench reads scenes of version {VERSION}, not {version}");
            return Err(document.error("version", cause));
        }
        if document.tree().is_null() {
            return Err(document.error("", "the scene is empty; it needs at least `viewports`"));
        }
        let mut scene: Self = document.section("")?;
        if let (1, Some(only)) = (scene.volumes.len(), scene.volumes.keys().next()) {
            for viewport in scene.viewports.values_mut().filter(|viewport| viewport.layers.is_empty()) {
                viewport.volume.get_or_insert_with(|| only.clone());
            }
        }
        scene.check().map_err(|flaw| document.locate(flaw))?;
        Ok(scene)
    }

    fn check(&self) -> Result<(), Flaw> {
        let device = &self.device;
        require(device.max_edge != Some(0), "device.max_edge", "it must be at least 1")?;
        require(
            device.budget != Some(Bytes(0)),
            "device.budget",
            "it must be above 0; leave it out for the profile's memory",
        )?;
        require(device.refill.slices > 0, "device.refill.slices", "it must be at least 1")?;
        require(!self.viewports.is_empty(), "viewports", "there must be at least one")?;
        at_most(MAX_VIEWPORTS, self.viewports.len(), "viewports")?;
        at_most(MAX_VOLUMES, self.volumes.len(), "volumes")?;
        for (name, volume) in &self.volumes {
            volume.check().map_err(below(&format!("volumes.{name}")))?;
        }
        for (name, viewport) in &self.viewports {
            self.check_viewport(viewport).map_err(below(&format!("viewports.{name}")))?;
        }
        let pixels: u64 =
            self.viewports.values().map(|viewport| u64::from(viewport.size[0] * viewport.size[1])).sum();
        let too_many = format!("together they have {pixels} pixels, and the limit is {MAX_PIXELS}");
        require(pixels <= MAX_PIXELS, "viewports", too_many)
    }

    /// Checks that a name is one of the scene's volumes.
    pub fn check_volume_name(&self, name: &str) -> Result<(), Flaw> {
        match self.volumes.contains_key(name) {
            true => Ok(()),
            false => Err((
                "volume".into(),
                format!("there is no volume `{name}`; {}", suggest(name, self.volumes.keys())),
            )),
        }
    }

    fn check_viewport(&self, viewport: &Viewport) -> Result<(), Flaw> {
        viewport.volume.iter().try_for_each(|name| self.check_volume_name(name))?;
        for (index, layer) in viewport.layers.iter().enumerate() {
            require(viewport.volume.is_none(), "volume", "with `layers`, each layer names its own")?;
            let has_no_transfer = viewport.transfer == TransferSpec::default();
            require(has_no_transfer, "transfer", "with `layers`, each layer has its own")?;
            let checked = self.check_volume_name(&layer.volume).and_then(|()| layer.check());
            checked.map_err(below(&format!("layers.{index}")))?;
        }
        let drawable = viewport.size.iter().all(|edge| (1..=MAX_IMAGE_EDGE).contains(edge));
        require(drawable, "size", format!("width and height must be 1 to {MAX_IMAGE_EDGE}"))?;
        viewport.background.map_or(Ok(()), |color| super::transfer::check_color(color, "background"))?;
        viewport.camera.check().map_err(below("camera"))?;
        viewport.transfer.check().map_err(below("transfer"))?;
        viewport.pacing.check().map_err(below("pacing"))?;
        viewport.clip.check().map_err(below("clip"))
    }
}
