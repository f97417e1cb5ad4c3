//! The slider under the picture of a volume that has time steps.

use eframe::egui::{Rect, Slider, Ui, UiBuilder, vec2};
use serde_json::json;

use crate::session::Status;
use crate::ui::remote::Remote;

const HEIGHT: f32 = 24.0;

/// Of a viewport's volumes, those with several time steps, and how many they have.
fn series<'a>(status: &'a Status, viewport: &str) -> Vec<(&'a String, u32)> {
    let volumes = status.viewports[viewport].layers.iter().map(|layer| &layer.volume);
    let stated = volumes.filter(|volume| status.scene.volumes.contains_key(*volume));
    let counted = stated.filter_map(|volume| Some((volume, status.sources.get(volume)?.header().frames)));
    counted.filter(|(_, steps)| *steps > 1).collect()
}

/// Takes the bottom of `area` if it is needed, and returns the rest. A shorter series stays at its last step.
pub fn show(ui: &mut Ui, area: Rect, remote: &mut Remote, viewport: &str) -> Rect {
    let snapshot = remote.snapshot.clone();
    let series = series(&snapshot.status, viewport);
    let Some(&(longest, steps)) = series.iter().max_by_key(|(_, steps)| *steps) else { return area };
    let (rest, strip) = area.split_top_bottom_at_y(area.bottom() - HEIGHT);
    let key = |volume: &str| format!("volumes.{volume}.time");
    let mut step =
        remote.value(&key(longest), snapshot.status.scene.volumes[longest].time).as_u64().unwrap_or(0) as u32;
    let mut ui = ui.new_child(UiBuilder::new().id_salt("time").max_rect(strip.shrink2(vec2(6.0, 2.0))));
    ui.horizontal_centered(|ui| {
        ui.weak("Time");
        ui.spacing_mut().slider_width = (ui.available_width() - 62.0).max(20.0);
        let slider = ui.add(Slider::new(&mut step, 0..=steps - 1).show_value(false));
        ui.label(format!("{step} / {}", steps - 1));
        if slider.accessible_name(format!("Time of {viewport}")).changed() {
            remote.set_all(series.iter().map(|(volume, steps)| (key(volume), json!(step.min(steps - 1)))));
        }
    });
    rest
}
