//! Draws a viewport's last picture again on another canvas, where no frame, record or predictor hears of it.

use std::sync::Arc;

use glam::UVec2;

use super::Session;
use super::settings::Settings;
use super::state::Device;
use crate::gpu::{Canvas, INSPECTED, March, MarchInputs, RayRecord, RayStatistics, Shaders};
use crate::pacing::PixelBox;
use crate::plugin::Plugin;
use crate::strategy::{SetKey, Strategy, View};
use crate::{Error, Result};

/// How a viewport was last marched.
pub(super) struct Take {
    pub viewport: String,
    pub size: UVec2,
    plugin: Arc<Plugin>,
    pub settings: Settings,
    pub strategy: Strategy,
    state: Vec<u8>,
    /// What filled its sets.
    pub provenance: Vec<(SetKey, Vec<u64>)>,
    /// The GPU time of that march.
    pub ms: f64,
    /// The pipelines of that time, if it is to outlast a reload.
    pub shaders: Option<Shaders>,
}

/// What each pixel's ray did.
#[derive(Clone, Debug, PartialEq)]
pub struct DebugPicture {
    /// Width and height.
    pub size: UVec2,
    /// Top row first.
    pub rays: Vec<RayStatistics>,
}

impl Session {
    pub(super) fn last_take(&self, viewport: &str) -> Result<Take> {
        self.check_viewport(viewport)?;
        let take = || {
            let state = self.viewports.get(viewport)?;
            let mut held = self.planner.plan(viewport)?.held.iter().map(|held| &held.strategy);
            let strategy = held.find(|strategy| Some(strategy.label()) == state.strategy)?;
            Some(Take {
                viewport: viewport.into(),
                size: self.setup.scene.viewports[viewport].size.into(),
                plugin: self.setup.viewports[viewport].plugin.clone(),
                settings: state.settings.clone(),
                strategy: strategy.clone(),
                state: state.canvases.first()?.driver_state().into(),
                provenance: self.devices[0].store.provenance(strategy),
                ms: state.march_ms?,
                shaders: None,
            })
        };
        take().ok_or_else(|| Error::input(format!("no shader has drawn the picture of `{viewport}`")))
    }

    /// Binds a take on the first device, with the camera and the data as they are now.
    pub(super) fn retake<T>(
        &mut self,
        take: &mut Take,
        canvas: &mut Canvas,
        define: Option<&str>,
        then: impl FnOnce(March) -> Result<T>,
    ) -> Result<T> {
        let (name, setup, profile) = (&take.viewport, &self.setup, self.profile());
        let sources = super::rebuild::shown(&self.stocks, &setup.viewports[name].volumes);
        let view =
            take.settings.view(name, &setup.scene.viewports[name], &setup.cameras[name], &sources, &profile);
        let view = View { size: take.size, ..view };
        let (mut variant, params) = super::turn::specialised(&take.plugin, &take.settings.params);
        variant.pass.defines.extend(define.map(|name| (name.into(), 1)));
        let (strategy, state, cancel) = (&take.strategy, &take.state, &*self.options.cancel);
        let inputs = MarchInputs { view: &view, strategy, variant, params: &params, state, cancel };
        let Device { gpu, shaders, store } = &mut self.devices[0];
        then(March::new(gpu, take.shaders.as_mut().unwrap_or(shaders), store, canvas, inputs)?)
    }

    /// Draws one pixel, or else all, with the variant of the shader that takes notes.
    fn inspect(&mut self, viewport: &str, pixel: Option<UVec2>) -> Result<(Take, Canvas)> {
        let mut take = self.last_take(viewport)?;
        if self.viewport_need(viewport) == super::Need::Change {
            return Err(Error::input(format!("`{viewport}` has changed since it was drawn")));
        }
        if let Some(pixel) = pixel.filter(|pixel| pixel.cmpge(take.size).any()) {
            return Err(Error::input(format!("the pixel {pixel} is outside a picture of {}", take.size)));
        }
        let area = pixel.map_or(PixelBox::whole(take.size), |start| PixelBox { start, end: start + 1 });
        let mut canvas = Canvas::for_inspection(&self.devices[0].gpu, take.size, pixel.is_some())?;
        self.retake(&mut take, &mut canvas, Some(INSPECTED), |mut march| {
            march.stale().map_or_else(|| march.draw_alone(area, None), Err)
        })?;
        Ok((take, canvas))
    }

    /// The ray of a pixel of a viewport's last picture, as its shader marches it at full quality.
    /// Pixels count from the top left.
    pub fn inspect_ray(&mut self, viewport: &str, pixel: UVec2) -> Result<RayRecord> {
        self.inspect(viewport, Some(pixel))?.1.read_ray(&mut self.devices[0].gpu)
    }

    /// What every ray of a viewport's last picture does at full quality. The picture and its time stay as they are.
    pub fn debug_picture(&mut self, viewport: &str) -> Result<DebugPicture> {
        let (Take { strategy, size, .. }, canvas) = self.inspect(viewport, None)?;
        let whole = self.setup.viewports[viewport].staged.space.dims;
        let sampled = strategy.grid.or(strategy.base().map(|base| base.dims)).unwrap_or(whole);
        let reduction = (whole.as_vec3() / sampled.as_vec3()).max_element().round();
        Ok(DebugPicture { size, rays: canvas.read_statistics(&mut self.devices[0].gpu, reduction)? })
    }
}
