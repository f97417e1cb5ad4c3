//! Where a predictor expected a viewport's rays to end, where they ended, and the difference.

use eframe::egui::{Color32, Context, Rect, RichText, Role, Sense, TextureHandle, Ui, WidgetInfo, vec2};
use glam::UVec2;

use super::heatmap::{self, ColorScale, Derived, short};
use super::remote::{Remote, viewport_key};
use crate::pacing::RayDepths;
use crate::session::DepthPair;

/// The built-in predictor that estimates depths.
const ESTIMATOR: &str = "krls";
const ONLY_ONE: Color32 = Color32::from_gray(70);

#[derive(Default)]
pub struct Depths {
    images: Derived<DepthPair, Images>,
}

struct Images {
    textures: [TextureHandle; 3],
    depth: ColorScale,
    difference: ColorScale,
    /// Over the rays that end in both.
    mean_error: Option<f32>,
}

/// The estimated and the real depth of each real pixel.
fn paired(DepthPair { estimated, real }: &DepthPair) -> impl Iterator<Item = (f32, f32)> {
    (0..).zip(&real.depths).map(|(index, &depth)| {
        let pixel = UVec2::new(index % real.size.x, index / real.size.x);
        let coarse = (2 * pixel + 1) * estimated.size / (2 * real.size);
        (estimated.depths[(coarse.y * estimated.size.x + coarse.x) as usize], depth)
    })
}

impl Images {
    fn new(context: &Context, pair: &DepthPair) -> Self {
        let ended =
            || pair.estimated.depths.iter().chain(&pair.real.depths).copied().filter(|&end| end > 0.0);
        let [low, high] = [f32::min, f32::max].map(|pick| ended().reduce(pick).unwrap_or_default());
        let depth = ColorScale { colors: colorous::VIRIDIS, low, high };
        let errors = paired(pair).filter(|&(a, b)| a > 0.0 && b > 0.0).map(|(a, b)| (a - b).abs());
        let (count, sum, reach) = errors
            .fold((0.0, 0.0, 0.0), |(count, sum, most), error| (count + 1.0, sum + error, error.max(most)));
        let difference = ColorScale { colors: colorous::RED_BLUE, low: -reach, high: reach };
        let image = |rays: &RayDepths| {
            let color = |&end: &f32| if end > 0.0 { depth.color(end) } else { Color32::BLACK };
            heatmap::texture(context, rays.size, rays.depths.iter().map(color))
        };
        let differences = paired(pair).map(|(estimated, real)| match (estimated > 0.0, real > 0.0) {
            (true, true) => difference.color(estimated - real),
            (false, false) => Color32::BLACK,
            _ => ONLY_ONE,
        });
        let textures = [
            image(&pair.estimated),
            image(&pair.real),
            heatmap::texture(context, pair.real.size, differences),
        ];
        Self { textures, depth, difference, mean_error: (count > 0.0).then(|| sum / count) }
    }
}

impl Depths {
    pub fn show(&mut self, ui: &mut Ui, remote: &mut Remote, viewport: &str) {
        let snapshot = remote.snapshot.clone();
        let Some(pair) = &snapshot.findings.depths else {
            ui.label(format!(
                "Ray depths are estimated while the predictor {ESTIMATOR} steers or is watched."
            ));
            let mut watched = snapshot.status.scene.viewports[viewport].pacing.watch.clone();
            if !watched.iter().any(|name| name == ESTIMATOR)
                && ui.button(format!("Watch {ESTIMATOR}")).clicked()
            {
                watched.push(ESTIMATOR.into());
                remote.set(&viewport_key(viewport, "pacing.watch"), watched);
            }
            return;
        };
        let images = self.images.of(pair, |pair| Images::new(ui.ctx(), pair));
        let error = images
            .mean_error
            .map_or("no ray ends in both".into(), |mean| format!("mean error {}", short(mean)));
        let parts = [
            ("Estimated depth", images.depth, "black: meets nothing".to_owned()),
            ("Real depth", images.depth, "the last sample that counted".to_owned()),
            ("Estimated less real", images.difference, format!("{error}; grey: ends in one only")),
        ];
        ui.columns(3, |columns| {
            for ((ui, (title, scale, note)), texture) in columns.iter_mut().zip(parts).zip(&images.textures) {
                ui.horizontal(|ui| (ui.strong(title), ui.label(RichText::new(note).size(11.0))));
                ui.horizontal(|ui| scale.show(ui, "world units"));
                let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
                response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("{title} image")));
                // As in a viewport, the height is what the camera frames.
                let aspect = pair.real.size.x as f32 / pair.real.size.y as f32;
                let painter = ui.painter_at(area);
                painter.rect_filled(area, 0.0, Color32::BLACK);
                let shown = Rect::from_center_size(area.center(), area.height() * vec2(aspect, 1.0));
                heatmap::paint(&painter, texture, shown);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_real_pixel_is_paired_with_the_estimate_that_covers_it() {
        let estimated = RayDepths { size: UVec2::new(2, 1), depths: vec![10.0, 20.0] };
        let real =
            RayDepths { size: UVec2::new(4, 2), depths: vec![11.0, 0.0, 17.0, 20.0, 0.0, 0.0, 0.0, 0.0] };
        let images = Images::new(&Context::default(), &DepthPair { estimated, real });
        assert_eq!((images.depth.low, images.depth.high), (10.0, 20.0));
        assert_eq!((images.difference.high, images.mean_error), (3.0, Some(4.0 / 3.0)));
    }
}
