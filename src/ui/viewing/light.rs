//! The direction of the light, as a spot on a ball that is seen as the camera sees the volume.

use eframe::egui::{Color32, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use glam::DVec3;

use super::Pane;
use crate::ui::controls::{rounded, vector};
use crate::ui::remote::{Remote, viewport_key};

const PARAM: &str = "light_direction";
const RADIUS: f32 = 26.0;

/// Shows nothing for a type that has no light.
pub fn show(ui: &mut Ui, pane: &Pane, remote: &mut Remote) {
    if !pane.status.plugin.manifest.params.contains_key(PARAM) {
        return;
    }
    let key = viewport_key(pane.name, &format!("params.{PARAM}"));
    let before: DVec3 =
        serde_json::from_value(remote.value(&key, pane.status.params.get(PARAM))).unwrap_or_default();
    let ([right, up, forward], mut light) = (pane.lens.camera.axes(), before);
    let towards = |spot: Vec2| {
        let [x, y] = [spot.x, spot.y].map(f64::from);
        let direction = right * x - up * y - forward * (1.0 - x * x - y * y).max(0.0).sqrt();
        direction.normalize().map(|part| rounded(part, 0.001))
    };
    ui.separator();
    ui.horizontal_top(|ui| {
        let (place, ball) = ui.allocate_exact_size(Vec2::splat(2.0 * RADIUS), Sense::click_and_drag());
        ball.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Light ball"));
        if let Some(pointer) =
            ball.on_hover_text("Drag the light; it then stays put in the world").interact_pointer_pos()
        {
            light = towards((pointer - place.center()) / RADIUS);
        }
        let direction = light.try_normalize().unwrap_or(-forward);
        let fill = if direction.dot(forward) > 0.01 {
            Color32::TRANSPARENT
        } else {
            Color32::from_rgb(255, 225, 130)
        };
        let stroke = Stroke::new(1.0, ui.visuals().text_color());
        ui.painter().circle(place.center(), RADIUS, ui.visuals().extreme_bg_color, stroke);
        ui.painter().circle(place.center() + RADIUS * pane.lens.heading(direction), 5.0, fill, stroke);
        ui.vertical(|ui| {
            let mut is_headlight = light == DVec3::ZERO;
            if ui.checkbox(&mut is_headlight, "Light from the camera").changed() {
                light = if is_headlight { DVec3::ZERO } else { towards(Vec2::splat(-0.5)) };
            }
            ui.horizontal(|ui| vector(ui, "Light", &mut light, 0.01));
        });
    });
    if light != before {
        remote.set(&key, (light != DVec3::ZERO).then_some(light));
    }
}
