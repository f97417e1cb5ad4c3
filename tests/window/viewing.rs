//! The tools of a viewport's pane.

use std::path::PathBuf;

use eframe::egui::{Key, Role, vec2};
use egui_kittest::kittest::Queryable;
use voxbench::glam::DVec3;
use voxbench::scene::{Camera, Clip, Projection};
use voxbench::session::Options;

use crate::fixtures::{eventually, scene};
use crate::support::Bench;
use crate::user::User;

/// Seen from the front, 40 units high. Each voxel's value spells its index, and voxels lie 2 apart along z.
fn numbered(bench: &Bench) -> PathBuf {
    bench.volume("numbered.npy", [20, 20, 10], |at| (10_000 * at.x + 100 * at.y + at.z) as f32);
    let camera = "{position: [9.5, -60, 9], target: [9.5, 9.5, 9], height: 40}";
    let volumes = "volumes: {block: {path: numbered.npy, spacing: [1, 1, 2]}}";
    bench.write("scene.yaml", format!("{volumes}\nviewports: {{main: {{camera: {camera}}}}}\n"))
}

fn camera(user: &User, viewport: &str) -> Camera {
    user.status().viewports[viewport].camera
}

fn clip(user: &User) -> Clip {
    user.status().scene.viewports["main"].clip.clone()
}

fn points_per_unit(user: &User, viewport: &str) -> f32 {
    user.finds(&format!("Viewport {viewport}")).height() / camera(user, viewport).height_at_target() as f32
}

#[test]
fn three_slices_meet_where_one_is_clicked_and_the_probe_reads_that_voxel() {
    let bench = Bench::new();
    let mut user = User::opens(&numbered(&bench), Options::default());
    let solid = camera(&user, "main");
    user.clicks("View of main").clicks("Add three slices").0.remove_cursor();
    user.waits();
    assert!(user.reads("Probe of yz: ").starts_with("block [10, 10, 5] = 101005\nat 10, 10, 10"));

    // From the middle, (9.5, 9.5), to (6, 15).
    let place = user.finds("Viewport xy").center() + points_per_unit(&user, "xy") * vec2(-3.5, -5.5);
    user.clicks_at(place).scrolls("Viewport xy", 2.0);
    for slice in ["xz", "yz"] {
        let probe = user.reads(&format!("Probe of {slice}: "));
        assert!(probe.starts_with("block [6, 15, 3] = 61503"), "{probe}");
    }
    assert!(user.scrolls("Viewport xy", 50.0).reads("Probe of yz: ").starts_with("block [6, 15, 0]"));
    assert_eq!(camera(&user, "main"), solid, "slices keep out of linked cameras");
    assert!(user.sees("Colour bar 1: block: "));
    user.0.check_accessibility();
}

#[test]
fn the_probe_gives_every_digit_of_a_whole_number() {
    let bench = Bench::new();
    bench.volume("map.npy", [4; 3], |_| 614_454_277_u32);
    let mut user = User::opens(
        &bench.write("scene.yaml", "volumes: {map: {path: map.npy}}\nviewports: {main: {}}"),
        Options::default(),
    );
    user.clicks("View of main").clicks("Add three slices").0.remove_cursor();
    assert!(user.waits().reads("Probe of yz: ").starts_with("map [2, 2, 2] = 614454277\n"));
}

#[test]
fn the_scale_bar_of_a_weather_map_is_in_degrees() {
    let bench = Bench::new();
    let scene = "volumes: {air: {generate: storm, dims: [8, 8, 4]}}\nviewports: {main: {type: atmosphere}}";
    let user = User::opens(&bench.write("scene.yaml", scene), Options::default());
    assert!(user.reads("Scale: ").ends_with(" degrees at the target"));
}

#[test]
fn the_crosshair_is_undone_redone_and_saved() {
    let bench = Bench::new();
    let path = numbered(&bench);
    let mut user = User::opens(&path, Options::default());
    let place = user.clicks("View of main").clicks("Add three slices").finds("Viewport xy").center();
    user.clicks_at(place + points_per_unit(&user, "xy") * vec2(-3.5, -5.5));
    let reads = |user: &mut User, voxel| user.reads("Probe of yz: ").starts_with(&format!("block {voxel}"));
    assert!(reads(&mut user, "[6, 15, 5]"));
    assert!(reads(user.presses(Key::Z), "[10, 10, 5]"));
    user.clicks("Edit").clicks("Redo").presses(Key::S);
    assert!(reads(&mut User::opens(&path, Options::default()), "[6, 15, 5]"));
}

#[test]
fn standard_views_and_projections_keep_the_target_and_its_size() {
    let bench = Bench::new();
    let mut user = User::opens(&numbered(&bench), Options::default());
    let start = camera(&user, "main");
    assert_eq!(camera(user.clicks("See main from +x"), "main").axes(), [DVec3::Y, DVec3::Z, DVec3::NEG_X]);
    assert_eq!(
        camera(user.clicks("View of main").clicks("+z"), "main").axes(),
        [DVec3::X, DVec3::Y, DVec3::NEG_Z]
    );
    let turned = camera(user.clicks("Perspective"), "main");
    assert!(matches!(turned.projection, Projection::Perspective { .. }) && user.sees("units at the target"));
    assert!(turned.target == start.target && (turned.height_at_target() - 40.0).abs() < 1e-9);
    assert!(
        (20.0..23.0).contains(&camera(user.clicks("Orthographic").clicks("Fit"), "main").height_at_target())
    );
    assert!(!user.clicks("Scale bar").sees("Scale: "));
}

#[test]
fn handles_and_numbers_move_the_crop_box_and_a_clip_plane() {
    let bench = Bench::new();
    let mut user = User::opens(&numbered(&bench), Options::default());
    let (scale, near) =
        (points_per_unit(&user, "main"), |a: DVec3, b: [f64; 3]| a.abs_diff_eq(b.into(), 0.05));
    user.clicks("Crop main").clicks("Crop box").enters(Role::SpinButton, "Crop from y", "4").closes_panel();
    user.pulls("Crop face +x of main", scale * vec2(-5.0, 3.0))
        .pulls("Crop face -z of main", scale * vec2(0.0, -2.0));
    let inside = clip(&user).inside.unwrap();
    assert!(near(inside.min, [-0.5, 4.0, 1.0]) && near(inside.max, [14.5, 19.5, 19.0]), "{inside:?}");

    user.clicks("Crop main")
        .clicks("Crop box")
        .clicks("Add a clip plane")
        .clicks("Flip Plane 1")
        .closes_panel();
    let plane = clip(user.pulls("Move plane 1 of main", scale * vec2(4.0, 2.0))).planes[0];
    assert!(near(plane.point, [13.5, 9.5, 9.0]) && plane.normal == DVec3::X, "{plane:?}");
    let normal = clip(user.pulls("Turn plane 1 of main", vec2(0.0, -30.0))).planes[0].normal;
    assert!(normal.z > 0.4 && normal.y == 0.0, "{normal}");
    assert_eq!(clip(user.clicks("Crop main").clicks("Remove Plane 1")), Clip::default());
}

#[test]
fn handles_make_way_in_a_tiny_pane_and_come_back() {
    let bench = Bench::new();
    let mut user = User::opens(&numbered(&bench), Options::default());
    user.clicks("Crop main").clicks("Crop box").closes_panel().opens_tile("Transfer function");
    for (size, has_room) in [(vec2(150.0, 130.0), false), (vec2(900.0, 700.0), true)] {
        user.0.set_size(size);
        assert_eq!(user.waits().sees("Crop face +x"), has_room);
    }
}

#[test]
fn the_light_is_placed_as_the_camera_sees_it() {
    let bench = Bench::new();
    let mut user = User::opens(&numbered(&bench), Options::default());
    let light = |user: &User| -> DVec3 {
        serde_json::from_value(user.status().viewports["main"].params.get("light_direction").clone()).unwrap()
    };
    let ball = user.clicks("View of main").finds("Light ball");
    let from_above = light(user.clicks_at(ball.center() - vec2(0.0, 0.3 * ball.height())));
    assert!(from_above.abs_diff_eq(DVec3::new(0.0, -0.8, 0.6), 0.01), "{from_above}");
    assert_eq!(light(user.clicks("Light from the camera")), DVec3::ZERO);
}

#[test]
fn the_slider_under_a_picture_sets_its_time_step() {
    let bench = Bench::new();
    let mut user = User::opens(&scene(&bench, ""), Options::default());
    let end = user.finds("Time of main").right_center() - vec2(2.0, 0.0);
    assert_eq!(user.clicks_at(end).status().scene.volumes["head"].time, 2);
    assert!(!user.sees("Unsaved"));
}

#[test]
fn play_loops_all_series_of_a_viewport_together_and_leaves_nothing_to_save() {
    let bench = Bench::new();
    let scene = "
volumes:
  short: {generate: phantom, dims: [8, 8, 8], frames: 2}
  long: {generate: phantom, dims: [8, 8, 8], frames: 3}
  other: {generate: phantom, dims: [8, 8, 8], frames: 3}
viewports: {main: {layers: [{volume: short}, {volume: long}]}}";
    let mut user = User::opens(&bench.write("scene.yaml", scene), Options::default());
    let times = |user: &User| ["short", "long", "other"].map(|name| user.status().scene.volumes[name].time);
    user.0.get_by_label("Play").click();
    for wanted in [[1, 2, 0], [0, 0, 0]] {
        assert!(eventually(|| {
            user.0.step();
            assert!([[0, 0, 0], [1, 1, 0], [1, 2, 0]].contains(&times(&user)));
            times(&user) == wanted
        }));
    }
    let editing = user.clicks("Stop the time of main").0.state().snapshot().editing;
    assert!(!editing.unsaved && !editing.can_undo);
    user.enters(Role::SpinButton, "Time step", "0");
    assert_eq!(times(user.enters(Role::SpinButton, "Time step", "2")), [1, 2, 0]);
}
