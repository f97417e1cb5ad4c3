//! One viewport's render targets and buffers.

use std::collections::BTreeMap;

use glam::{UVec2, UVec3};
use wgpu::{BindingResource, Buffer, BufferUsages, Texture, TextureFormat, TextureUsages, TextureView};

use super::readback::read_texture;
use super::shaders::Resources;
use super::tiles::Groups;
use super::upload::extent;
use super::{Gpu, Piece, Shaders, Variant};
use crate::pacing::{PixelBox, Timing};
use crate::strategy::Pass;
use crate::{Error, Result};

/// Where a viewport is drawn. A picture at a lower scale takes its top left corner.
pub struct Canvas {
    color: (Texture, TextureView),
    depth: (Texture, TextureView),
    display: Option<(Texture, TextureView)>,
    /// By the names of their WGSL variables, each with what it was last given.
    buffers: BTreeMap<&'static str, (Buffer, Vec<u8>)>,
    pub(super) groups: Groups,
    /// The size of the last picture.
    pub(super) drawn: UVec2,
}

fn target(gpu: &Gpu, size: UVec2, format: TextureFormat) -> Result<(Texture, TextureView)> {
    let made = gpu.attempt(|device| {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size.extend(1)),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::STORAGE_BINDING
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC
                | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let view = texture.create_view(&Default::default());
        (texture, view)
    });
    made.map_err(|cause| {
        Error::input(format!("the GPU cannot hold a picture of {} x {}: {cause}", size.x, size.y))
    })
}

impl Canvas {
    /// A clear canvas.
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        Ok(Self {
            color: target(gpu, size, TextureFormat::Rgba32Float)?,
            depth: target(gpu, size, TextureFormat::R32Float)?,
            display: None,
            buffers: BTreeMap::new(),
            groups: Groups::default(),
            drawn: size,
        })
    }

    /// The size of a picture at scale 1.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.color.0.width(), self.color.0.height())
    }

    /// The size of the last picture.
    pub fn drawn_size(&self) -> UVec2 {
        self.drawn
    }

    /// What it takes on the GPU.
    pub fn bytes(&self) -> u64 {
        let per_pixel = 16 + 4 + if self.display.is_some() { 4 } else { 0 };
        u64::from(self.size().element_product()) * per_pixel
            + self.buffers.values().map(|(buffer, _)| buffer.size()).sum::<u64>()
    }

    /// Makes sure that a buffer of at least `size` bytes exists.
    pub(super) fn reserve(&mut self, gpu: &Gpu, name: &'static str, size: u64) {
        if self.buffers.get(name).is_none_or(|(buffer, _)| buffer.size() < size) {
            let usage = BufferUsages::UNIFORM
                | BufferUsages::STORAGE
                | BufferUsages::COPY_DST
                | BufferUsages::COPY_SRC;
            self.buffers.insert(name, (gpu.buffer(size.max(1).next_multiple_of(16), usage), Vec::new()));
        }
    }

    /// Sets the start of a buffer that shaders only read.
    pub(super) fn put(&mut self, gpu: &Gpu, name: &'static str, bytes: &[u8]) {
        self.reserve(gpu, name, bytes.len() as u64);
        let (buffer, held) = self.buffers.get_mut(name).expect("just reserved");
        if held != bytes {
            *held = bytes.into();
            gpu.queue.write_buffer(buffer, 0, &[bytes, &[0; 3][..bytes.len().wrapping_neg() % 4]].concat());
        }
    }

    pub(super) fn buffer(&self, name: &str) -> &Buffer {
        &self.buffers[name].0
    }

    /// The uniform `state` of the last march.
    pub fn driver_state(&self) -> &[u8] {
        self.buffers.get("state").map_or(&[], |(_, held)| held)
    }

    pub(super) fn resources(&self) -> Resources<'_> {
        let targets = [("color_out", &self.color.1), ("depth_out", &self.depth.1)];
        let buffers = self.buffers.iter().map(|(name, (buffer, _))| (*name, buffer.as_entire_binding()));
        buffers.chain(targets.map(|(name, view)| (name, BindingResource::TextureView(view)))).collect()
    }

    /// Shows a picture that was made on the host.
    pub fn show(&mut self, gpu: &mut Gpu, pixels: &[[f32; 4]]) -> Result<Timing> {
        self.drawn = self.size();
        if pixels.len() != self.drawn.element_product() as usize {
            return Err(Error::input("a driver's picture does not have the viewport's size"));
        }
        let piece = Piece {
            texture: &self.color.0,
            origin: UVec3::ZERO,
            size: self.drawn.extend(1),
            bytes: bytemuck::cast_slice(pixels),
        };
        gpu.upload(&[piece])
    }

    /// Copies a box of another device's canvas into this one, through the host.
    pub(super) fn take_from(
        &self,
        gpu: &mut Gpu,
        (other, other_gpu): (&Self, &mut Gpu),
        area: PixelBox,
    ) -> Result<Timing> {
        if area.size().min_element() == 0 {
            return Ok(Timing::ZERO);
        }
        let colors = read_texture::<[f32; 4]>(other_gpu, &other.color.0, area)?;
        let depths = read_texture::<f32>(other_gpu, &other.depth.0, area)?;
        let piece = |texture, bytes| Piece {
            texture,
            origin: area.start.extend(0),
            size: area.size().extend(1),
            bytes,
        };
        gpu.upload(&[
            piece(&self.color.0, bytemuck::cast_slice(&colors)),
            piece(&self.depth.0, bytemuck::cast_slice(&depths)),
        ])
    }

    /// The last picture: premultiplied RGBA, top row first.
    pub fn read_color(&self, gpu: &mut Gpu) -> Result<Vec<[f32; 4]>> {
        read_texture(gpu, &self.color.0, PixelBox::whole(self.drawn))
    }

    /// Per pixel, the distance along its ray to the last sample that counted, in world units; 0 if none did.
    pub fn read_depth(&self, gpu: &mut Gpu) -> Result<Vec<f32>> {
        read_texture(gpu, &self.depth.0, PixelBox::whole(self.drawn))
    }

    /// The last picture in 8 bits, premultiplied.
    pub fn read_display(&mut self, gpu: &mut Gpu, shaders: &mut Shaders) -> Result<Vec<[u8; 4]>> {
        let display =
            self.display.take().map_or_else(|| target(gpu, self.size(), TextureFormat::Rgba8Unorm), Ok)?;
        let (texture, view) = &*self.display.insert(display);
        let resources = Resources::from(
            [("picture", &self.color.1), ("output", view)]
                .map(|(name, view)| (name, BindingResource::TextureView(view))),
        );
        let variant = Variant { pass: Pass::new("voxbench::present", []), params_module: String::new() };
        let shader = shaders.bind(gpu, &variant, [8, 8, 1], &resources)?;
        gpu.dispatch(&shader, self.drawn.map(|edge| edge.div_ceil(8)).extend(1).into(), &[])?;
        read_texture(gpu, texture, PixelBox::whole(self.drawn))
    }
}
