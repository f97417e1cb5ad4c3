//! The window's widgets, found by their accessible labels.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{DroppedFile, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use voxbench::scene::Document;
use voxbench::session::Options;
use voxbench::strategy::State;
use voxbench::ui::Window;

use crate::fixtures::{eventually, flat_plugin, scene};
use crate::support::Bench;
use crate::user::User;

#[test]
fn the_pane_sets_the_size_in_pixels_and_every_plot_and_widget_is_named() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, "type: isosurface"), Options::default());
    user.0.set_pixels_per_point(2.0);
    let pane = user.waits().0.get_by_label("Viewport main").rect().size() * 2.0;
    assert_eq!(user.status().scene.viewports["main"].size, [pane.x, pane.y].map(|edge| edge.round() as u32));
    for text in ["Frame time", "Budget usage", "Eviction events", "Predicted against actual", "lossless"] {
        assert!(user.sees(text), "{text}");
    }
    user.0.check_accessibility();
}

#[test]
fn linked_cameras_move_together_and_can_be_parted_and_reset() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, "camera: {position: [16, -90, 16]}"), Options::default());
    let cameras = |user: &User| ["main", "main-2"].map(|name| user.status().viewports[name].camera);
    let [start, _] = cameras(user.clicks("Duplicate"));
    let [first, second] = cameras(user.drags("main"));
    assert!(first != start && first == second);
    let [kept, moved] = cameras(user.clicks("Link cameras").drags("main-2"));
    assert!(kept == first && moved != first);
    assert_eq!(cameras(user.clicks("Reset view")), [first, start]);
    assert_eq!(user.clicks("Remove").status().viewports.keys().collect::<Vec<_>>(), ["main"]);
}

#[test]
fn changing_the_type_drops_what_the_new_one_lacks() {
    let bench = Bench::new();
    let keys = "type: isosurface\n    params: {iso: 100, step: 1}";
    let mut user = User::opens(&scene(&bench, keys), Options::default());
    let viewport = &user.chooses("Type", "mip").clicks("jitter").status().scene.viewports["main"];
    assert_eq!(viewport.render_type, "mip");
    assert_eq!(viewport.params.keys().collect::<Vec<_>>(), ["step", "jitter"]);
}

#[test]
fn strategy_pacing_time_step_and_device_can_be_set() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    user.chooses("Strategy", "reduced").chooses("Controller", "last-frame").chooses("Profile", "low-tablet");
    let status = user.enters(Role::SpinButton, "Time step", "2").status();
    assert_eq!(status.scene.viewports["main"].strategy.as_deref(), Some("reduced"));
    assert_eq!(status.scene.viewports["main"].pacing.controller, "last-frame");
    assert_eq!((status.profile.max_edge, status.scene.volumes["head"].time), (256, 2));
    assert_eq!(user.chooses("Strategy", "automatic").status().scene.viewports["main"].strategy, None);
}

#[test]
fn squeezing_the_budget_reduces_the_picture_and_says_why() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    let status = user.enters(Role::SpinButton, "Budget", "40 KiB").status();
    assert_eq!(status.profile.budget, 40 << 10);
    assert_eq!(status.viewports["main"].verdict.as_ref().unwrap().state, State::Reduced);
    assert!(user.sees(" reduced ") && user.sees("the budget is 40.0 KiB"));
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

#[test]
fn a_bad_file_is_explained_and_a_dropped_volume_opens() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    assert!(user.opens_path(&bench.write("junk.nrrd", "hello")).sees("junk.nrrd: "));
    assert!(!user.clicks("Dismiss").sees("junk.nrrd: "));

    bench.volume("ramp.npy", [8, 8, 8], |at| at.x as u8);
    user.0.input_mut().dropped_files.push(Arc::new(Dropped(bench.path("ramp.npy"))));
    assert_eq!(user.waits().status().viewports["main"].range, [0.0, 7.0]);
}

#[test]
fn a_broken_shader_is_shown_with_its_line_and_the_picture_is_marked_stale() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, "type: flat"), flat_plugin(&bench, [0; 3]));
    bench.write("plugins/flat/tint.wgsl", "\n\nfn tint( {");
    assert!(eventually(|| user.waits().sees("tint.wgsl:3")));
    assert!(user.sees("stale"));
}

#[test]
fn the_default_scene_plays_until_the_camera_is_grabbed() {
    let document = Document::open(voxbench::scene::DEFAULT_SCENE.as_ref())
        .map(|mut document| document.assign("timeline.frames=1000000").map(|()| document));
    let mut user = User(Harness::new_eframe(|creation| {
        Window::new(document.unwrap().unwrap(), Options::default(), &creation.egui_ctx).unwrap()
    }));
    assert!(eventually(|| {
        user.0.step();
        user.sees("Pause") && user.0.state().snapshot().playback.played > 2
    }));
    let first = user.status().viewports.keys().next().unwrap().clone();
    assert!(user.drags(&first).sees("Play"));
}
