//! Viewports that show one plane face on. Each marks the others' planes, which meet in the crosshair.

use eframe::egui::{Align2, Event, MouseWheelUnit, PointerButton, Popup, Pos2, Stroke, Ui, vec2};
use glam::DVec3;
use serde_json::{Value, json};

use super::sides::{SIDES, fitted};
use super::{Pane, guides};
use crate::scene::{Camera, CameraSpec, ClipPlane, Params, Projection};
use crate::session::{Snapshot, Status, ViewportStatus};
use crate::strategy::Source;
use crate::ui::colors::Colors;
use crate::ui::controls::{digits, rounded};
use crate::ui::navigation::Navigation;
use crate::ui::remote::Remote;
use crate::ui::viewports::free_name;

/// The crosshair leaves this many points free around its middle.
const GAP: f32 = 7.0;
/// The width over the height of the narrowest pane that holds all of a new slice.
const NARROW_PANE: f64 = 0.8;
const SCROLL_PER_SLICE: f32 = 30.0;

/// The plane of a viewport that shows it face on and to scale.
pub fn plane_of(viewport: &ViewportStatus) -> Option<ClipPlane> {
    let camera = viewport.camera;
    let is_to_scale = matches!(camera.projection, Projection::Orthographic { .. });
    viewport.plane().filter(|plane| is_to_scale && plane.normal.dot(camera.axes()[2]).abs() > 1.0 - 1e-9)
}

/// The other slices that cross a plane.
fn crossing(status: &Status, plane: ClipPlane) -> impl Iterator<Item = (&String, ClipPlane)> {
    let slices = status.viewports.iter().filter_map(|(name, viewport)| Some((name, plane_of(viewport)?)));
    slices.filter(move |(_, other)| other.normal.cross(plane.normal).length() > 1e-6)
}

fn shifted(camera: Camera, by: DVec3) -> Camera {
    Camera { position: camera.position + by, target: camera.target + by, ..camera }
}

/// Three viewports through the middle of a pane's first volume, if there is a type that draws planes.
pub fn three_more(snapshot: &Snapshot, pane: &Pane) -> Option<Vec<(String, Value)>> {
    let plugin = snapshot.registry.plugins().values().flatten().find(|plugin| {
        let params = Params::resolve(&plugin.manifest.params, &Default::default());
        params.is_ok_and(|params| plugin.code.plane(&pane.lens.camera, &params).is_some())
    })?;
    let source =
        pane.sources.iter().find(|it| snapshot.status.scene.volumes.contains_key(&it.volume_name))?;
    let grid = source.header().grid;
    // Through voxel centres, so that the values are the file's.
    let middle = grid.index_to_world.transform_point3((grid.dims / 2).as_dvec3());
    // A patient is seen from the feet, the front and the left, as radiologists do.
    let sides = match pane.is_anatomical {
        true => [("axial", 5), ("coronal", 4), ("sagittal", 0)],
        false => [("xy", 2), ("xz", 4), ("yz", 0)],
    };
    let viewport = |(stem, side): (&str, usize)| {
        let name = free_name(stem, |name| snapshot.status.viewports.contains_key(name));
        let (outward, up) = (SIDES[side].outward, SIDES[side].up(pane.is_anatomical));
        let projection = Projection::Orthographic { height: 1.0 };
        let camera =
            fitted(Camera { position: outward, target: DVec3::ZERO, up, projection }, &grid, NARROW_PANE);
        let camera = CameraSpec::from(shifted(camera, (middle - camera.target).project_onto(outward)));
        (
            format!("viewports.{name}"),
            json!({"type": plugin.name, "volume": source.volume_name, "camera": camera}),
        )
    };
    Some(sides.map(viewport).into())
}

/// Scrolling that has not yet made a whole step.
#[derive(Default)]
pub struct Wheel(f32);

impl Wheel {
    /// A notch is one step. With a modifier the wheel zooms instead.
    fn steps(&mut self, ui: &Ui) -> f64 {
        let turned = |event: &Event| match event {
            Event::MouseWheel { unit, delta, modifiers, .. } if modifiers.is_none() => {
                if *unit == MouseWheelUnit::Point { delta.y / SCROLL_PER_SLICE } else { delta.y }
            }
            _ => 0.0,
        };
        self.0 += ui.input(|input| input.raw.events.iter().map(turned).sum::<f32>());
        let steps = self.0.trunc();
        self.0 -= steps;
        steps.into()
    }
}

/// A press moves the other slices to the pointer, and the wheel moves this one by voxels.
pub fn follow(
    ui: &Ui,
    pane: &Pane,
    plane: ClipPlane,
    wheel: &mut Wheel,
    navigation: &mut Navigation,
    remote: &mut Remote,
) {
    let (snapshot, space) = (remote.snapshot.clone(), pane.status.staged.space);
    let is_plain = ui.input(|input| input.modifiers.is_none()) && !Popup::is_any_open(ui.ctx());
    let is_dragged = pane.picture.dragged_by(PointerButton::Primary);
    let is_moved = pane.picture.clicked() || is_dragged && pane.picture.drag_delta().length() > 0.0;
    let pressed = pane.picture.interact_pointer_pos().filter(|_| is_plain && is_moved);
    if let Some(point) = pressed.and_then(|place| pane.lens.point_on(plane, pane.lens.area.clamp(place))) {
        let moved = crossing(&snapshot.status, plane).map(|(name, other)| {
            let camera = snapshot.status.viewports[name].camera;
            (name.clone(), shifted(camera, (point - other.point).project_onto(other.normal)))
        });
        navigation.move_each(remote, moved.collect());
    }
    let steps = if pane.picture.hovered() { wheel.steps(ui) } else { 0.0 };
    if steps != 0.0 {
        let camera = navigation.camera(remote, pane.name);
        let (forward, to_index) = (camera.axes()[2], space.index_to_world.inverse());
        let voxel = to_index.transform_vector3(forward).abs().max_element().recip();
        let heights = space.corners().map(|corner| (corner - camera.target).dot(forward));
        let offset = (plane.point - pane.lens.camera.target).dot(forward);
        let [low, high] = [f64::min, f64::max].map(|pick| heights.into_iter().fold(offset, pick) - offset);
        let steps = steps.clamp((low / voxel).ceil(), (high / voxel).floor());
        navigation.move_each(remote, vec![(pane.name.into(), shifted(camera, steps * voxel * forward))]);
    }
}

/// The lines in which the other slices cross this one, each in its viewport's colour.
pub fn paint_crosshair(ui: &Ui, pane: &Pane, plane: ClipPlane, status: &Status, colors: &Colors) {
    let lines = crossing(status, plane).filter_map(|(name, other)| {
        let across = other.normal.reject_from(plane.normal);
        let point =
            plane.point + across * (other.point - plane.point).dot(other.normal) / across.dot(other.normal);
        Some((colors.of(name), pane.lens.place(point)?, pane.lens.heading(across).normalized()))
    });
    let (lines, painter): (Vec<_>, _) = (lines.collect(), ui.painter_at(pane.lens.area));
    for &(color, through, across) in &lines {
        let along = across.rot90();
        let met = lines.iter().find(|(_, _, other)| other.dot(along).abs() > 0.01);
        let (middle, gap): (Pos2, _) = met.map_or((through, 0.0), |&(_, point, other)| {
            (through + along * (point - through).dot(other) / along.dot(other), GAP)
        });
        let reach = pane.lens.area.size().length() + middle.distance(pane.lens.area.center());
        for way in [along, -along] {
            painter.line_segment(
                [middle + gap * way, middle + reach * way],
                Stroke::new(1.0, color.gamma_multiply(0.85)),
            );
        }
    }
}

/// The voxel that holds a point, and its value.
fn describe(source: &Source, point: DVec3) -> String {
    let grid = source.header().grid;
    let index = (grid.index_to_world.inverse().transform_point3(point) + 0.5).floor();
    if index.min_element() < 0.0 || index.cmpge(grid.dims.as_dvec3()).any() {
        return format!("{}: outside", source.name);
    }
    let value = match source.volume.value(index.as_uvec3()) {
        Some(value) if value.is_nan() => "missing".into(),
        // Label numbers can have ten digits.
        Some(value) if value.fract() == 0.0 => digits(value, 10),
        Some(value) => digits(value, 7),
        None => "not in memory".into(),
    };
    format!("{} {} = {value}", source.name, index.as_uvec3())
}

/// Tells what is under the pointer, or else under the crosshair.
pub fn show_probe(ui: &Ui, pane: &Pane, plane: ClipPlane, status: &Status) {
    let pointed = pane.picture.hover_pos().and_then(|place| pane.lens.point_on(plane, place));
    let Some(point) = pointed.or_else(|| crosshair(status, plane)) else { return };
    let place = point.to_array().map(|part| digits(rounded(part, pane.lens.resolution()), 9)).join(", ");
    let values = pane.sources.iter().map(|source| describe(source, point));
    let lines: Vec<_> =
        values.chain([format!("at {place}{}", if pane.is_anatomical { " mm" } else { "" })]).collect();
    let corner = (Align2::LEFT_TOP, pane.lens.area.left_top() + vec2(7.0, 5.0));
    guides::write(ui, pane, corner, &format!("Probe of {}", pane.name), lines.join("\n"));
}

/// The point that a plane shares with two other slices.
fn crosshair(status: &Status, plane: ClipPlane) -> Option<DVec3> {
    let (_, second) = crossing(status, plane).next()?;
    let line = plane.normal.cross(second.normal);
    let (_, third) = crossing(status, plane).find(|(_, third)| third.normal.dot(line).abs() > 1e-6)?;
    let planes = [plane, second, third];
    let normals = glam::DMat3::from_cols(plane.normal, second.normal, third.normal).transpose();
    Some(normals.inverse() * DVec3::from(planes.map(|plane| plane.normal.dot(plane.point))))
}
