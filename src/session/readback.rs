//! A viewport's last picture and its depths, back on the host.

use glam::UVec2;

use super::Session;
use super::state::Device;
use crate::gpu::Canvas;
use crate::pacing::RayDepths;
use crate::{Error, Picture, Result};

impl Session {
    fn with_canvas<T>(
        &mut self,
        viewport: &str,
        read: impl FnOnce(&mut Canvas, &mut Device) -> Result<T>,
    ) -> Result<(UVec2, T)> {
        self.check_viewport(viewport)?;
        let canvas = self.viewports.get_mut(viewport).and_then(|state| state.canvases.first_mut());
        let canvas =
            canvas.ok_or_else(|| Error::input(format!("the viewport `{viewport}` has not been drawn")))?;
        Ok((canvas.drawn_size(), read(canvas, &mut self.devices[0])?))
    }

    /// A viewport's last picture, at the size at which it was drawn.
    pub fn picture(&mut self, viewport: &str) -> Result<Picture> {
        let (size, pixels) =
            self.with_canvas(viewport, |canvas, device| canvas.read_color(&mut device.gpu))?;
        Ok(Picture { size, pixels })
    }

    /// The same in 8 bits, premultiplied, with its size.
    pub fn display_picture(&mut self, viewport: &str) -> Result<(UVec2, Vec<[u8; 4]>)> {
        self.with_canvas(viewport, |canvas, device| canvas.read_display(&mut device.gpu, &mut device.shaders))
    }

    /// Where a predictor of the viewport expected that picture's rays to end, if one works that out.
    pub fn predicted_depth(&self, viewport: &str) -> Option<RayDepths> {
        self.viewports.get(viewport)?.pace.ray_depths()
    }

    /// Where they did end.
    pub(super) fn real_depth(&mut self, viewport: &str) -> Result<RayDepths> {
        let (size, depths) =
            self.with_canvas(viewport, |canvas, device| canvas.read_depth(&mut device.gpu))?;
        Ok(RayDepths { size, depths })
    }

    /// Per pixel of that picture, the distance along its ray to the last sample that counted; 0 if none did.
    pub fn depth(&mut self, viewport: &str) -> Result<Vec<f32>> {
        Ok(self.real_depth(viewport)?.depths)
    }
}
