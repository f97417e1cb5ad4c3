//! Moves cameras with the mouse.

use std::collections::HashMap;

use eframe::egui::{PointerButton, Response, Ui, Vec2};
use glam::DVec2;
use serde_json::json;

use super::remote::{Remote, viewport_key};
use super::viewing::{fitted, slices};
use crate::scene::{Camera, CameraSpec};
use crate::session::{Request, Status, Ticket};

const DEGREES_PER_PANE_HEIGHT: f64 = 200.0;
/// The scrolling, in points, that doubles the picture's size.
const SCROLL_PER_DOUBLING: f64 = 300.0;

#[derive(Default)]
pub struct Navigation {
    /// Whether all viewports take the camera that is moved, but for those that show a plane.
    linked: bool,
    /// Cameras that the session has yet to hear of. The next movement starts from them.
    ahead: HashMap<String, (Ticket, Camera)>,
}

fn is_solid(status: &Status, viewport: &str) -> bool {
    slices::plane_of(&status.viewports[viewport]).is_none()
}

impl Navigation {
    /// Links the cameras of a scene in which they are all the same.
    pub fn link_if_alike(&mut self, status: &Status) {
        let solid = status.scene.viewports.iter().filter(|(name, _)| is_solid(status, name));
        let cameras: Vec<_> = solid.map(|(_, viewport)| viewport.camera).collect();
        self.linked = cameras.windows(2).all(|pair| pair[0] == pair[1]);
    }

    pub fn show_controls(&mut self, ui: &mut Ui, remote: &mut Remote, selected: &str) {
        let help = "Drag to orbit; drag with the right button or Shift to pan; scroll to zoom";
        if ui.button("Reset view").on_hover_text(help).clicked() {
            self.reset(remote, selected);
        }
        if ui.checkbox(&mut self.linked, "Link cameras").changed() && self.linked {
            self.move_to(remote, selected, self.camera(remote, selected));
        }
    }

    /// Follows the dragging and scrolling on a viewport's picture. A slice has other uses for both,
    /// so it turns and zooms only with Ctrl.
    pub fn follow(&mut self, picture: &Response, remote: &mut Remote, viewport: &str) {
        let (keys, scroll, pinch) =
            picture.ctx.input(|input| (input.modifiers, input.smooth_scroll_delta().y, input.zoom_delta()));
        let is_solid = is_solid(&remote.snapshot.status, viewport);
        let scroll = if is_solid { scroll } else { 0.0 };
        let before = self.camera(remote, viewport);
        let mut camera = before;
        if picture.drag_delta() != Vec2::ZERO {
            let drag = picture.drag_delta() / picture.rect.height();
            let (right, down) = (f64::from(drag.x), f64::from(drag.y));
            camera = match picture.dragged_by(PointerButton::Primary) && !keys.shift {
                true if !is_solid && !keys.command => camera,
                true => {
                    camera.orbited(-right * DEGREES_PER_PANE_HEIGHT).raised(down * DEGREES_PER_PANE_HEIGHT)
                }
                false => camera.panned(DVec2::new(-right, down)),
            };
        }
        if picture.hovered() && (scroll != 0.0 || pinch != 1.0) {
            camera = camera.zoomed(f64::from(pinch) * (f64::from(scroll) / SCROLL_PER_DOUBLING).exp2());
        }
        if camera != before {
            self.move_to(remote, viewport, camera);
        }
    }

    pub fn camera(&self, remote: &Remote, viewport: &str) -> Camera {
        let ahead = self.ahead.get(viewport).filter(|(ticket, _)| *ticket > remote.snapshot.answered);
        ahead.map_or(remote.snapshot.status.viewports[viewport].camera, |(_, camera)| *camera)
    }

    /// Takes the cameras from the timeline.
    fn grab(remote: &mut Remote) {
        if remote.snapshot.playback.playing {
            remote.send(Request::Play(false));
        }
    }

    /// A viewport, and those that move with it.
    fn group(&self, status: &Status, viewport: &str) -> Vec<String> {
        let leads = self.linked && is_solid(status, viewport);
        status
            .viewports
            .keys()
            .filter(|name| *name == viewport || leads && is_solid(status, name))
            .cloned()
            .collect()
    }

    pub fn move_to(&mut self, remote: &mut Remote, viewport: &str, camera: Camera) {
        let group = self.group(&remote.snapshot.status, viewport);
        self.move_each(remote, group.into_iter().map(|name| (name, camera)).collect());
    }

    pub fn move_each(&mut self, remote: &mut Remote, cameras: Vec<(String, Camera)>) {
        if cameras.is_empty() {
            return;
        }
        Self::grab(remote);
        let specs = cameras
            .iter()
            .map(|(name, camera)| (viewport_key(name, "camera"), json!(CameraSpec::from(*camera))));
        let ticket = remote.set_all(specs);
        self.ahead.extend(cameras.into_iter().map(|(name, camera)| (name, (ticket, camera))));
    }

    /// Goes back to the camera in the scene's text. A viewport that was added takes the first one's,
    /// unless it is a slice, which shows all of the volume.
    fn reset(&mut self, remote: &mut Remote, viewport: &str) {
        let written = remote.snapshot.document.as_written();
        let viewports = written.tree()["viewports"].as_object();
        let status = &remote.snapshot.status;
        if !is_solid(status, viewport) && viewports.is_none_or(|all| !all.contains_key(viewport)) {
            let (shown, [width, height]) =
                (&status.viewports[viewport], status.scene.viewports[viewport].size);
            let camera = fitted(shown.camera, &shown.staged.space, f64::from(width) / f64::from(height));
            return self.move_to(remote, viewport, camera);
        }
        let original = viewports.and_then(|all| all.get(viewport).or(all.values().next()));
        let camera = json!(original.map(|original| &original["camera"]));
        let moved = self.group(status, viewport);
        Self::grab(remote);
        remote.set_all(moved.iter().map(|name| (viewport_key(name, "camera"), camera.clone())));
        self.ahead.clear();
    }
}
