//! Two viewports in one place: under a wipe, in turn, or as a map of their difference.

mod difference;

use std::time::Duration;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{
    Align2, Color32, ComboBox, CursorIcon, Rect, Response, Role, Sense, Slider, Stroke, Ui, Vec2, WidgetInfo,
    pos2, vec2,
};

use self::difference::{Difference, Measured};
use super::colors::{ALARM, of_background};
use super::panes::Panes;
use super::remote::{Remote, viewport_key};
use super::{heatmap, tag};
use crate::scene::MAX_IMAGE_EDGE;

const SECONDS_PER_TURN: f64 = 0.5;
const HANDLE_WIDTH: f32 = 14.0;
const SIDES: [&str; 2] = ["A", "B"];

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Wipe,
    Flicker,
    ErrorMap,
}

pub struct Compare {
    /// The viewports A and B.
    names: [String; 2],
    mode: Mode,
    /// The share of the width that shows A.
    wipe: f32,
    difference: Difference,
}

impl Default for Compare {
    fn default() -> Self {
        Self { names: Default::default(), mode: Mode::Wipe, wipe: 0.5, difference: Difference::default() }
    }
}

impl Compare {
    pub fn show(&mut self, ui: &mut Ui, remote: &mut Remote, panes: &mut Panes) {
        let viewports: Vec<_> = remote.snapshot.status.viewports.keys().cloned().collect();
        if viewports.len() < 2 {
            ui.weak("It takes two viewports to compare. Duplicate this one, and change the copy.");
            return;
        }
        for side in 0..2 {
            if !viewports.contains(&self.names[side]) {
                let free = viewports.iter().find(|name| **name != self.names[1 - side]);
                self.names[side] = free.cloned().unwrap_or_default();
            }
        }
        // Measuring while frames are drawn would take the CPU from them, and so change their times.
        let is_final =
            |name: &String| remote.is_settled() && remote.snapshot.status.viewports[name].problem.is_none();
        let pictures = self.names.each_ref().map(|name| panes.image(name).filter(|_| is_final(name)));
        self.difference.follow(ui.ctx(), pictures);
        ui.horizontal_wrapped(|ui| self.show_controls(ui, &viewports));
        ui.horizontal(|ui| self.show_figures(ui, remote, panes));

        let area = self.place(ui, remote, panes);
        let response = ui.interact(area, ui.scope_id().with("comparison"), Sense::click_and_drag());
        self.navigate(&response, remote, panes);
        let shown = self.paint(ui, area, remote, panes);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Comparison: {shown}")));
    }

    fn show_controls(&mut self, ui: &mut Ui, viewports: &[String]) {
        for (side, chosen) in SIDES.into_iter().zip(&mut self.names) {
            let label = ui.label(side);
            let list = ComboBox::from_id_salt(side).selected_text(&*chosen).truncate().show_ui(ui, |ui| {
                viewports.iter().for_each(|name| _ = ui.selectable_value(chosen, name.clone(), name));
            });
            list.response.labelled_by(label.id);
        }
        ui.separator();
        for (mode, title) in [(Mode::Wipe, "Wipe"), (Mode::Flicker, "Flicker"), (Mode::ErrorMap, "Error map")]
        {
            ui.selectable_value(&mut self.mode, mode, title);
        }
        if self.mode == Mode::Wipe {
            ui.add(Slider::new(&mut self.wipe, 0.0..=1.0).show_value(false).text("Position"));
        }
    }

    /// One row whatever it holds: were its height to change with the figures, so would the pictures' size.
    fn show_figures(&self, ui: &mut Ui, remote: &mut Remote, panes: &mut Panes) {
        let [of_a, of_b] = self.names.each_ref().map(|name| panes.navigation.camera(remote, name));
        if of_a != of_b {
            ui.colored_label(ALARM, "The cameras differ.");
            if ui.small_button("Give B the camera of A").clicked() {
                panes.navigation.move_to(remote, &self.names[1], of_a);
            }
        }
        if let (Mode::ErrorMap, Some(Ok(measured))) = (self.mode, self.difference.measured()) {
            measured.scale.show(ui, "FLIP");
            ui.separator();
        }
        match self.difference.measured() {
            Some(Ok(measured)) => {
                ui.label(measured.in_words()).on_hover_text("Of the 8-bit pictures, without a background")
            }
            Some(Err(error)) => ui.colored_label(
                ALARM,
                format!("No figures, since {error}. Enlarge this tile to make them equal."),
            ),
            None => ui.weak("The figures follow once both pictures are final."),
        };
    }

    /// Where the pictures go. A viewport whose own tile is hidden takes the other's size, or else this tile's.
    fn place(&self, ui: &Ui, remote: &mut Remote, panes: &Panes) -> Rect {
        let (room, scale, snapshot) =
            (ui.available_rect_before_wrap(), ui.pixels_per_point(), remote.snapshot.clone());
        let size_of = |name: &String| snapshot.status.scene.viewports[name].size;
        let own = (room.size() * scale).floor().max(Vec2::splat(1.0));
        let (shown, hidden): (Vec<_>, Vec<_>) =
            self.names.iter().partition(|name| panes.is_shown(ui.ctx(), name));
        let size = shown
            .first()
            .map_or([own.x, own.y].map(|edge| (edge as u32).min(MAX_IMAGE_EDGE)), |name| size_of(name));
        for name in hidden {
            let key = viewport_key(name, "size");
            if remote.value(&key, size_of(name)) != serde_json::json!(size) {
                remote.set(&key, size);
            }
        }
        let pixels = vec2(size[0] as f32, size[1] as f32);
        let fitted = pixels * (own / pixels).min_elem().min(1.0) / scale;
        Rect::from_min_size((room.center() - fitted / 2.0).round_to_pixels(scale), fitted)
    }

    /// Here the two cameras always move as one.
    fn navigate(&self, picture: &Response, remote: &mut Remote, panes: &mut Panes) {
        let ([a, b], navigation) = (&self.names, &mut panes.navigation);
        let before = navigation.camera(remote, a);
        navigation.follow(picture, remote, a);
        let after = navigation.camera(remote, a);
        if after != before && after != navigation.camera(remote, b) {
            navigation.move_to(remote, b, after);
        }
    }

    /// Returns what is on show, in words.
    fn paint(&mut self, ui: &Ui, area: Rect, remote: &Remote, panes: &Panes) -> String {
        let paint_side = |side: usize, part: Rect| {
            let (name, painter) = (&self.names[side], ui.painter_at(part));
            painter.rect_filled(
                area,
                0.0,
                of_background(remote.snapshot.status.scene.viewports[name].background),
            );
            panes.texture(name).into_iter().for_each(|texture| heatmap::paint(&painter, texture, area));
            let corner = [Align2::LEFT_TOP, Align2::RIGHT_TOP][side];
            let at = corner.pos_in_rect(&area.shrink(6.0));
            tag::paint(&painter, (corner, at), area.width(), format!("{} · {name}", SIDES[side]));
            name.clone()
        };
        match (self.mode, self.difference.measured()) {
            (Mode::Wipe, _) => {
                let x = (area.left() + self.wipe * area.width()).round_to_pixels(ui.pixels_per_point());
                let (left, right) = area.split_left_right_at_x(x);
                let shown = format!("{} beside {}", paint_side(0, left), paint_side(1, right));
                self.wipe = drag_divider(ui, area, x).unwrap_or(self.wipe);
                shown
            }
            (Mode::Flicker, _) => {
                let turns = ui.input(|input| input.time) / SECONDS_PER_TURN;
                ui.request_repaint_after(Duration::from_secs_f64((1.0 - turns.fract()) * SECONDS_PER_TURN));
                paint_side(turns as usize % 2, area)
            }
            (Mode::ErrorMap, Some(Ok(Measured { map, .. }))) => {
                heatmap::paint(&ui.painter_at(area), map, area);
                "error map".into()
            }
            (Mode::ErrorMap, _) => paint_side(0, area),
        }
    }
}

/// Shows the wipe's edge, and returns the share of the width to which it is being dragged.
fn drag_divider(ui: &Ui, area: Rect, x: f32) -> Option<f32> {
    let strip = Rect::from_center_size(pos2(x, area.center().y), vec2(HANDLE_WIDTH, area.height()));
    let response = ui
        .interact(strip, ui.scope_id().with("divider"), Sense::drag())
        .on_hover_cursor(CursorIcon::ResizeHorizontal);
    response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, "Wipe divider"));
    let line = Stroke::new(1.0, Color32::from_white_alpha(200));
    ui.painter().vline(x, area.y_range(), line);
    ui.painter().circle(pos2(x, area.bottom() - HANDLE_WIDTH), 5.0, Color32::from_black_alpha(170), line);
    response.interact_pointer_pos().map(|pointer| ((pointer.x - area.left()) / area.width()).clamp(0.0, 1.0))
}
