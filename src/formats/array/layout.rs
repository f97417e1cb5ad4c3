//! Where a voxel lies in an array that may also have channels and time.

use anyhow::{Context, Result, ensure};
use glam::{U64Vec3, UVec3};

use crate::formats::Options;
use crate::formats::source::{buffer_size, dims};
use crate::formats::space::padded;

/// What an axis of an array counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Space,
    Time,
    Channel,
}

/// Reads sizes, fastest first, as x, y, z, time and channels.
pub fn in_usual_order(sizes: impl IntoIterator<Item = u64>) -> Vec<(Axis, u64)> {
    let axes = [Axis::Space, Axis::Space, Axis::Space, Axis::Time];
    axes.into_iter().chain(std::iter::repeat(Axis::Channel)).zip(sizes).collect()
}

/// The chosen channel of an array.
pub struct Layout {
    pub dims: UVec3,
    pub frames: u32,
    pub channels: u64,
    /// Samples between neighbours along x, y and z.
    pub strides: U64Vec3,
    /// The length of the whole array.
    pub bytes: u64,
    frame_stride: u64,
    channel_start: u64,
}

impl Layout {
    pub fn new(axes: &[(Axis, u64)], sample_size: u64, options: &Options) -> Result<Self> {
        let sizes: Vec<u64> = axes.iter().map(|&(_, size)| size).collect();
        let bytes = sizes.iter().try_fold(sample_size, |bytes, &size| bytes.checked_mul(size));
        let bytes = bytes.filter(|bytes| (1..1 << 60).contains(bytes) && !sizes.is_empty());
        let bytes = bytes.with_context(|| format!("its dimensions {sizes:?} are not usable"))?;
        let sizes_and_strides = |kind| -> (Vec<u64>, Vec<u64>) {
            let places = (0..axes.len()).filter(|&place| axes[place].0 == kind);
            places.map(|place| (sizes[place], sizes[..place].iter().product::<u64>())).unzip()
        };

        let (space, space_strides) = sizes_and_strides(Axis::Space);
        let (time, time_strides) = sizes_and_strides(Axis::Time);
        ensure!(space.len() <= 3 && time.len() <= 1, "it has more axes than x, y, z, time and channels");
        let dims = dims(padded(&space, 1))?;
        let strides = U64Vec3::from(padded(&space_strides, bytes / sample_size));
        let slice_span = (dims.with_z(1) - 1).as_u64vec3().dot(strides) + 1;
        buffer_size("one slice", &[slice_span, sample_size])?;

        let (channel_sizes, channel_strides) = sizes_and_strides(Axis::Channel);
        let channels = channel_sizes.iter().product();
        let mut channel = options.channel_of(channels)?;
        let mut channel_start = 0;
        for (size, stride) in channel_sizes.iter().zip(channel_strides) {
            channel_start += channel % size * stride;
            channel /= size;
        }
        let frames = time.iter().product::<u64>().try_into().ok().context("it has too many time steps")?;
        Ok(Self {
            dims,
            frames,
            channels,
            strides,
            bytes,
            frame_stride: time_strides.iter().sum(),
            channel_start,
        })
    }

    /// How many samples come before a voxel.
    pub fn index(&self, frame: u32, voxel: UVec3) -> u64 {
        self.channel_start + u64::from(frame) * self.frame_stride + voxel.as_u64vec3().dot(self.strides)
    }
}
