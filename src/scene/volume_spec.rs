//! Where a scene's volume comes from, and how it arrives.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Flaw, WeatherSpec, below, require};
use crate::formats::{self, Generator, RawLayout, Recipe};
use crate::volume::{Header, Quality, Reader, Scalar, Statistic};
use crate::{Error, Result};

const DEFAULT_GENERATED_DIMS: [u32; 3] = [128; 3];
/// The original is held whole, even by a type that reads the enlarged volume in pieces.
const MAX_GIB_TO_ENLARGE: u64 = 4;

/// One entry of `volumes`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default, expecting = "keys with values, such as `{path: scan.nii.gz}`")]
pub struct VolumeSpec {
    /// A file or folder, relative to the scene.
    pub path: Option<PathBuf>,
    /// The layout of a file of bare voxels.
    pub raw: Option<RawLayout>,
    /// Which variable, array or series of the file.
    pub variable: Option<String>,
    /// Which channel of the file, from 0.
    pub channel: Option<u32>,
    /// Interpolates DICOM slices that lie at uneven distances to their true places, unless false.
    pub resample: Option<bool>,
    /// A generator, in place of a file.
    pub generate: Option<Generator>,
    /// The generator's voxels per axis.
    pub dims: Option<[u32; 3]>,
    /// The generator's number type.
    #[serde(rename = "type")]
    pub scalar: Option<Scalar>,
    /// The generator's seed.
    pub seed: Option<u64>,
    /// The generator's number of time steps.
    pub frames: Option<u32>,
    /// Replaces the voxel spacing.
    pub spacing: Option<[f64; 3]>,
    /// Multiplies the voxels per axis, by trilinear interpolation.
    pub enlarge: Option<f64>,
    /// The time step that is shown.
    pub time: u32,
    /// How a box of voxels becomes one: by majority for labels and by average otherwise, unless stated.
    pub reduction: Option<Statistic>,
    /// Keeps the voxels on the GPU while no viewport draws them.
    pub pin: bool,
    /// Reads it into host memory even for a type that could read it piece by piece.
    pub whole: bool,
    /// Scripts the arrival of the slices.
    pub stream: Option<Stream>,
    /// Where it lies in the atmosphere, and what goes with it.
    #[serde(skip_serializing_if = "WeatherSpec::is_empty")]
    pub weather: WeatherSpec,
}

/// A repeatable, simulated load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Stream {
    /// Slices per frame.
    pub rate: f64,
    /// The order of the slices within a pass.
    pub order: Order,
    /// Seeds the random order.
    pub seed: u64,
    /// Every slice arrives once per entry, at that quality.
    pub passes: Vec<Quality>,
    /// Whether a slice that has not arrived shows a copy of the nearest one that has.
    pub replicate: bool,
}

impl Default for Stream {
    fn default() -> Self {
        Self { rate: 8.0, order: Order::Forward, seed: 0, passes: vec![Quality::Full], replicate: false }
    }
}

/// An order of arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// First slice first.
    Forward,
    /// Last slice first.
    Reverse,
    /// From the middle outwards.
    Center,
    /// Evenly spread, halving the gaps again and again.
    Interleaved,
    /// Shuffled by the seed.
    Random,
}

impl VolumeSpec {
    pub(super) fn check(&self) -> Result<(), Flaw> {
        let from_file = self.path.is_some();
        require(from_file != self.generate.is_some(), "", "state either `path` or `generate`")?;
        let is_storm = self.generate.is_some_and(Generator::is_weather);
        require(!is_storm || self.scalar.is_none(), "type", "a storm is always float32")?;
        self.weather.check().map_err(below("weather"))?;
        for (key, stated) in [
            ("raw", self.raw.is_some()),
            ("variable", self.variable.is_some() && !is_storm),
            ("channel", self.channel.is_some()),
            ("resample", self.resample.is_some()),
        ] {
            require(from_file || !stated, key, "it belongs with `path`, not with `generate`")?;
        }
        for (key, stated) in [("dims", self.dims.is_some()), ("type", self.scalar.is_some())] {
            require(
                !from_file || !stated,
                key,
                "for a file of bare voxels write `raw: {dims: [X, Y, Z], type: uint8}`",
            )?;
        }
        for (key, stated) in [("seed", self.seed.is_some()), ("frames", self.frames.is_some())] {
            require(!from_file || !stated, key, "it belongs with `generate`, not with `path`")?;
        }
        require(
            self.spacing.iter().flatten().all(|&length| length > 0.0),
            "spacing",
            "it must be above 0 on every axis",
        )?;
        require(self.enlarge.is_none_or(|factor| factor >= 1.0), "enlarge", "it must be at least 1")?;
        let Some(stream) = &self.stream else { return Ok(()) };
        require(stream.rate >= 0.01, "stream.rate", "it must be at least 0.01 slices per frame")?;
        let deliverable =
            (1..=8).contains(&stream.passes.len()) && !stream.passes.iter().any(|pass| pass.is_replicate());
        require(deliverable, "stream.passes", "list 1 to 8 of `subresolution`, `lossy` and `full`")
    }

    /// Whether both describe the same voxels arriving in the same way.
    pub fn same_data(&self, other: &Self) -> bool {
        let Self { time, reduction, pin, whole, .. } = *self;
        *self == Self { time, reduction, pin, whole, weather: self.weather.clone(), ..other.clone() }
    }

    /// Says which channel is read, where the file has several and none is named.
    pub fn channel_note(&self, header: &Header) -> Option<String> {
        let channels = header.channels;
        (channels > 1 && self.channel.is_none())
            .then(|| format!("channel 0 of {channels} is shown; the volume's `channel` chooses another"))
    }

    /// What the readers are told about the file.
    pub fn options(&self) -> formats::Options {
        formats::Options {
            spacing: self.spacing,
            raw: self.raw.clone(),
            variable: self.variable.clone(),
            channel: self.channel,
            resample: self.resample.unwrap_or(true),
        }
    }

    /// Opens the file, which lies relative to `folder`, or the generator.
    pub fn open(&self, folder: &Path) -> Result<Arc<dyn Reader>> {
        let reader = match self.generate {
            Some(generator) => formats::generate(&Recipe {
                generator,
                dims: self.dims.unwrap_or(DEFAULT_GENERATED_DIMS),
                spacing: self.spacing,
                scalar: self.scalar,
                seed: self.seed.unwrap_or(0),
                frames: self.frames.unwrap_or(1),
                variable: self.variable.clone(),
            })?,
            None => {
                formats::open(&folder.join(self.path.as_deref().unwrap_or(Path::new(""))), &self.options())?
            }
        };
        let Some(factor) = self.enlarge.filter(|&factor| factor > 1.0) else { return Ok(reader) };
        if reader.header().frame_bytes() > MAX_GIB_TO_ENLARGE << 30 {
            return Err(Error::input(format!(
                "the limit for a volume to enlarge is {MAX_GIB_TO_ENLARGE} GiB"
            )));
        }
        formats::enlarge(reader, [factor; 3])
    }
}
