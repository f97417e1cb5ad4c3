//! A 2D texture back to the host.

use super::Gpu;
use super::device::unmappable;
use super::upload::{extent, row_pitch};
use crate::Result;
use crate::pacing::PixelBox;

/// Under the buffer size that every device allows.
const MAX_BAND_BYTES: usize = 64 << 20;

/// A box of texels, top row first.
pub(super) fn read_texture<T: bytemuck::Pod>(
    gpu: &mut Gpu,
    texture: &wgpu::Texture,
    area: PixelBox,
) -> Result<Vec<T>> {
    let size = area.size();
    let row_bytes = size.x as usize * size_of::<T>();
    let pitch = row_pitch(row_bytes);
    let band_rows = (MAX_BAND_BYTES / pitch).min(size.y as usize);
    let buffer =
        gpu.buffer((band_rows * pitch) as u64, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let mut texels = Vec::with_capacity(size.element_product() as usize);
    for y in (0..size.y).step_by(band_rows) {
        let rows = (size.y - y).min(band_rows as u32);
        let band = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: area.start.x, y: area.start.y + y, z: 0 },
            ..texture.as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch as u32),
            rows_per_image: None,
        };
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        gpu.copy(|encoder| {
            encoder.copy_texture_to_buffer(band, target, extent(size.with_y(rows).extend(1)))
        })?;
        gpu.map(&buffer, wgpu::MapMode::Read)?;
        for row in buffer.get_mapped_range(..).map_err(unmappable)?.chunks(pitch).take(rows as usize) {
            texels.extend_from_slice(bytemuck::cast_slice(&row[..row_bytes]));
        }
        buffer.unmap();
    }
    Ok(texels)
}
