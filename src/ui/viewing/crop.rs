//! A viewport's crop box and clip planes: their numbers, and their handles in the picture.

use eframe::egui::{Button, Color32, CursorIcon, Grid, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use super::Pane;
use super::guides::AXIS_COLORS;
use super::sides::SIDES;
use crate::scene::{Clip, ClipBox, ClipPlane};
use crate::ui::controls::{rounded, vector};
use crate::ui::remote::{Remote, viewport_key};
use crate::volume::Grid as Space;

const MOST_PLANES: usize = Clip::MAX_HALF_SPACES - SIDES.len();
const PLANE_COLOR: Color32 = Color32::from_rgb(250, 220, 110);
const BOX_COLOR: Color32 = Color32::from_gray(150);
/// The length of a plane's normal in the picture, in points.
const ARROW: f64 = 55.0;

fn stated(clip: &Clip) -> Value {
    let inside = clip.inside.map(|inside| ("box".to_owned(), json!(inside)));
    let planes = (!clip.planes.is_empty()).then(|| ("planes".to_owned(), json!(clip.planes)));
    if *clip == Clip::default() {
        Value::Null
    } else {
        Value::Object(inside.into_iter().chain(planes).collect())
    }
}

/// Lets `change` edit the clip that was last asked for, and sends the result.
fn edit(remote: &mut Remote, viewport: &str, change: impl FnOnce(&mut Clip)) -> Clip {
    let key = viewport_key(viewport, "clip");
    let current = remote.value(&key, &remote.snapshot.status.scene.viewports[viewport].clip);
    let before: Clip = serde_json::from_value(current).unwrap_or_default();
    let mut clip = before.clone();
    change(&mut clip);
    if clip != before {
        remote.set(&key, stated(&clip));
    }
    clip
}

fn around(space: &Space) -> ClipBox {
    let [min, max] =
        [DVec3::min, DVec3::max].map(|pick| space.corners().into_iter().fold(space.center(), pick));
    ClipBox { min, max }
}

pub fn show_panel(ui: &mut Ui, pane: &Pane, remote: &mut Remote, shows_handles: &mut bool) {
    let space = pane.status.staged.space;
    let speed = space.radius() / 200.0;
    let clip = edit(remote, pane.name, |clip| {
        let mut is_cropped = clip.inside.is_some();
        if ui.checkbox(&mut is_cropped, "Crop box").changed() {
            clip.inside = is_cropped.then(|| around(&space));
            *shows_handles = true;
        }
        if let Some(inside) = &mut clip.inside {
            Grid::new("box").show(ui, |ui| {
                row(ui, "From", "Crop from", &mut inside.min, speed);
                row(ui, "To", "Crop to", &mut inside.max, speed);
            });
        }
        let mut number = 0;
        clip.planes.retain_mut(|plane| {
            number += 1;
            ui.separator();
            show_plane(ui, &format!("Plane {number}"), plane, speed)
        });
        ui.separator();
        let add = ui.add_enabled(clip.planes.len() < MOST_PLANES, Button::new("Add a clip plane"));
        if add.on_hover_text("Through the middle; it cuts away the right half").clicked() {
            let normal = -pane.lens.camera.axes()[0].map(|part| rounded(part, 0.001));
            clip.planes.push(ClipPlane { point: space.center(), normal });
            *shows_handles = true;
        }
    });
    ui.horizontal(|ui| {
        ui.checkbox(shows_handles, "Handles");
        let snapshot = remote.snapshot.clone();
        let solid = snapshot.status.viewports.iter().filter(|(_, viewport)| viewport.plane().is_none());
        if ui
            .button("Copy to all")
            .accessible_name("Copy crop to all")
            .on_hover_text("Slices aside")
            .clicked()
        {
            remote.set_all(solid.map(|(name, _)| (viewport_key(name, "clip"), stated(&clip))));
        }
    });
}

fn row(ui: &mut Ui, label: &str, name: &str, value: &mut DVec3, speed: f64) {
    ui.weak(label);
    vector(ui, name, value, speed);
    ui.end_row();
}

/// Returns whether the plane stays.
fn show_plane(ui: &mut Ui, name: &str, plane: &mut ClipPlane, speed: f64) -> bool {
    let heading = ui.horizontal(|ui| {
        ui.label(name);
        if ui.button("Flip").accessible_name(format!("Flip {name}")).clicked() {
            plane.normal = DVec3::ZERO - plane.normal;
        }
        !ui.button("Remove").accessible_name(format!("Remove {name}")).clicked()
    });
    Grid::new(name).show(ui, |ui| {
        row(ui, "Point", &format!("{name} point"), &mut plane.point, speed);
        row(ui, "Normal", &format!("{name} normal"), &mut plane.normal, 0.01);
    });
    heading.inner
}

pub fn show_handles(ui: &Ui, pane: &Pane, remote: &mut Remote) {
    edit(remote, pane.name, |clip| {
        clip.inside.iter_mut().for_each(|inside| drag_box(ui, pane, inside));
        for (index, plane) in clip.planes.iter_mut().enumerate() {
            drag_plane(ui, pane, plane, index + 1);
        }
    });
}

fn paint_line(ui: &Ui, pane: &Pane, ends: [DVec3; 2], color: Color32) {
    if let Some(line) = pane.lens.segment(ends) {
        ui.painter_at(pane.lens.area).line_segment(line, Stroke::new(1.0, color));
    }
}

/// Returns how far it was dragged, if it was. One that the picture does not hold waits at its edge.
fn handle(ui: &Ui, pane: &Pane, point: DVec3, name: &str, color: Color32) -> Option<Vec2> {
    let center = pane.lens.area.shrink(7.0).clamp(pane.lens.place(point)?);
    let place = Rect::from_center_size(center, Vec2::splat(14.0));
    let response =
        ui.interact(place, pane.picture.id.with(name), Sense::drag()).on_hover_cursor(CursorIcon::Grab);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} of {}", pane.name)));
    let radius = if response.hovered() || response.dragged() { 6.5 } else { 4.5 };
    ui.painter_at(pane.lens.area).circle(center, radius, color, Stroke::new(1.5, Color32::BLACK));
    Some(response.drag_delta()).filter(|drag| *drag != Vec2::ZERO)
}

fn drag_box(ui: &Ui, pane: &Pane, inside: &mut ClipBox) {
    let ClipBox { min, max } = *inside;
    let corner = |bits: u8| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
    for (bits, bit) in
        (0..8).flat_map(|bits| [1, 2, 4].map(|bit| (bits, bit))).filter(|(bits, bit)| bits & bit == 0)
    {
        paint_line(ui, pane, [corner(bits), corner(bits | bit)], BOX_COLOR);
    }
    let (thinnest, forward) = (pane.status.staged.space.spacing().min_element(), pane.lens.camera.axes()[2]);
    // A face that is seen head on cannot be moved by a drag.
    for (side, axis) in
        SIDES.into_iter().zip((0..3).cycle()).filter(|(side, _)| side.outward.dot(forward).abs() < 0.99)
    {
        let face = min.midpoint(max) + side.outward * (max - min) / 2.0;
        if let Some(drag) = handle(ui, pane, face, &format!("Crop face {}", side.axis), AXIS_COLORS[axis]) {
            let moved = face[axis] + pane.lens.travel(face, DVec3::AXES[axis], drag);
            let moved = rounded(moved, pane.lens.resolution() / 10.0);
            match side.outward[axis] > 0.0 {
                true => inside.max[axis] = moved.max(min[axis] + thinnest),
                false => inside.min[axis] = moved.min(max[axis] - thinnest),
            }
        }
    }
}

/// The point slides along the normal, and the normal's tip turns it.
fn drag_plane(ui: &Ui, pane: &Pane, plane: &mut ClipPlane, number: usize) {
    let (lens, point) = (pane.lens, plane.point);
    let Some(normal) = plane.normal.try_normalize() else { return };
    let across = normal.cross(DVec3::Z).try_normalize().unwrap_or(DVec3::X);
    let [u, v] = [across, normal.cross(across)].map(|side| 0.6 * pane.status.staged.space.radius() * side);
    let outline = [u + v, u - v, -u - v, v - u, u + v].map(|corner| point + corner);
    outline.array_windows().for_each(|&edge| paint_line(ui, pane, edge, PLANE_COLOR));
    let tip = point + ARROW * lens.resolution() * normal;
    paint_line(ui, pane, [point, tip], PLANE_COLOR);
    if let Some(drag) = handle(ui, pane, point, &format!("Move plane {number}"), PLANE_COLOR) {
        let moved = point + normal * lens.travel(point, normal, drag);
        plane.point = moved.map(|part| rounded(part, lens.resolution() / 10.0));
    }
    if let Some(drag) = handle(ui, pane, tip, &format!("Turn plane {number}"), Color32::WHITE) {
        let [right, up, forward] = lens.camera.axes();
        let pull = (right * f64::from(drag.x) - up * f64::from(drag.y)) / ARROW;
        // Pulling along the arrow tips it towards or away from the eye.
        let turn = normal.cross(pull) + pull.project_onto(normal).cross(forward);
        plane.normal = (DQuat::from_scaled_axis(turn) * normal).map(|part| rounded(part, 0.0001));
    }
}
