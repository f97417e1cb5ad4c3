//! The play button and the slider under the picture of volumes that have time steps.

use eframe::egui::{Button, Rect, Sense, Slider, Ui, UiBuilder, vec2};

use crate::session::Request;
use crate::ui::remote::Remote;

const HEIGHT: f32 = 24.0;

pub fn has_steps(remote: &Remote, viewport: &str) -> bool {
    remote.snapshot.status.viewports.get(viewport).is_some_and(|viewport| viewport.series.is_some())
}

/// Plays a viewport's time steps, or pauses them.
pub fn toggle(remote: &mut Remote, viewport: &str) {
    let is_playing = remote.snapshot.stepping.as_deref() == Some(viewport);
    remote.send(Request::PlaySteps((!is_playing).then(|| viewport.into())));
}

/// Takes the bottom of `area` if it is needed, and returns the rest.
pub fn show(ui: &mut Ui, area: Rect, remote: &mut Remote, viewport: &str) -> Rect {
    let snapshot = remote.snapshot.clone();
    let Some(series) = &snapshot.status.viewports[viewport].series else { return area };
    let (rest, strip) = area.split_top_bottom_at_y(area.bottom() - HEIGHT);
    let mut step = remote.value(&series.key, series.step).as_u64().unwrap_or(0) as u32;
    let mut ui = ui.new_child(UiBuilder::new().id_salt("time").max_rect(strip.shrink2(vec2(6.0, 2.0))));
    ui.horizontal_centered(|ui| {
        let verb = if snapshot.stepping.as_deref() == Some(viewport) { "Stop" } else { "Loop" };
        let button = ui.add(Button::new(verb).small().min_size(vec2(44.0, 0.0)));
        let help = "Plays the time steps over and over";
        if button.accessible_name(format!("{verb} the time of {viewport}")).on_hover_text(help).clicked() {
            toggle(remote, viewport);
        }
        ui.weak("Time");
        ui.spacing_mut().slider_width = (ui.available_width() - 62.0).max(20.0);
        let slider = ui.add(Slider::new(&mut step, 0..=series.steps - 1).show_value(false));
        // A slider senses only drags, and so misses a tap that begins and ends within one frame.
        _ = slider.interact(Sense::click());
        ui.label(format!("{step} / {}", series.steps - 1));
        if slider.accessible_name(format!("Time of {viewport}")).changed() {
            if snapshot.stepping.is_some() {
                remote.send(Request::PlaySteps(None));
            }
            remote.set_all(series.edits_for(step));
        }
    });
    rest
}
